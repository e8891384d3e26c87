package tools

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A param declares one argument, and where its value goes. The schema and the
// reading of arguments both come from it, so they cannot disagree.
type param struct {
	name, about string
	// kind is the JSON type. Empty means any value.
	kind string
	// shape holds further schema keywords, as JSON members.
	shape    string
	required bool
	// unlisted keeps it out of the schema.
	unlisted bool
	// literal keeps "" and "null" as text; elsewhere they mean that the argument was left out.
	literal bool
	// preset is the default, as JSON.
	preset string
	// most is the greatest value, or noMaximum.
	most int
	enum []string
	set  func(gjson.Result) error
}

func (p param) mustBeGiven() param {
	p.required = true
	return p
}

func stringParam(target *string, name, about string) param {
	return param{name: name, about: about, kind: jsonx.String, set: func(v gjson.Result) error {
		*target = v.Str
		return nil
	}}
}

func boolParam(target *bool, name string, preset bool, about string) param {
	*target = preset
	return param{name: name, about: about, kind: jsonx.Boolean, preset: strconv.FormatBool(preset), set: func(v gjson.Result) error {
		*target = v.Bool()
		return nil
	}}
}

const noMaximum = 0

// intParam reads an integer from least to most. A preset below least means that there is no default.
func intParam(target *int, name string, preset, least, most int, about string) param {
	*target = preset
	p := param{name: name, about: about, kind: jsonx.Integer, most: most}
	if preset >= least {
		p.preset = strconv.Itoa(preset)
	}
	p.set = func(v gjson.Result) error {
		switch {
		case v.Num < float64(least):
			return fmt.Errorf("must be at least %d", least)
		case v.Num > float64(most) && most != noMaximum:
			return fmt.Errorf("must be at most %d", most)
		}
		*target = int(min(v.Num, math.MaxInt32))
		return nil
	}
	return p
}

// choiceParam reads one of choices, in any case. The first is the default.
func choiceParam(target *string, name string, choices []string, about string) param {
	*target = choices[0]
	return param{name: name, about: about, kind: jsonx.String, preset: `"` + choices[0] + `"`, enum: choices, set: func(v gjson.Result) error {
		at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(v.Str)) })
		if at < 0 {
			return errors.New("must be one of " + strings.Join(choices, ", "))
		}
		*target = choices[at]
		return nil
	}}
}

// valueParam keeps a value as JSON. The target does not exist if the argument was left out.
func valueParam(target *gjson.Result, name, kind, about string) param {
	p := param{name: name, about: about, kind: kind, set: func(v gjson.Result) error {
		*target = v
		return nil
	}}
	if kind == "" {
		p.shape = jsonx.AnySchema
	}
	return p
}

// textMapParam reads an object of strings, and passes each member that is not null to add.
func textMapParam(name, about string, add func(key, value string) error) param {
	return param{name: name, about: about, kind: jsonx.Object, shape: `"additionalProperties":{"type":"string"}`, set: func(v gjson.Result) error {
		for key, value := range v.All() {
			if value.Type == gjson.JSON {
				return fmt.Errorf("must map names to strings, and %q is %s", key.Str, jsonx.Describe(value))
			}
			if value.Type != gjson.Null {
				if err := add(key.Str, jsonx.Text(value)); err != nil {
					return err
				}
			}
		}
		return nil
	}}
}

// schemaOf returns the portable input schema of a tool with these params.
func schemaOf(params []param) string {
	var properties jsonx.Members
	var required []string
	for _, p := range params {
		if !p.unlisted {
			properties.Add(p.name, p.schema())
		}
		if p.required {
			required = append(required, p.name)
		}
	}
	return `{"type":"object","properties":` + properties.Object() + `,"required":` + jsonx.Encode(required) + "}"
}

// schema repeats the default and the maximum in the description, since some hosts drop those keywords.
func (p param) schema() string {
	var schema jsonx.Members
	about := p.about
	if p.kind != "" {
		schema.Add("type", jsonx.Quote(p.kind))
	}
	if p.shape != "" {
		schema = append(schema, p.shape)
	}
	if p.enum != nil {
		schema.Add("enum", jsonx.Encode(p.enum))
	}
	if p.preset != "" {
		schema.Add("default", p.preset)
		about += " Default " + strings.Trim(p.preset, `"`) + "."
	}
	if p.most != noMaximum {
		most := strconv.Itoa(p.most)
		schema.Add("maximum", most)
		about += " At most " + most + "."
	}
	schema.Add("description", jsonx.Quote(strings.TrimSpace(about)))
	return schema.Object()
}
