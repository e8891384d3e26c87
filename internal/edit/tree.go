package edit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A value is JSON with its spelling.
type value struct {
	text string
	// members are those of an object or an array.
	members []member
	// meaning is equal for two values that differ only in spacing, escapes and the order of keys.
	meaning meaning
}

type meaning [sha256.Size]byte

type member struct {
	// lead is the text from the last comma or bracket to the value: white space, and an object's key and colon.
	lead string
	key  string
	*value
}

func (v *value) isObject() bool { return v.text[0] == '{' }
func (v *value) isArray() bool  { return v.text[0] == '[' }

const whiteSpace = " \t\r\n"

// parse reads one JSON value, as jq does.
func parse(text string) (*value, error) {
	p := parser{text, json.NewDecoder(strings.NewReader(text))}
	p.UseNumber()
	return p.value()
}

type parser struct {
	text string
	*json.Decoder
}

// next returns the offset of the next token.
func (p parser) next() int {
	return len(p.text) - len(strings.TrimLeft(p.text[p.InputOffset():], whiteSpace+",:"))
}

func (p parser) value() (*value, error) {
	start := p.next()
	token, err := p.Token()
	if err != nil {
		return nil, err
	}
	v := &value{}
	if bracket, isContainer := token.(json.Delim); isContainer {
		if v.members, err = p.members(bracket == '{'); err != nil {
			return nil, err
		}
		v.meaning = meaningOf(bracket, v.members)
	} else {
		v.meaning = sha256.Sum256(fmt.Appendf(nil, "%T %[1]v", token))
	}
	v.text = p.text[start:p.InputOffset()]
	return v, nil
}

// members reads up to and including a container's closing bracket.
func (p parser) members(haveKeys bool) (members []member, err error) {
	for end := int(p.InputOffset()); p.More(); end = int(p.InputOffset()) {
		if len(members) > 0 {
			end += strings.IndexByte(p.text[end:], ',') + 1
		}
		var m member
		if haveKeys {
			key, err := p.Token()
			if err != nil {
				return nil, err
			}
			m.key, _ = key.(string) // the decoder gives nothing else here
		}
		m.lead = p.text[end:p.next()]
		if m.value, err = p.value(); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	_, err = p.Token()
	return members, err
}

func meaningOf(bracket json.Delim, members []member) meaning {
	if bracket == '{' {
		members = lastOfEachKey(members)
	}
	hash := sha256.New()
	fmt.Fprint(hash, bracket)
	for _, m := range members {
		fmt.Fprintf(hash, "%q%s", m.key, m.meaning[:])
	}
	return meaning(hash.Sum(nil))
}

// lastOfEachKey returns the members that jq sees of an object, in the order of their keys.
func lastOfEachKey(members []member) []member {
	sorted := slices.Clone(members)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return slices.CompactFunc(sorted, func(a, b member) bool { return a.key == b.key })
}
