package openapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// isPlace reports whether a token in p takes the place of a parameter.
func isPlace(p policy.Place, in, name string) bool {
	if in == inHeader {
		return p.In == in && strings.EqualFold(p.Name, name)
	}
	return p.In == in && p.Name == name
}

// placeRank orders the ways to send a token. A URL ends up in logs, and Basic wants a password.
func placeRank(p policy.Place) int {
	if p.Scheme == "Basic" {
		return 3
	}
	return slices.Index([]string{inHeader, inQuery, inCookie}, p.In)
}

// token picks among the ways to authenticate that an operation offers: one that
// needs nothing further, then by rank, then the first. Supplied reports the
// ones that other credentials satisfy.
func (d *Document) token(operation *node, supplied func(policy.Place) bool) policy.Place {
	schemes := cmp.Or(d.root.get("components").get("securitySchemes"), d.root.get("securityDefinitions"))
	security := cmp.Or(operation.get("security"), d.root.get("security"))
	var requirements [][]*node
	for _, requirement := range security.members() {
		if needed := requirement.members(); len(needed) > 0 {
			requirements = append(requirements, needed)
		}
	}
	if len(requirements) == 0 { // many documents define their schemes, and never apply them
		requirements = slices.Collect(slices.Chunk(schemes.members(), 1))
	}
	var best policy.Place
	var fewest int
	for _, needed := range requirements {
		var tokens []policy.Place
		for _, name := range needed {
			tokens = append(tokens, d.tokenOf(name.key, schemes.get(name.key)))
		}
		if unmet := slices.DeleteFunc(slices.Clone(tokens), supplied); len(unmet) > 0 {
			tokens = unmet
		}
		for _, t := range tokens {
			if t.In != "" && (best.In == "" || cmp.Or(len(tokens)-fewest, placeRank(t)-placeRank(best)) < 0) {
				best, fewest = t, len(tokens)
			}
		}
	}
	return best
}

func (d *Document) tokenOf(name string, scheme *node) policy.Place {
	scheme, err := d.files.resolve(scheme)
	if err != nil {
		return policy.Place{}
	}
	t := policy.Bearer
	switch word := strings.ToLower(scheme.text("scheme")); strings.ToLower(scheme.text("type")) {
	case "oauth2", "openidconnect":
	case "basic":
		t.Scheme = "Basic"
	case "http":
		if word == "" || word == "digest" || strings.ContainsFunc(word, isForbiddenInKey) {
			return policy.Place{}
		}
		t.Scheme = strings.ToUpper(word[:1]) + word[1:]
	case "apikey":
		t = policy.Place{In: strings.ToLower(scheme.text("in")), Name: scheme.text("name")}
		if t.Name == "" || placeRank(t) < 0 {
			return policy.Place{}
		}
		if isPlace(t, inHeader, policy.Bearer.Name) {
			t.Scheme = describedScheme(name + " " + scheme.text("description"))
		}
	default:
		return policy.Place{}
	}
	return t
}

// describedScheme finds the word that an API key in Authorization has to follow.
// Documents have no field for it, so they say it in prose: prefixed with "Token".
func describedScheme(prose string) string {
	words := strings.Fields(prose)
	for i, word := range words {
		word = strings.ToLower(word)
		if !strings.HasPrefix(word, "prefix") && !strings.HasPrefix(word, "prepend") {
			continue
		}
		for _, after := range words[i+1 : min(i+4, len(words))] {
			quoted := strings.TrimFunc(after, func(r rune) bool { return !unicode.IsLetter(r) })
			if strings.ContainsAny(after[:1], "\"'`") && quoted != "" && !strings.ContainsFunc(quoted, isForbiddenInKey) {
				return quoted
			}
		}
	}
	if strings.Contains(strings.ToLower(prose), "bearer") {
		return policy.Bearer.Scheme
	}
	return ""
}
