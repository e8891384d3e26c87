package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// maxShownBody is how much of a body a question shows.
const maxShownBody = 1000

// A Question asks a person whether one request may be sent. Its texts are
// masked. Two questions are equal only if they would send the same.
type Question struct {
	API string
	// Method is followed by what the request does that its URL does not show,
	// as in "POST (as DELETE)" or "POST (mutation deleteTea)".
	Method string
	URL    string
	// Body is abridged.
	Body   string
	Digest [sha256.Size]byte
}

// approve lets s go if no ask rule matches it, or if the person agrees.
func (c *call) approve(s *step) error {
	if s.ruling.Asker == nil {
		return nil
	}
	if s.isApproved {
		c.entry.Ask = audit.Accepted
		return nil
	}
	q, err := c.question(s)
	if err != nil {
		return err
	}
	c.entry.Ask = audit.Unanswered
	if c.req.Approve == nil {
		return errclass.Blocked.Errorf("%s %s matches an ask rule of the API %s, and nobody can be asked here. Use a host that has MCP elicitation, "+
			"or fetchmcp call in a terminal; or the operator can take the rule out of ask, and add it to any allow list", s.method, s.url.EscapedPath(), q.API)
	}
	agreed, err := c.req.Approve(c.owner, q)
	if err != nil {
		return err
	}
	if !agreed {
		c.entry.Ask = audit.Declined
		return errclass.Blocked.Errorf("%s %s was not sent: the API %s has an ask rule for it, and the person declined. "+
			"Do not try it another way", s.method, s.url.EscapedPath(), q.API)
	}
	c.entry.Ask = audit.Accepted
	if digest, err := s.digest(); err != nil || digest != q.Digest {
		return errclass.Blocked.Errorf("the request was not sent: its body changed while the person was asked")
	}
	s.isApproved = true
	return nil
}

func (c *call) question(s *step) (q Question, err error) {
	q = Question{API: s.ruling.Asker.Name, Method: s.method, URL: c.hop().URL}
	if len(s.ruling.Effects) > 0 {
		q.Method += " (" + c.redactor.String(strings.Join(s.ruling.Effects, ", ")) + ")"
	}
	if q.Digest, err = s.digest(); err == nil && s.body.Size > 0 {
		q.Body, err = c.abridge(s.body)
	}
	if err != nil {
		return q, errclass.InvalidParameter.Errorf("the request's body cannot be read: %v", err)
	}
	return q, nil
}

// abridge masks a body before it cuts it, and shows no character that could hide others.
func (c *call) abridge(body Body) (string, error) {
	start, err := io.ReadAll(io.LimitReader(c.redactor.ShownReader(body.Open()), maxShownBody+1))
	text, _, isBinary := strings.Cut(string(start[:min(len(start), maxShownBody)]), "\x00")
	text = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if isBinary || len(start) > maxShownBody {
		text += fmt.Sprintf("… (%d bytes in all)", body.Size)
	}
	return text, err
}

func (s *step) digest() (digest [sha256.Size]byte, err error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %s %q\n", s.method, s.url, s.header)
	if s.body.Size > 0 {
		_, err = io.Copy(hash, s.body.Open())
	}
	return [sha256.Size]byte(hash.Sum(nil)), err
}
