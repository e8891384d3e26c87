package redact

import (
	"strings"
	"unicode/utf8"
)

// maxJoints and maxJoint bound what may stand between two characters of a secret.
const (
	maxJoints = 16
	maxJoint  = 300
)

// maxStepsPerByte bounds the work of a scan, after its freeSteps. Only a secret that
// repeats itself at length can reach it, and a near miss is then masked too.
const (
	maxStepsPerByte = 64
	freeSteps       = 100_000
)

// wideMask is [Mask] in UTF-16. Zeros stand only between its bytes, so it fits either byte order.
var wideMask = strings.Join(strings.Split(Mask, ""), "\x00")

// A scanner reads a text in every way in which it could spell a secret.
type scanner struct {
	redactor *Redactor
	text     string
	// unfinished says that more text may follow.
	unfinished bool
	// joins passes over what a reader does not see between two characters.
	joins bool
	// starved is set once a reading has run into the end of the text.
	starved bool
	steps   int
}

// A trail is the secrets that begin with what has been read, which is depth bytes of them.
type trail struct {
	secrets []string
	depth   int
}

// isWhole reports whether what has been read is a secret. The shortest sorts first.
func (t trail) isWhole() bool { return len(t.secrets) > 0 && len(t.secrets[0]) == t.depth }

func (t trail) mayGoOn() bool {
	return len(t.secrets) > 0 && len(t.secrets[len(t.secrets)-1]) > t.depth
}

func (s *scanner) step(t trail, char string) trail {
	for _, b := range []byte(char) {
		if t.depth == 0 {
			t.secrets = s.redactor.byFirst[b]
		} else {
			t.secrets = narrow(t.secrets, t.depth, b)
		}
		if t.secrets == nil {
			break
		}
		t.depth++
	}
	return t
}

// secretAt returns the longest secret that begins at an offset. Its End is zero if none does.
func (s *scanner) secretAt(at int) Span {
	if end := s.follow(trail{}, at); end > 0 {
		return Span{at, end, Mask}
	}
	return Span{at, s.followWide(at), wideMask}
}

// follow returns the furthest end of a secret that goes on from t at an offset, or zero.
func (s *scanner) follow(t trail, at int) (end int) {
	for range maxJoints {
		if end = s.followReadings(t, at); end > 0 || !s.joins || t.depth == 0 {
			break
		}
		joint := s.jointLength(at)
		if joint == 0 {
			break
		}
		at += joint
	}
	return end
}

// followReadings tries the bare byte at an offset, and what each layer of escapes makes of it.
func (s *scanner) followReadings(t trail, at int) (end int) {
	for layers, lastEnd := 0, at; layers <= maxLayers; layers++ {
		r := s.read(at, layers)
		if r.char != "" && r.end != lastEnd {
			end, lastEnd = max(end, s.followAfter(t, r)), r.end
		}
		if r.char == "+" && t.depth > 0 { // as forms spell a space
			end = max(end, s.followAfter(t, reading{" ", r.end}))
		}
		if !opensEscape(r.char) {
			break
		}
	}
	return end
}

func (s *scanner) followAfter(t trail, r reading) (end int) {
	s.steps++
	if s.steps > freeSteps+maxStepsPerByte*r.end {
		return r.end
	}
	t = s.step(t, r.char)
	if t.mayGoOn() {
		end = s.follow(t, r.end)
	}
	if end == 0 && t.isWhole() {
		return r.end
	}
	return end
}

// followWide is [scanner.follow] for a secret of ASCII in UTF-16.
func (s *scanner) followWide(at int) (end int) {
	for t := (trail{}); ; at += 2 {
		t = s.step(t, s.byteAt(at))
		if t.isWhole() {
			end = at + 1
		}
		if !t.mayGoOn() || s.byteAt(at+1) != "\x00" || s.byteAt(at+2) == "" {
			return end
		}
	}
}

// byteAt returns "" past the end of the text.
func (s *scanner) byteAt(at int) string {
	if at >= len(s.text) {
		s.starved = true
		return ""
	}
	return s.text[at : at+1]
}

// jointOpeners has the first byte of all that [scanner.jointLength] measures.
const jointOpeners = "*`~[]<\r\n\xc2\xe2\xef"

// jointLength measures the markup, line break or invisible character at an offset.
func (s *scanner) jointLength(at int) int {
	text := s.text[at:min(len(s.text), at+maxJoint)]
	length, isSettled := 0, true
	switch r, size := utf8.DecodeRuneInString(text); r {
	case '*', '`', '~', '[', '\u00ad', '\u200b', '\u200c', '\u200d', '\u2060', '\ufeff':
		length = size
	case '\r', '\n':
		length = len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	case '<':
		length = strings.IndexByte(text, '>') + 1
		isSettled = length > 0
	case ']':
		if strings.HasPrefix(text, "](") {
			length = strings.IndexByte(text, ')') + 1
			isSettled = length > 0
		} else {
			isSettled = len(text) > 1
		}
	case utf8.RuneError:
		isSettled = utf8.FullRuneInString(text)
	}
	if !isSettled && len(text) < maxJoint {
		s.starved = true
	}
	return length
}
