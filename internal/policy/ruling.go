package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Ruling is what the APIs' rules say of a request.
type Ruling struct {
	// API is the one that the request may lie under, or that refused it, or nil.
	API *APIRules
	// IsCertain is false if some servers would take the path for one outside API.
	IsCertain bool
	// Write names something that the request may do other than read, or is empty.
	Write string
	// Asker is nil unless that API sends the request only if a person agrees.
	Asker *APIRules
	// Effects has what the request does that its method and URL do not show:
	// method overrides, GraphQL root fields and its Destination.
	Effects []string
	// Elsewhere has the other origins that its Destination header names.
	Elsewhere []weburl.Origin
}

// Reads reports whether the request only reads, and so may be sent again.
func (r Ruling) Reads() bool { return r.Write == "" }

// Check finds req's API and applies its rules. Servers differ in how they read
// a request, so it must pass in every reading. Write is set even with a refusal.
func (apis Rulebook) Check(req Request) (Ruling, error) {
	q, own := inquire(req), apis.place(req.URL)
	ruling := Ruling{IsCertain: own.certain() != nil, Write: q.write(own)}
	for _, at := range own.locations {
		ruling.API = cmp.Or(ruling.API, at.api)
	}
	if err := ruling.apply(q, own); err != nil {
		return ruling, err
	}
	if err := ruling.applyToDestination(apis, q, own); err != nil {
		return ruling, err
	}
	if ruling.Asker != nil {
		ruling.Effects = q.effects(ruling.Asker)
	}
	return ruling, nil
}

// write returns what goes in [Ruling.Write].
func (q *inquiry) write(p placement) string {
	// An API vouches only for a request that is sure to arrive where it says.
	mayStray := p.isTangled || q.IsDiverted || q.pathHeader() != ""
	trustsAPI := p.certain() != nil && !mayStray
	for _, at := range p.locations {
		if !Reads(q.Method) && !at.api.HasOtherReads() {
			return "method " + q.Method // which spares reading the body
		}
		actions, err := q.actions(at)
		if err != nil {
			return fmt.Sprintf("a GraphQL request that may be a mutation (%v)", err)
		}
		for _, act := range actions {
			switch {
			case !act.reads && act.isField():
				return act.String()
			case !act.reads, !trustsAPI && !Reads(act.method):
				return "method " + act.method
			}
		}
	}
	return ""
}

func (r *Ruling) apply(q *inquiry, p placement) error {
	for i, at := range p.locations {
		if err := r.applyRoutes(q, at, i > 0); err != nil {
			r.API = at.api
			return err
		}
	}
	for _, api := range p.neighbours {
		err := api.checkClarity(q.Request, p)
		if err == nil && p.mayBeUnder(api) {
			err = api.checkParameters(q.Request)
		}
		if err != nil {
			r.API = api
			return err
		}
	}
	return nil
}

func (r *Ruling) applyRoutes(q *inquiry, at location, isReread bool) error {
	if at.api == nil || !at.api.hasRoutes() {
		return nil
	}
	actions, err := q.actions(at)
	if err != nil {
		return errclass.Blocked.Errorf("the GraphQL request is refused by the API %s, whose rules cannot judge it: %v", at.api.Name, err)
	}
	for _, act := range actions {
		needsConsent, err := at.api.judge(act)
		if err != nil {
			subject := act.String()
			if !act.isField() && (isReread || act.method != q.Method) {
				subject += ", which a server may take this request for,"
			}
			return errclass.Blocked.Errorf("%s is refused by the API %s: %v", subject, at.api.Name, err)
		}
		if needsConsent {
			r.Asker = at.api
		}
	}
	return nil
}

// checkClarity refuses a request to a's origin whose path the rules cannot be sure of.
func (a *APIRules) checkClarity(req Request, p placement) error {
	if !a.hasRules() {
		return nil
	}
	mayLeave := p.mayBeUnder(a) && !p.isUnanimous()
	if p.isTangled || mayLeave && a.Allow != nil {
		return errclass.Blocked.Errorf("the path is refused by the API %s: servers differ on where it leads, "+
			"so the rules cannot judge it; write it plainly, under %s", a.Name, a.BaseURL)
	}
	if name := req.pathHeader(); name != "" {
		return errclass.Blocked.Errorf("the header %s is refused by the API %s: it could replace the path that the rules judge", name, a.Name)
	}
	return nil
}

// applyToDestination judges the request as if it were sent to its Destination too.
// That must stay under an API that has rules, since they say nothing of what lies outside.
func (r *Ruling) applyToDestination(apis Rulebook, q *inquiry, own placement) error {
	targets, err := q.destinations()
	if err != nil {
		return err
	}
	for _, target := range targets {
		if origin := weburl.OriginOf(target); origin != weburl.OriginOf(q.URL) {
			r.Elsewhere = append(r.Elsewhere, origin)
		}
		there := apis.place(target)
		if err := r.apply(q, there); err != nil {
			return inDestinationHeader(err)
		}
		if home := own.certain(); home != nil && home.hasRoutes() && there.certain() != home {
			return inDestinationHeader(errclass.Blocked.Errorf("it is refused by the API %s, since it does not lie under %s", home.Name, home.BaseURL))
		}
	}
	return nil
}

func inDestinationHeader(refusal error) error {
	return errclass.Blocked.Errorf("the Destination header: %s", errclass.Of(refusal).Message)
}

// effects returns what goes in [Ruling.Effects].
func (q *inquiry) effects(api *APIRules) []string {
	var effects []string
	for _, method := range q.allMethods()[1:] {
		effects = append(effects, "as "+method)
	}
	if api.GraphQL {
		fields, _ := q.allFields() // the rules have refused what has a fault
		for _, field := range slices.DeleteFunc(slices.Clone(fields), rootField.isMeta) {
			effects = append(effects, field.String())
		}
	}
	for _, destination := range q.Header["Destination"] {
		effects = append(effects, "to "+destination)
	}
	return effects
}
