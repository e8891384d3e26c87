package graphql

import (
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// How much of a description is shown: of the thing that was asked about, and of any other.
const (
	fullProse  = 1500
	briefProse = 120
)

// A detail says how much of each member of a type is shown.
type detail int

const (
	withProse detail = iota
	withArguments
	namesAndTypes
)

var keywords = map[ast.DefinitionKind]string{
	ast.Scalar: "scalar", ast.Object: "type", ast.Interface: "interface", ast.Union: "union", ast.Enum: "enum", ast.InputObject: "input",
}

func oneLine(text string, size int) string {
	return content.Abridge(content.OneLine(text), size)
}

// remark ends a member's line with its deprecation and its description, each in up to size bytes.
func remark(description string, directives ast.DirectiveList, size int) string {
	var text string
	if reason, isDeprecated := deprecation(directives); isDeprecated {
		text = " @deprecated"
		if reason != "" && size > 0 {
			text += "(reason: " + jsonx.Quote(oneLine(reason, size)) + ")"
		}
	}
	if strings.TrimSpace(description) != "" && size > 0 {
		text += " # " + oneLine(description, size)
	}
	return text
}

func typed(name string, t *ast.Type, defaultValue *ast.Value) string {
	if defaultValue == nil {
		return name + ": " + t.String()
	}
	return name + ": " + t.String() + " = " + oneLine(defaultValue.String(), briefProse)
}

// signature gives a field on one line.
func signature(f *ast.FieldDefinition, d detail) string {
	var arguments []string
	for _, a := range f.Arguments {
		arguments = append(arguments, typed(a.Name, a.Type, a.DefaultValue))
	}
	if d == namesAndTypes && len(arguments) > 0 {
		arguments = []string{"…"}
	}
	return typed(f.Name+parenthesised(arguments), f.Type, f.DefaultValue)
}

// fieldSDL gives a field with all its prose, or with less if that passes size.
func fieldSDL(f *ast.FieldDefinition, size int) string {
	var heading string
	if about := oneLine(f.Description, fullProse); about != "" {
		heading = "# " + about + "\n"
	}
	ending := remark("", f.Directives, fullProse)
	lines, hasProse := []string{f.Name + "("}, false
	for _, a := range f.Arguments {
		lines = append(lines, "  "+typed(a.Name, a.Type, a.DefaultValue)+remark(a.Description, a.Directives, 2*briefProse))
		hasProse = hasProse || a.Description != ""
	}
	if long := heading + strings.Join(lines, "\n") + "\n): " + f.Type.String() + ending; hasProse && len(long) <= size {
		return long
	}
	return content.Abridge(heading+signature(f, withArguments)+ending, size)
}

// members gives each field, value or possible type of t.
func (g *Guide) members(t *ast.Definition, d detail) []string {
	size := 0
	if d == withProse {
		size = briefProse
	}
	members := append([]string{}, t.Types...)
	for _, f := range g.served(t) {
		members = append(members, signature(f, d)+remark(f.Description, f.Directives, size))
	}
	for _, v := range t.EnumValues {
		members = append(members, v.Name+remark(v.Description, v.Directives, size))
	}
	return members
}

// typeSDL gives t, without its first skip members, in as much detail as fits in about size bytes.
// If even the least is too much, next is the number of the members that it got past.
func (g *Guide) typeSDL(t *ast.Definition, skip, size int) (text string, next int) {
	var members []string
	for d := withProse; d <= namesAndTypes; d++ {
		members = g.members(t, d)
		members = members[min(skip, len(members)):]
		text = g.layOut(t, members)
		if len(text) <= size {
			return text, 0
		}
	}
	size -= len(g.layOut(t, nil))
	shown := 0
	for ; shown < len(members) && size > len(members[shown]); shown++ {
		size -= len(members[shown]) + len("\n  ")
	}
	if shown == len(members) {
		return text, 0
	}
	shown = max(shown, 1)
	return g.layOut(t, members[:shown]) + fmt.Sprintf(" # and %d more", len(members)-shown), skip + shown
}

func (g *Guide) layOut(t *ast.Definition, members []string) string {
	const maxLine = 100
	heading := keywords[t.Kind] + " " + t.Name
	if t.Directives.ForName("oneOf") != nil {
		heading += " @oneOf"
	}
	line := strings.Join(members, ", ")
	switch isPlain := !strings.Contains(line, "#"); {
	case t.Kind == ast.Scalar:
		return heading + remark(t.Description, nil, briefProse)
	case t.Kind == ast.Union:
		return heading + " = " + strings.Join(members, " | ")
	case isPlain && (t.Kind == ast.Enum || len(line) <= maxLine):
		return heading + " { " + line + " }"
	}
	return heading + " {\n  " + strings.Join(members, "\n  ") + "\n}"
}
