package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// methods are in the order in which duplicate names are numbered.
var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// An Operation is one method on one path.
type Operation struct {
	// Name is its tool's name, unique in the document.
	Name string
	// ID is the operationId as written, if there is one.
	ID                   string
	Method, Path         string
	Summary, Description string
	Tags                 []string
	Deprecated           bool
	// Server is the URL that Path extends.
	Server *url.URL
	// Token is where its security scheme takes a token. It is zero if the
	// document names no scheme that one token could satisfy.
	Token policy.Place

	arguments []*argument
	body      *body // nil if it takes none
	accept    string
	// gaps say which of its parameters, or its body, are left out, and why.
	gaps     []error
	document *Document
	written  *node
}

// IsCalled reports whether text is op's name, its operationId, or its method and path.
func (op *Operation) IsCalled(text string) bool {
	method, path, _ := strings.Cut(text, " ")
	isName := text != "" && (text == op.Name || text == op.ID)
	return isName || path == op.Path && strings.EqualFold(method, op.Method)
}

// A Serving says how a document's operations will be served.
type Serving struct {
	// BaseURL is the server of operations that name none of their own.
	BaseURL *url.URL
	// PinBaseURL makes it the server of all operations.
	PinBaseURL bool
	// Reserved names belong to other tools.
	Reserved []string
	// Credentials fill parameters, which the model is then not asked for.
	Credentials policy.Credentials
	// HasToken says that requests to BaseURL's origin carry a token where each
	// operation's Token says, or as a bearer token if that is zero. It fills
	// parameters as Credentials do.
	HasToken bool
	// OptionalHeader names a header that a client may fill, so it is never required.
	OptionalHeader string
}

// Operations returns the document's operations in the order written. Each of
// skipped names an operation or a parameter that is broken, in words that can
// follow "Skipped". It fails only if the document as a whole is past a limit.
func (d *Document) Operations(options Serving) (operations []*Operation, skipped []error, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	names := nameSet{}
	for _, name := range options.Reserved {
		names.claim(name)
	}
	for _, path := range d.root.get("paths").members() {
		if strings.HasPrefix(path.key, "x-") {
			continue
		}
		item, err := d.files.resolve(path)
		if err != nil {
			skipped = append(skipped, fmt.Errorf("a broken operation: path %s: %w", path.key, err))
			continue
		}
		for _, written := range operationsOf(item) {
			op := &Operation{Method: strings.ToUpper(written.key), Path: path.key, document: d}
			err := d.fill(op, item, written, options)
			// A broken operation claims its name too, so that mending it renames no other.
			op.Name = names.claim(op.toolName())
			if err != nil {
				skipped = append(skipped, fmt.Errorf("a broken operation: %s (%s %s): %w", op.Name, op.Method, op.Path, err))
				continue
			}
			operations = append(operations, op)
			for _, gap := range op.gaps {
				skipped = append(skipped, fmt.Errorf("a part of %s (%s %s): %w", op.Name, op.Method, op.Path, gap))
			}
		}
		if d.exceeded() != nil {
			break
		}
	}
	if err := d.exceeded(); err != nil {
		return nil, nil, err
	}
	d.schemas.merged = 0 // responses, which are compiled on demand, get the same allowance
	return operations, skipped, nil
}

// exceeded returns the limit on a whole document that d has passed, if any.
func (d *Document) exceeded() error {
	if d.schemas.merged > maxMerged {
		return errExpansion
	}
	return d.files.exceeded
}

func operationsOf(item *node) []*node {
	var operations []*node
	for _, method := range methods {
		if written := item.get(method); written != nil {
			operations = append(operations, written)
		}
	}
	return append(operations, item.get("additionalOperations").members()...)
}

func (d *Document) fill(op *Operation, item, written *node, options Serving) error {
	written, err := d.files.resolve(written)
	if err != nil {
		return err
	}
	if !written.isObject() {
		return errors.New("it is not an object")
	}
	op.written, written = written, written.unsplit()
	op.ID, op.Tags, op.Deprecated = written.text("operationId"), written.texts("tags"), written.flag("deprecated")
	op.Summary, op.Description = plain(written.text("summary")), plain(written.text("description"))

	op.Server = options.BaseURL
	if server := cmp.Or(firstServer(written), firstServer(item)); server != "" && !options.PinBaseURL {
		if op.Server, err = d.resolveOwnServer(server, options.BaseURL); err != nil {
			return err
		}
	}
	op.accept = d.accept(written)
	op.Token = d.token(written, func(t policy.Place) bool { return isSupplied(options.Credentials, op, t.In, t.Name) })
	declared, err := d.declaredParameters(op, item, written)
	if err != nil {
		return err
	}
	if d.swagger {
		op.body, err = d.swaggerBody(written, declared)
	} else {
		op.body, err = d.requestBody(written.get("requestBody"))
	}
	if errors.Is(err, errAlone) {
		op.gaps = append(op.gaps, fmt.Errorf("the body's %w", err))
	} else if err != nil {
		return err
	}
	parameters, err := d.parameters(op, declared, options)
	if err != nil {
		return err
	}
	fields := op.body.arguments()
	if slices.ContainsFunc(declared, func(n *node) bool { return n.text("in") == inForm }) {
		for _, field := range fields { // in Swagger 2.0 they are parameters
			field.takeDefault()
		}
	}
	op.arguments = nameArguments(parameters, fields)
	return nil
}

// resolveOwnServer reads an operation's own server. In a local document a
// relative one can only mean a path on the base URL's origin.
func (d *Document) resolveOwnServer(server string, base *url.URL) (*url.URL, error) {
	if d.files.source.URL == nil && strings.HasPrefix(server, "/") && !strings.HasPrefix(server, "//") {
		server = base.Scheme + "://" + base.Host + server
	}
	return d.resolveServer(server)
}
