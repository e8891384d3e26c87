package listing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A field is a member of a body, a header or an argument.
type field struct {
	meaning
	// path is how jq reads it, and holder is the path of the object whose list it speaks of.
	path, holder string
	// name is the plain form of key.
	key, name string
	value     gjson.Result
	// inSection says that it lies in an object such as "meta", and not in its holder itself.
	inSection, isHeader bool
}

func isWithin(path, outer string) bool { return path == outer || strings.HasPrefix(path, outer+".") }

// fieldsOf returns the members of an object that is small enough to be an envelope.
func fieldsOf(object gjson.Result, path string) (fields []field) {
	const maxEnvelope = 200
	if !object.IsObject() {
		return nil
	}
	for key, value := range object.All() {
		if len(fields) == maxEnvelope {
			return nil
		}
		fields = append(fields, field{path: path + jsonx.KeyStep(key.Str), key: key.Str, name: plain(key.Str), value: value})
	}
	return fields
}

// member returns the value of the first of object's members that has one of these plain names.
func member(object gjson.Result, wanted ...string) gjson.Result {
	for key, value := range object.All() {
		if slices.Contains(wanted, plain(key.Str)) {
			return value
		}
	}
	return gjson.Result{}
}

func keep(fields []field, wanted func(field) bool) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !wanted(f) })
}

// number reads a whole number, which XML and some JSON spell as a string, and a search engine as {"value":N}.
func (f field) number() (n int, ok bool) {
	value := f.value
	if value.IsObject() && value.Get("relation").Exists() {
		value = value.Get("value")
	}
	n, err := strconv.Atoi(strings.Trim(value.Raw, `"`))
	return n, err == nil && n >= 0
}

func (f field) isFlag() bool {
	return f.value.IsBool() || f.value.Str == "true" || f.value.Str == "false"
}

func (f field) saysMore() bool {
	if f.value.Bool() {
		return f.role == moreFlag
	}
	return f.role == lastFlag
}

func (f field) saysNoMore() bool { return (f.role == moreFlag || f.role == lastFlag) && !f.saysMore() }

func (f field) isBlank() bool { return jsonx.IsEmpty(f.value) || f.value.Str == "0" || f.value.Num < 0 }

func (f field) pointsNowhere() bool { return f.role == pointer && f.isBlank() }

// wordsOrVersion matches what a member called next may hold when it is no cursor.
var wordsOrVersion = lazy.Regexp(`\s|^[A-Z][a-z]{3,}\W?$|^\d+\.\d+\.\d`)

// fitsRole reports whether f's value is of the kind that its name calls for.
func (f field) fitsRole() bool {
	switch f.role {
	case noRole:
		return false
	case moreFlag, lastFlag:
		return f.isFlag()
	case pointer, backPointer:
		isData := wordsOrVersion.MatchString(f.value.Str) || f.value.IsObject() && !f.inSection
		isCursor := !f.value.IsArray() && (!f.isVague || !isData)
		return isCursor || linkIn(f) != ""
	}
	_, isNumber := f.number()
	return isNumber
}

// asSign returns f in the first role that its name and its value both fit.
func (f field) asSign() (_ field, isSign bool) {
	for _, f.meaning = range meaningsOf(f.name) {
		f.isVague = f.isVague && !strings.Contains(f.key, "odata.") // a prefix says what is meant
		if f.fitsRole() {
			return f, true
		}
	}
	return f, false
}

func (f field) evidence() string {
	const maxValue = 60
	if f.isHeader {
		return fmt.Sprintf("the headers have %s: %s", f.key, content.Abridge(f.value.Str, maxValue))
	}
	return fmt.Sprintf("the body has %s:%s", jsonx.Quote(f.key), content.Abridge(jsonx.Compact(f.value.Raw), maxValue))
}
