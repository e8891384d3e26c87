package graphql

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// ErrSubscription refuses a subscription.
var ErrSubscription = errors.New("a subscription is not sent, because it needs a connection that stays open, and a call gives one answer; " +
	"to wait for a change, repeat a query with until")

// A Request is what a caller asks a server to run.
type Request struct {
	Query, OperationName string
	// Variables is a JSON object, or the zero value.
	Variables gjson.Result
}

// Body returns r as JSON.
func (r Request) Body() string {
	var body jsonx.Members
	body.Add("query", jsonx.Quote(r.Query))
	if r.Variables.Exists() {
		body.Add("variables", jsonx.Compact(r.Variables.Raw))
	}
	if r.OperationName != "" {
		body.Add("operationName", jsonx.Quote(r.OperationName))
	}
	return body.Object()
}

// Check returns the kind of r's operation if the schema allows it, and the
// variables that are given but not declared, which a server would ignore.
func (s *Schema) Check(r Request) (kind string, undeclared []string, _ error) {
	d, err := parseDocument(r.Query, r.OperationName)
	if err != nil {
		return "", nil, err
	}
	if d.operation.Operation == ast.Subscription {
		return "", nil, ErrSubscription
	}
	if err := s.validate(d); err != nil {
		return "", nil, err
	}
	given := r.Variables.Map()
	for _, v := range d.operation.VariableDefinitions {
		if err := s.checkValue(given[v.Variable], v.Type, v.DefaultValue, "variables."+v.Variable); err != nil {
			return "", nil, err
		}
	}
	for _, operation := range d.Operations { // one set of variables may serve them all
		for _, v := range operation.VariableDefinitions {
			delete(given, v.Variable)
		}
	}
	return string(d.operation.Operation), slices.Sorted(maps.Keys(given)), nil
}

// maxSuggesting is the most visits of a document whose errors suggest names, each of which takes a search.
const maxSuggesting = 1000

func (s *Schema) validate(d *document) error {
	const maxShown = 5
	visits := d.visits()
	if visits > maxVisits {
		return fmt.Errorf("with the fragments that they spread, the document's operations and fragments select more than the limit of %d fields; "+
			"send only the operation that is to run", maxVisits)
	}
	checks := rules.NewDefaultRules()
	// The first takes quadratic time. The others know less than the server does.
	for _, rule := range []validator.Rule{rules.OverlappingFieldsCanBeMergedRule, rules.MaxIntrospectionDepth, rules.UniqueDirectivesPerLocationRule} {
		checks.RemoveRule(rule.Name)
	}
	if visits > maxSuggesting {
		checks.ReplaceRule(rules.FieldsOnCorrectTypeRule.Name, rules.FieldsOnCorrectTypeRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.KnownArgumentNamesRule.Name, rules.KnownArgumentNamesRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.KnownTypeNamesRule.Name, rules.KnownTypeNamesRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.ValuesOfCorrectTypeRule.Name, rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc)
	}
	var problems []string
	for _, err := range validator.ValidateWithRules(s.types, d.QueryDocument, checks) {
		problem := located(err)
		if slices.Contains(problems, problem) { // a fragment is checked at each use
			continue
		}
		if len(problems) == maxShown {
			problems = append(problems, "There are more errors.")
			break
		}
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return nil
	}
	listed := strings.Join(problems, "\n")
	if !strings.Contains(listed, "Did you mean") {
		listed += "\ndescribe_operation gives any type's fields, and a call to copy."
	}
	return fmt.Errorf("the schema does not allow the document:\n%s", listed)
}
