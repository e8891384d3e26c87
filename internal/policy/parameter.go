package policy

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// maxValueBytes bounds what is kept of a multipart field, which may be a file.
const maxValueBytes = 2 << 20

// A parameter is a field of a query or a form, or a top-level member or item of JSON.
type parameter struct {
	// name is empty for an item.
	name string
	// value is JSON, but a member's text is decoded, and its null is empty.
	value  string
	isItem bool
}

// An encoding is a way in which a server may read a body.
type encoding func(body io.Reader, visit func(parameter)) error

func (r Request) queryParameters(visit func(parameter)) {
	_ = readForm(strings.NewReader(r.URL.RawQuery), visit) // a string never fails
}

// bodyParameters visits the fields of r's body in each encoding that a server may
// take it for. An error says that a server may find others.
func (r Request) bodyParameters(visit func(parameter)) error {
	if r.Body == nil {
		return nil
	}
	err := r.checkPlainBody()
	for _, read := range r.encodings() {
		err = cmp.Or(err, read(r.Body(), visit))
	}
	return err
}

func (r Request) contentType() string {
	return strings.ToLower(strings.Join(r.Header["Content-Type"], ","))
}

// encodings looks for words anywhere in the type, as many servers do.
func (r Request) encodings() []encoding {
	contentType, encodings := r.contentType(), []encoding{readUnlabelledJSON}
	if strings.Contains(contentType, "json") {
		encodings[0] = readJSON
	}
	if contentType == "" || strings.Contains(contentType, "urlencoded") {
		encodings = append(encodings, readForm)
	}
	if strings.Contains(contentType, "multipart/") {
		encodings = append(encodings, func(body io.Reader, visit func(parameter)) error {
			return readParts(r.Header.Get("Content-Type"), body, visit)
		})
	}
	return encodings
}

var charsetParameter = lazy.Regexp(`charset\W*([\w-]*)`)

// checkPlainBody refuses a body that a server would decode before it reads it.
func (r Request) checkPlainBody() error {
	for name, values := range r.Header {
		if plainName(name) == "contentencoding" && !strings.EqualFold(strings.Join(values, ","), "identity") {
			return errors.New("its body has a Content-Encoding")
		}
	}
	return checkCharset(r.contentType())
}

// checkCharset refuses those, such as UTF-7, in which ASCII may be spelled otherwise.
func checkCharset(contentType string) error {
	for _, found := range charsetParameter.Get().FindAllStringSubmatch(strings.ToLower(contentType), -1) {
		if !slices.Contains([]string{"utf-8", "utf8", "us-ascii", "iso-8859-1", "windows-1252"}, found[1]) {
			return errors.New("its body is not in UTF-8")
		}
	}
	return nil
}

// readForm visits a pair that holds a semicolon both whole and in pieces, since some servers split there.
func readForm(form io.Reader, visit func(parameter)) error {
	decode := func(pair string) parameter {
		name, value, _ := strings.Cut(strings.ReplaceAll(pair, "+", " "), "=")
		return parameter{name: unescape(name), value: unescape(value)}
	}
	for pairs := bufio.NewReader(form); ; {
		pair, err := pairs.ReadString('&')
		if pair = strings.TrimSuffix(pair, "&"); pair != "" {
			visit(decode(pair))
		}
		if strings.Contains(pair, ";") {
			for piece := range strings.SplitSeq(pair, ";") {
				visit(decode(piece))
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func readParts(contentType string, body io.Reader, visit func(parameter)) error {
	malformed := errors.New("its multipart body is malformed")
	_, typeParameters, _ := mime.ParseMediaType(contentType) // without a boundary, the first part fails
	parts := multipart.NewReader(body, typeParameters["boundary"])
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a body that ends early
			return nil
		}
		if err != nil {
			return malformed
		}
		name, isClear := nameOfPart(part)
		value, err := io.ReadAll(io.LimitReader(part, maxValueBytes))
		visit(parameter{name: name, value: string(value)})
		if err != nil || !isClear {
			return malformed
		}
	}
}

// unclearName matches a part's name that is encoded, or that seems to stand twice.
var unclearName = lazy.Regexp(`(?i)[;\s]name\s*(\*|=.*;\s*name\s*[*=])`)

// nameOfPart also reports whether all servers would read the part's name and value alike.
func nameOfPart(part *multipart.Part) (name string, isClear bool) {
	dispositions := part.Header["Content-Disposition"]
	if len(dispositions) == 0 {
		return part.Header.Get("Content-Id"), true // as Rack names it
	}
	_, parameters, err := mime.ParseMediaType(dispositions[0])
	if err != nil || len(dispositions) > 1 || unclearName.MatchString(dispositions[0]) {
		return parameters["name"], false
	}
	coding := strings.ToLower(part.Header.Get("Content-Transfer-Encoding"))
	isPlain := slices.Contains([]string{"", "7bit", "8bit", "binary"}, coding) && checkCharset(part.Header.Get("Content-Type")) == nil
	return parameters["name"], isPlain || parameters["filename"] != ""
}

// readUnlabelledJSON is for the servers that decode JSON whatever its type is said to be.
func readUnlabelledJSON(body io.Reader, visit func(parameter)) error {
	_ = readJSON(body, visit) // it need not be JSON
	return nil
}

// readJSON reads one value, or several in a row as JSON lines.
func readJSON(body io.Reader, visit func(parameter)) error {
	const byteOrderMark = "\ufeff"
	buffered := bufio.NewReader(body)
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = buffered.Discard(len(start)) // it is in the buffer
	}
	for values := json.NewDecoder(buffered); ; {
		first, err := values.Token()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case first == json.Delim('{'), first == json.Delim('['):
			err = readChildren(values, first == json.Delim('['), visit)
		}
		if err != nil {
			return errors.New("its body is not valid JSON")
		}
	}
}

// readChildren reads the rest of an object or an array that has been opened.
func readChildren(parent *json.Decoder, isArray bool, visit func(parameter)) error {
	for parent.More() {
		child := parameter{isItem: isArray}
		if !isArray {
			key, err := parent.Token()
			if err != nil {
				return err
			}
			child.name, _ = key.(string)
		}
		var raw json.RawMessage
		if err := parent.Decode(&raw); err != nil {
			return err
		}
		if isArray || json.Unmarshal(raw, &child.value) != nil {
			child.value = string(raw)
		}
		visit(child)
	}
	_, err := parent.Token()
	return err
}

// plainName gives one spelling to the names that some server takes for the same.
func plainName(name string) string {
	name, _, _ = strings.Cut(unescape(name), "\x00")
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_.", r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, fold(name))
}

// nameParts splits a name such as user[roles][] at its brackets, as PHP, Rails and Express do.
func nameParts(name string) []string {
	return strings.FieldsFunc(plainName(name), func(r rune) bool { return r == '[' || r == ']' })
}
