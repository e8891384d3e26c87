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

	arguments []*argument
	body      *body // nil if it takes none
}

// Options say how a document's operations will be served.
type Options struct {
	// BaseURL is the server of operations that name none of their own.
	BaseURL *url.URL
	// PinBaseURL makes it the server of all operations.
	PinBaseURL bool
	// Reserved names belong to other tools.
	Reserved []string
	// Credentials fill parameters, which the model is then not asked for.
	Credentials policy.Credentials
	// OptionalHeader names a header that a client may fill, so it is never required.
	OptionalHeader string
}

// Operations returns the document's operations in the order written, and the
// reason for each one that is broken and was skipped. It fails only if the
// document as a whole is past a limit.
func (d *Document) Operations(options Options) (operations []*Operation, skipped []error, err error) {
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
			skipped = append(skipped, fmt.Errorf("path %s: %w", path.key, err))
			continue
		}
		for _, written := range operationsOf(item) {
			op := &Operation{Method: strings.ToUpper(written.key), Path: path.key}
			err := d.fill(op, item, written, options)
			// A broken operation claims its name too, so that mending it renames no other.
			op.Name = names.claim(toolName(op.ID, op.Summary, op.Method, op.Path))
			switch {
			case errors.Is(err, errExpansion) || errors.Is(err, ErrTooLarge):
				return nil, nil, err
			case err != nil:
				skipped = append(skipped, fmt.Errorf("%s (%s %s): %w", op.Name, op.Method, op.Path, err))
			default:
				operations = append(operations, op)
			}
		}
	}
	return operations, skipped, nil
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

func (d *Document) fill(op *Operation, item, written *node, options Options) error {
	written, err := d.files.resolve(written)
	if err != nil {
		return err
	}
	if !written.isObject() {
		return errors.New("it is not an object")
	}
	op.ID, op.Tags, op.Deprecated = written.text("operationId"), written.texts("tags"), written.flag("deprecated")
	op.Summary, op.Description = strings.TrimSpace(written.text("summary")), strings.TrimSpace(written.text("description"))

	op.Server = options.BaseURL
	if server := cmp.Or(firstServer(written), firstServer(item)); server != "" && !options.PinBaseURL {
		if op.Server, err = d.resolveOwnServer(server, options.BaseURL); err != nil {
			return err
		}
	}
	declared, err := d.declaredParameters(item, written)
	if err != nil {
		return err
	}
	if d.swagger {
		op.body, err = d.swaggerBody(written, declared)
	} else {
		op.body, err = d.requestBody(written.get("requestBody"))
	}
	if err != nil {
		return err
	}
	parameters, err := d.parameters(op, declared, options)
	if err != nil {
		return err
	}
	op.arguments = nameArguments(parameters, op.body.arguments())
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

// A Filter selects operations. An empty list selects all.
type Filter struct {
	// Names are tool names, or operationIds as written.
	Names []string
	Tags  []string
}

// Apply returns the operations that match both lists, and the entries that match no operation.
func (f Filter) Apply(operations []*Operation) (selected []*Operation, unmatched Filter) {
	unmatched = Filter{slices.Clone(f.Names), slices.Clone(f.Tags)}
	for _, op := range operations {
		named := func(name string) bool { return name == op.Name || name == op.ID }
		tagged := func(tag string) bool { return slices.Contains(op.Tags, tag) }
		unmatched = Filter{slices.DeleteFunc(unmatched.Names, named), slices.DeleteFunc(unmatched.Tags, tagged)}
		if (len(f.Names) == 0 || slices.ContainsFunc(f.Names, named)) && (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, tagged)) {
			selected = append(selected, op)
		}
	}
	return selected, unmatched
}
