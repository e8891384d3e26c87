package jq

import (
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
)

// The probes have names that no filter can spell. None changes a result.
const (
	keyProbe        = "%key"
	comparisonProbe = "%compare"
	orderProbe      = "%order"
	memberProbe     = "%member"
	sumProbe        = "%sum"
)

var (
	comparisons = []gojq.Operator{gojq.OpEq, gojq.OpNe, gojq.OpLt, gojq.OpLe, gojq.OpGt, gojq.OpGe}
	assignments = []gojq.Operator{
		gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub,
		gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt,
	}
)

// probe rewrites queries so that they tell w of the keys that they read and of what they compare.
func (w *watcher) probe(queries ...*gojq.Query) {
	for _, q := range queries {
		w.probeQuery(q, false)
	}
}

// probeQuery is probe for one query. If isTarget, it names what is assigned to or deleted.
func (w *watcher) probeQuery(q *gojq.Query, isTarget bool) {
	if q == nil {
		return
	}
	for _, def := range q.FuncDefs {
		w.probe(def.Body)
	}
	if q.Term != nil {
		w.probeTerm(q.Term, isTarget)
		w.probePath(q.Term, isTarget)
	}
	readsBefore := len(w.reads)
	w.probeQuery(q.Left, isTarget || slices.Contains(assignments, q.Op))
	if q.Op == gojq.OpAlt {
		for _, r := range w.reads[readsBefore:] {
			r.hasFallback = true
		}
	}
	w.probeQuery(q.Right, isTarget)
	if len(q.Patterns) == 1 {
		q.Left = w.probePattern(q.Left, q.Patterns[0])
	}
	if slices.Contains(comparisons, q.Op) {
		q.Left, q.Right = call(comparisonProbe, q.Left, q.Right, number(int(q.Op))), number(0)
	}
}

func (w *watcher) probeText(s *gojq.String) {
	if s != nil {
		w.probe(s.Queries...)
	}
}

// probeTerm probes what t holds, apart from its path.
func (w *watcher) probeTerm(t *gojq.Term, isTarget bool) {
	switch t.Type {
	case gojq.TermTypeQuery:
		w.probeQuery(t.Query, isTarget)
	case gojq.TermTypeFunc:
		w.probeCall(t.Func)
		if t.Func.Name == "add" && len(t.Func.Args) == 0 {
			t.Type, t.Query, t.Func = gojq.TermTypeQuery, pipe(call(sumProbe), call("add")), nil
		}
	case gojq.TermTypeObject:
		for _, member := range t.Object.KeyVals {
			w.probeMember(member)
		}
	case gojq.TermTypeArray:
		w.probe(t.Array.Query)
	case gojq.TermTypeUnary:
		w.probe(&gojq.Query{Term: t.Unary.Term})
	case gojq.TermTypeString, gojq.TermTypeFormat:
		w.probeText(t.Str)
	case gojq.TermTypeIf:
		w.probe(t.If.Cond, t.If.Then, t.If.Else)
		for _, branch := range t.If.Elif {
			w.probe(branch.Cond, branch.Then)
		}
	case gojq.TermTypeTry:
		w.probe(t.Try.Body, t.Try.Catch)
	case gojq.TermTypeReduce:
		w.probe(t.Reduce.Query, t.Reduce.Start, t.Reduce.Update)
	case gojq.TermTypeForeach:
		w.probe(t.Foreach.Query, t.Foreach.Start, t.Foreach.Update, t.Foreach.Extract)
	case gojq.TermTypeLabel:
		w.probe(t.Label.Body)
	}
}

func (w *watcher) probeCall(f *gojq.Func) {
	for _, arg := range f.Args {
		w.probeQuery(arg, f.Name == "del")
	}
	name, isByKey := strings.CutSuffix(f.Name, "_by")
	switch orders := slices.Contains([]string{"sort", "min", "max"}, name); {
	case orders && isByKey && len(f.Args) == 1:
		f.Args[0] = pipe(f.Args[0], call(orderProbe, w.newOrdering()))
	case orders && len(f.Args) == 0: // sort is sort_by(.)
		f.Name, f.Args = name+"_by", []*gojq.Query{call(orderProbe, w.newOrdering())}
	case f.Name == "IN" && len(f.Args) == 1:
		f.Args[0] = call(memberProbe, f.Args[0])
	}
}

func (w *watcher) probeMember(m *gojq.ObjectKeyVal) {
	key, isFixed := fixedKey(m.Key, m.KeyString)
	w.probeText(m.KeyString)
	if isFixed && m.Val == nil && !isVariable(m.Key) {
		m.Val = &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIndex, Index: &gojq.Index{Str: &gojq.String{Str: key}}}}
	}
	if isFixed {
		w.made[key] = true
	}
	w.probe(m.KeyQuery, m.Val)
}

// probePattern returns source with a probe for each key that pattern takes from it.
func (w *watcher) probePattern(source *gojq.Query, pattern *gojq.Pattern) *gojq.Query {
	for _, member := range pattern.Object {
		key, isFixed := fixedKey(strings.TrimPrefix(member.Key, "$"), member.KeyString)
		if isFixed && !w.bodyHas(key) {
			source = pipe(source, call(keyProbe, w.newRead(key)))
		}
	}
	return source
}

// probePath turns T.key into (T | probe).key, for each key that the body has nowhere.
func (w *watcher) probePath(t *gojq.Term, isTarget bool) {
	steps := t.SuffixList
	t.SuffixList = nil
	if t.Type == gojq.TermTypeIndex {
		steps = append([]*gojq.Suffix{{Index: t.Index}}, steps...)
		t.Type, t.Index = gojq.TermTypeIdentity, nil
	}
	for _, step := range steps {
		switch key, isFixed := keyOf(step.Index); {
		case isFixed && isTarget:
			w.made[key] = true
		case isFixed && !w.bodyHas(key):
			before := *t
			*t = gojq.Term{Type: gojq.TermTypeQuery, Query: pipe(&gojq.Query{Term: &before}, call(keyProbe, w.newRead(key)))}
		case step.Index != nil:
			w.probeText(step.Index.Str)
			w.probe(step.Index.Start, step.Index.End)
		}
		t.SuffixList = append(t.SuffixList, step)
	}
	if t.Type == gojq.TermTypeIdentity && len(steps) > 0 && steps[0].Index != nil {
		t.Type, t.Index, t.SuffixList = gojq.TermTypeIndex, steps[0].Index, steps[1:] // as it was parsed
	}
}

// keyOf returns the key of .key, ."key" or .["key"].
func keyOf(index *gojq.Index) (key string, isFixed bool) {
	switch {
	case index == nil || index.IsSlice:
		return "", false
	case index.Start == nil:
		return fixedKey(index.Name, index.Str)
	}
	t := index.Start.Term
	if t == nil || t.Type != gojq.TermTypeString || len(t.SuffixList) > 0 {
		return "", false
	}
	return fixedKey("", t.Str)
}

func fixedKey(name string, quoted *gojq.String) (key string, isFixed bool) {
	if quoted != nil {
		return quoted.Str, len(quoted.Queries) == 0 && quoted.Format == ""
	}
	return name, name != ""
}

func call(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}

func pipe(left, right *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: left, Op: gojq.OpPipe, Right: right}
}

func number(n int) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeNumber, Number: strconv.Itoa(n)}}
}
