package view

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const maxFailure = 600

// Reported returns a sentence for the failure and one for the warnings that a
// body states in spite of its status. json is what jq sees of it, and is masked.
func Reported(json string) (notes []string) {
	trouble := TroubleIn(json)
	if trouble.Failure != "" {
		notes = append(notes, "The body reports a failure: "+trouble.Failure)
	}
	if trouble.Warning != "" {
		notes = append(notes, "The body has a warning: "+trouble.Warning)
	}
	return notes
}

// A Trouble is what a body says against itself, as abridged JSON members.
type Trouble struct {
	Failure, Warning string
	// IsPartial says that the warning is of results that were left out.
	IsPartial bool
}

// TroubleIn reads the top of a JSON object.
func TroubleIn(json string) (trouble Trouble) {
	object := gjson.Parse(json)
	if !object.IsObject() {
		return Trouble{}
	}
	var failures, warnings []string
	for key, value := range object.All() {
		fails, warns := false, false
		switch troubleName(key.Str) {
		case "error", "errors", "errormessages":
			fails = !jsonx.IsEmpty(value)
		case "errormessage", "errormsg", "errmsg":
			fails = !jsonx.IsEmpty(value) && !isThing(object) && !slices.Contains(wordsForSuccess, strings.ToLower(value.Str))
		case "ok", "success":
			fails = value.Type == gjson.False
		case "status":
			if message := object.Get("message"); value.Str == "error" && message.Exists() && !isThing(object) {
				failures = append(failures, `"status":"error","message":`+jsonx.Compact(message.Raw))
			}
		case "envelope":
			_, soapBody := childNamed(value, "body")
			key, value = childNamed(soapBody, "fault")
			fails = value.Exists()
		case "meta", "metadata", "responsemetadata", "extensions":
			key, value = childNamed(value, "warnings")
			warns = !jsonx.IsEmpty(value)
		case "shards":
			warns = value.Get("failed").Int() > 0
			trouble.IsPartial = trouble.IsPartial || warns
		case "warning", "warnings", "warningmessages":
			warns = !jsonx.IsEmpty(value)
		case "incompleteresults", "incompletesearch", "partialresults", "ispartial", "timedout":
			warns = value.Type == gjson.True
			trouble.IsPartial = trouble.IsPartial || warns
		}
		if fails {
			failures = append(failures, key.Raw+":"+jsonx.Compact(value.Raw))
		} else if warns {
			warnings = append(warnings, key.Raw+":"+jsonx.Compact(value.Raw))
		}
	}
	if len(failures)+len(warnings) > 0 && !gjson.Valid(json) {
		return Trouble{} // the first of several values is a row, and speaks only of itself
	}
	trouble.Failure = content.Abridge(strings.Join(failures, ","), maxFailure)
	trouble.Warning = content.Abridge(strings.Join(warnings, ","), maxFailure)
	return trouble
}

// wordsForSuccess are what some APIs put in the place of an error's message.
var wordsForSuccess = []string{"ok", "success", "none", "no error"}

// isThing reports whether object is something such as a job, whose status and error are data.
func isThing(object gjson.Result) bool { return object.Get("id").Exists() }

// troubleName returns a key without its XML prefix, its case and what separates its words.
func troubleName(key string) string {
	name := key[strings.LastIndexByte(key, ':')+1:]
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), " ", ""))
}

func childNamed(object gjson.Result, name string) (key, value gjson.Result) {
	for key, value := range object.All() {
		if troubleName(key.Str) == name {
			return key, value
		}
	}
	return key, value
}
