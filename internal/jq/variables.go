package jq

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// Variables are what a filter sees beside its input. Each is a JSON text, and an empty one is null.
type Variables struct {
	Status, Headers, Item, Page string
}

var variableNames = []string{"$status", "$headers", "$item", "$page"}

// values returns the variables in the order of variableNames.
func (v Variables) values() ([]any, error) {
	values := make([]any, len(variableNames))
	for i, text := range []string{v.Status, v.Headers, v.Item, v.Page} {
		values[i], _ = newInputs(text).Next()
		if _, failed := values[i].(error); failed {
			return nil, fmt.Errorf("%s is not JSON", variableNames[i])
		}
	}
	return values, nil
}

var (
	namesVariable = lazy.Regexp(`\$(status|headers|item|page)\b`)
	namesInputs   = lazy.Regexp(`\binputs?\b`)
)

// ReadsOnlyVariables reports whether filter reads some of the [Variables] and
// none of its input. Such a filter runs once, whatever the body is.
func ReadsOnlyVariables(filter string) bool {
	if !namesVariable.MatchString(filter) || namesInputs.MatchString(filter) {
		return false
	}
	query, err := parse(filter)
	return err == nil && !readsInput(query)
}

// readsInput reports whether q may look at its input.
func readsInput(q *gojq.Query) bool {
	switch {
	case q == nil:
		return false
	case q.Term != nil:
		return termReadsInput(q.Term) || slices.ContainsFunc(q.Term.SuffixList, suffixReadsInput)
	case q.Op == gojq.OpPipe && len(q.Patterns) == 0:
		return readsInput(q.Left)
	}
	return anyReadsInput(q.Left, q.Right)
}

func anyReadsInput(queries ...*gojq.Query) bool { return slices.ContainsFunc(queries, readsInput) }

func termReadsInput(t *gojq.Term) bool {
	switch t.Type {
	case gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse, gojq.TermTypeNumber:
		return false
	case gojq.TermTypeFunc:
		return !isVariable(t.Func.Name) && t.Func.Name != "empty" && t.Func.Name != "now"
	case gojq.TermTypeString:
		return textReadsInput(t.Str)
	case gojq.TermTypeQuery:
		return readsInput(t.Query)
	case gojq.TermTypeArray:
		return readsInput(t.Array.Query)
	case gojq.TermTypeObject:
		return slices.ContainsFunc(t.Object.KeyVals, memberReadsInput)
	case gojq.TermTypeIf:
		branchReadsInput := func(b *gojq.IfElif) bool { return anyReadsInput(b.Cond, b.Then) }
		return t.If.Else == nil || anyReadsInput(t.If.Cond, t.If.Then, t.If.Else) || slices.ContainsFunc(t.If.Elif, branchReadsInput)
	}
	return true
}

func suffixReadsInput(s *gojq.Suffix) bool {
	return s.Index != nil && (textReadsInput(s.Index.Str) || anyReadsInput(s.Index.Start, s.Index.End))
}

func memberReadsInput(m *gojq.ObjectKeyVal) bool {
	if m.Val == nil {
		return !isVariable(m.Key) // {name} is short for {name: .name}
	}
	return textReadsInput(m.KeyString) || anyReadsInput(m.KeyQuery, m.Val)
}

func textReadsInput(s *gojq.String) bool { return s != nil && anyReadsInput(s.Queries...) }

func isVariable(name string) bool { return strings.HasPrefix(name, "$") }
