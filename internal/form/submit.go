package form

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	urlEncoded = "application/x-www-form-urlencoded"
	multipart  = "multipart/form-data"
	plainText  = "text/plain"
)

// submission returns what pressing a button sends. pressed may be nil.
func (f *form) submission(pressed *control) Submission {
	setting := func(name string) string {
		if pressed != nil && dom.Has(pressed.node, "form"+name) {
			return strings.TrimSpace(dom.Attr(pressed.node, "form"+name))
		}
		return strings.TrimSpace(dom.Attr(f.node, name))
	}
	s := Submission{
		Method:   oneOf(strings.ToUpper(setting("method")), http.MethodGet, http.MethodPost, "DIALOG"),
		Encoding: oneOf(strings.ToLower(setting("enctype")), urlEncoded, multipart, plainText),
		Action:   setting("action"),
		Charset:  dom.Attr(f.node, "accept-charset"),
	}
	if pressed != nil {
		s.Button = pressed.caption()
	}
	for _, c := range f.controls {
		if !c.disabled && (c.kind != button || c == pressed) {
			s.Entries = append(s.Entries, c.entries()...)
		}
	}
	return s
}

// oneOf returns value if it is known, and otherwise the first that is.
func oneOf(value string, known ...string) string { return known[max(slices.Index(known, value), 0)] }

func (c *control) entries() []Entry {
	switch {
	case c.kind == button && c.node.DataAtom == atom.Input && dom.InputType(c.node) == "image":
		prefix := strings.TrimPrefix(c.name+".", ".")
		return []Entry{{Name: prefix + "x", Value: "0"}, {Name: prefix + "y", Value: "0"}}
	case c.name == "":
		return nil
	case c.kind != checkbox && c.kind != radio && c.kind != menu:
		return []Entry{{Name: c.name, Value: c.value, IsFile: c.kind == file, Secret: c.secret}}
	}
	var entries []Entry
	for _, option := range c.choices {
		if option.chosen && !option.disabled {
			entries = append(entries, Entry{Name: c.name, Value: option.value})
		}
	}
	return entries
}

// A sender is what a submission needs that no worker has.
type sender struct {
	// page is the request that got the form, once redirects are followed, and charset is that page's.
	page    *fetch.Request
	charset string
	uploads []files.Part
	// secret returns a secret of the API under whose base URL action lies.
	secret func(name string, action *url.URL) (string, error)
}

// request returns the request that submits s.
func (s Submission) request(from sender) (*fetch.Request, error) {
	page := from.page
	action, err := weburl.Parse(s.Action)
	if err != nil {
		return nil, fmt.Errorf("the form's action is not usable: %w", err)
	}
	origin := weburl.OriginOf(page.URL)
	if to := weburl.OriginOf(action); to != origin {
		return nil, fmt.Errorf("the form would be sent to another origin, %s; if that is right, send its fields there with form", to)
	}
	if len(from.uploads) > 0 && (s.Method != http.MethodPost || s.Encoding != multipart) {
		return nil, errors.New("the form is not multipart, so a browser would send no file with it")
	}
	parts, err := s.parts(from, action)
	if err != nil {
		return nil, err
	}
	req := page.To(action)
	req.Method, req.KeepsBodyOnOrigin = s.Method, true
	req.HoldsSecret = slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Secret != "" })
	req.Header.Set("Referer", origin.String()+page.URL.RequestURI())
	if s.Method == http.MethodGet {
		req.URL.RawQuery = joined(parts, url.QueryEscape, "&")
		return req, nil
	}
	req.Header.Set("Origin", origin.String())
	req.Header.Set("Content-Type", s.Encoding)
	switch s.Encoding {
	case multipart:
		upload := files.NewUpload(parts)
		req.Body = fetch.Body{Size: upload.Size, Open: upload.Open}
		req.Header.Set("Content-Type", upload.ContentType)
	case plainText:
		req.Body = fetch.StringBody(joined(parts, strings.Clone, "\r\n") + "\r\n")
	default:
		req.Body = fetch.StringBody(joined(parts, url.QueryEscape, "&"))
	}
	return req, nil
}

var lineEnds = &lazy.Replacer{Pairs: []string{"\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n"}}

// parts returns the entries as they are sent: in the form's charset, with CRLF, and with their files.
func (s Submission) parts(from sender, action *url.URL) ([]files.Part, error) {
	charsetName := content.UTF8
	for _, label := range append(strings.Fields(strings.ReplaceAll(s.Charset, ",", " ")), from.charset) {
		if _, name := charset.Lookup(label); name != "" && !strings.HasPrefix(name, "utf-16") {
			charsetName = name
			break
		}
	}
	encoding, _ := charset.Lookup(charsetName)
	encode := func(text string) string {
		encoded, _ := encoding.NewEncoder().String(lineEnds.Replace(text)) // what it lacks becomes a character reference
		return encoded
	}
	var parts []files.Part
	uploads := slices.Clone(from.uploads)
	for _, entry := range s.Entries {
		isFor := func(upload files.Part) bool { return upload.Field == entry.Name }
		switch {
		case entry.Secret != "":
			secret, err := s.secretFor(entry, from, action)
			if err != nil {
				return nil, err
			}
			if encode(secret) != secret { // an echo of it in that spelling would not be masked
				return nil, fmt.Errorf("the secret %s would not be sent as it is in the form's charset, %s", entry.Secret, charsetName)
			}
			parts = append(parts, files.Part{Field: encode(entry.Name), Value: secret})
		case strings.Contains(entry.Value, redact.Mask):
			return nil, fmt.Errorf("%s holds a secret, which is masked, so the form cannot be sent back as it is; give %[1]s a value in fill", entry.Name)
		case entry.IsFile && slices.ContainsFunc(uploads, isFor):
			parts, uploads = append(parts, keep(uploads, isFor)...), slices.DeleteFunc(uploads, isFor)
		case entry.IsFile:
			parts = append(parts, files.Part{Field: encode(entry.Name), File: &files.File{}})
		case entry.Name == "_charset_" && entry.Value == "":
			parts = append(parts, files.Part{Field: entry.Name, Value: strings.ToUpper(charsetName)})
		default:
			parts = append(parts, files.Part{Field: encode(entry.Name), Value: encode(entry.Value)})
		}
	}
	return parts, nil
}

func joined(parts []files.Part, spell func(string) string, separator string) string {
	pairs := make([]string, len(parts))
	for i, part := range parts {
		pairs[i] = spell(part.Field) + "=" + spell(part.Value)
	}
	return strings.Join(pairs, separator)
}
