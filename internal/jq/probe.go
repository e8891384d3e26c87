package jq

import (
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
)

// A use is what a filter does with a key.
type use int

const (
	needed use = iota
	// optional keys have a fallback, as in .a // 0 and .a?.
	optional
	// written keys are assigned to or deleted.
	written
)

// The probes have names that no filter can spell. None changes a result.
const (
	keyProbe        = "%key"
	comparisonProbe = "%compare"
	orderProbe      = "%order"
	listProbe       = "%list"
)

var (
	comparisons = []gojq.Operator{gojq.OpEq, gojq.OpNe, gojq.OpLt, gojq.OpLe, gojq.OpGt, gojq.OpGe}
	assignments = []gojq.Operator{
		gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub,
		gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt,
	}
)

// probe rewrites q so that it tells w of the keys that it reads and of what it compares.
func (w *watcher) probe(q *gojq.Query, u use) {
	if q == nil {
		return
	}
	for _, def := range q.FuncDefs {
		w.probe(def.Body, needed)
	}
	left, right := needed, needed
	switch {
	case q.Term != nil:
		w.probeTerm(q.Term, u)
		w.probePath(q.Term, u)
	case q.Op == gojq.OpPipe, q.Op == gojq.OpComma:
		left, right = u, u
	case q.Op == gojq.OpAlt:
		left, right = max(u, optional), u
	case slices.Contains(assignments, q.Op):
		left = written
	}
	w.probe(q.Left, left)
	w.probe(q.Right, right)
	if len(q.Patterns) == 1 {
		q.Left = w.probePattern(q.Left, q.Patterns[0])
	}
	if slices.Contains(comparisons, q.Op) {
		isOrder := q.Op != gojq.OpEq && q.Op != gojq.OpNe
		q.Left, q.Right = call(comparisonProbe, q.Left, q.Right, boolean(isOrder)), number(0)
	}
}

func (w *watcher) probeAll(queries ...*gojq.Query) {
	for _, q := range queries {
		w.probe(q, needed)
	}
}

func (w *watcher) probeText(s *gojq.String) {
	if s != nil {
		w.probeAll(s.Queries...)
	}
}

// probeTerm probes what t holds, apart from its path.
func (w *watcher) probeTerm(t *gojq.Term, u use) {
	switch t.Type {
	case gojq.TermTypeQuery:
		if len(t.SuffixList) > 0 && t.SuffixList[0].Optional {
			u = max(u, optional)
		}
		w.probe(t.Query, u)
	case gojq.TermTypeFunc:
		w.probeCall(t)
	case gojq.TermTypeObject:
		for _, member := range t.Object.KeyVals {
			w.probeMember(member)
		}
	case gojq.TermTypeArray:
		w.probeAll(t.Array.Query)
	case gojq.TermTypeUnary:
		w.probeAll(&gojq.Query{Term: t.Unary.Term})
	case gojq.TermTypeString, gojq.TermTypeFormat:
		w.probeText(t.Str)
	case gojq.TermTypeIf:
		for _, branch := range append([]*gojq.IfElif{{Cond: t.If.Cond, Then: t.If.Then}}, t.If.Elif...) {
			w.probe(branch.Cond, optional)
			w.probe(branch.Then, u)
		}
		w.probe(t.If.Else, u)
	case gojq.TermTypeTry:
		w.probe(t.Try.Body, max(u, optional))
		w.probeAll(t.Try.Catch)
	case gojq.TermTypeReduce:
		w.probeAll(t.Reduce.Query, t.Reduce.Start, t.Reduce.Update)
	case gojq.TermTypeForeach:
		w.probeAll(t.Foreach.Query, t.Foreach.Start, t.Foreach.Update, t.Foreach.Extract)
	case gojq.TermTypeLabel:
		w.probe(t.Label.Body, u)
	}
}

func (w *watcher) probeCall(t *gojq.Term) {
	f := t.Func
	if f.Name == "del" && len(f.Args) == 1 {
		w.probe(f.Args[0], written)
		return
	}
	w.probeAll(f.Args...)
	name, byKey := strings.CutSuffix(f.Name, "_by")
	switch orders := slices.Contains([]string{"sort", "min", "max"}, name); {
	case orders && byKey && len(f.Args) == 1:
		f.Args[0] = pipe(f.Args[0], call(orderProbe, w.newOrdering()))
	case orders && len(f.Args) == 0:
		t.Type, t.Func, t.Query = gojq.TermTypeQuery, nil, pipe(call(listProbe, w.newOrdering()), call(f.Name))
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
	w.probeAll(m.KeyQuery, m.Val)
}

// probePattern returns source with a probe for each key that pattern takes from it.
func (w *watcher) probePattern(source *gojq.Query, pattern *gojq.Pattern) *gojq.Query {
	for _, member := range pattern.Object {
		key, isFixed := fixedKey(strings.TrimPrefix(member.Key, "$"), member.KeyString)
		if isFixed && !w.bodyHas(key) {
			source = pipe(source, call(keyProbe, w.newRead(key, needed)))
		}
	}
	return source
}

// probePath turns T.key into (T | probe).key, for each key that the body has nowhere.
func (w *watcher) probePath(t *gojq.Term, u use) {
	steps := t.SuffixList
	t.SuffixList = nil
	if t.Type == gojq.TermTypeIndex {
		steps = append([]*gojq.Suffix{{Index: t.Index}}, steps...)
		t.Type, t.Index = gojq.TermTypeIdentity, nil
	}
	for i, step := range steps {
		stepUse := u
		if i+1 < len(steps) && steps[i+1].Optional {
			stepUse = max(u, optional)
		}
		switch key, isFixed := keyOf(step.Index); {
		case isFixed && u == written:
			w.made[key] = true
		case isFixed && !w.bodyHas(key):
			before := *t
			*t = gojq.Term{Type: gojq.TermTypeQuery, Query: pipe(&gojq.Query{Term: &before}, call(keyProbe, w.newRead(key, stepUse)))}
		case step.Index != nil:
			w.probeText(step.Index.Str)
			w.probeAll(step.Index.Start, step.Index.End)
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

func boolean(b bool) *gojq.Query {
	if b {
		return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeTrue}}
	}
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFalse}}
}
