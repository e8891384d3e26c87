package policy

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
)

// An action is one thing that a server may do for a request. Each must pass the rules.
type action struct {
	method string
	path   path
	// field is zero unless the action is to run it.
	field            rootField
	reads, isOutline bool
}

func (a action) isField() bool { return a.field != rootField{} }

func (a action) String() string {
	if a.isField() {
		return a.field.String()
	}
	return a.method + " /" + strings.Join(a.path, "/")
}

// An inquiry is a request under judgement. It reads the body only if it must, and remembers what it found.
type inquiry struct {
	Request
	allMethods func() []string
	allFields  func() ([]rootField, error)
	// bodyFault is why the body's fields may not all be known.
	bodyFault func() error
}

func inquire(req Request) *inquiry {
	return &inquiry{
		Request: req, allMethods: sync.OnceValue(req.methods), allFields: sync.OnceValues(req.rootFields),
		bodyFault: sync.OnceValue(func() error { return req.bodyParameters(func(parameter) {}) }),
	}
}

// actions returns what the request may do at a location. An error is a clause
// that says why it cannot be known what a GraphQL server would run.
func (q *inquiry) actions(at location) (actions []action, err error) {
	var fields []rootField
	isEndpoint := len(at.below) == 0
	if at.api != nil && at.api.GraphQL {
		fields, err = q.allFields()
		if errors.Is(err, errNoDocument) && !isEndpoint {
			err = nil
		}
	}
	isOnlyGraphQL := isEndpoint && len(fields) > 0
	for _, method := range q.allMethods() {
		plain := action{method: method, path: at.below, isOutline: q.IsOutline}
		carriesGraphQL := Reads(method) || method == http.MethodPost
		if !isOnlyGraphQL || !carriesGraphQL {
			plain.reads = Reads(method) || q.isListedRead(at.api, plain)
			actions = append(actions, plain)
		}
		for _, field := range fields {
			run := plain
			run.field, run.reads = field, field.kind == graphql.Query
			actions = append(actions, run)
			if !run.reads && Reads(method) { // a rule for GET must not let a mutation through
				run.method = http.MethodPost
				actions = append(actions, run)
			}
		}
	}
	return actions, err
}

// isListedRead does not trust a body that may hide a method override.
func (q *inquiry) isListedRead(api *APIRules, a action) bool {
	return api != nil && slices.ContainsFunc(api.Reads, func(r Route) bool { return r.allows(a) }) && q.bodyFault() == nil
}

// judge applies a's lists to one action. The error is a clause.
func (a *APIRules) judge(act action) (needsConsent bool, err error) {
	if i := slices.IndexFunc(a.Deny, func(r Route) bool { return r.catches(act) }); i >= 0 {
		return false, fmt.Errorf("it matches the deny rule %q", a.Deny[i])
	}
	if act.field.isMeta() { // the catalogue needs the schema, whatever may be called
		return slices.ContainsFunc(a.Ask, func(r Route) bool { return r.isForField() && r.catches(act) }), nil
	}
	if slices.ContainsFunc(a.Ask, func(r Route) bool { return r.catches(act) || r.allows(act) }) {
		return true, nil
	}
	if a.Allow != nil && !a.allows(act) {
		return false, fmt.Errorf("it matches none of the allow rules %q", a.Allow)
	}
	return false, nil
}

// allows lets no rule on a method stand for a root field, once the list names any:
// "POST /**" beside "query *" must not open every mutation.
func (a *APIRules) allows(act action) bool {
	needsName := act.isField() && slices.ContainsFunc(a.Allow, Route.isForField)
	return slices.ContainsFunc(a.Allow, func(r Route) bool {
		if needsName && !r.isForField() && !r.isForKind() {
			return false
		}
		return r.allows(act)
	})
}

// checkParameters refuses a request that has, or may have, a name in a's DenyParams.
func (a *APIRules) checkParameters(req Request) error {
	if len(a.DenyParams) == 0 {
		return nil
	}
	var found string
	visit := func(p parameter) {
		parts := nameParts(p.name)
		for _, denied := range a.DenyParams {
			if wanted := nameParts(denied); slices.Equal(parts[:min(len(parts), len(wanted))], wanted) {
				found = denied
			}
		}
	}
	for name := range req.Header {
		visit(parameter{name: name})
	}
	req.queryParameters(visit)
	err := req.bodyParameters(visit)
	switch {
	case found != "":
		return errclass.Blocked.Errorf("the parameter or header %s is refused by the API %s: it is listed in deny-params", found, a.Name)
	case err != nil:
		return errclass.Blocked.Errorf("the request is refused by the API %s: deny-params cannot judge it, since %v", a.Name, err)
	}
	return nil
}
