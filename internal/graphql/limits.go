package graphql

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// The limits on one document.
const (
	MaxDocument = 1 << 20
	maxTokens   = 20_000
	maxDepth    = 100
	maxName     = 256
	// maxVisits bounds the work of checking it against a schema.
	maxVisits = 100_000
)

var errTooDeep = fmt.Errorf("the document is nested deeper than the limit of %d levels", maxDepth)

// visits counts the selections that the validator goes through: those of each
// operation and fragment, with all that it spreads. It stops soon after [maxVisits].
func (d *document) visits() (total int) {
	spread := map[string]bool{}
	var count func(ast.SelectionSet)
	count = func(set ast.SelectionSet) {
		total += len(set)
		for _, selection := range set {
			switch s := selection.(type) {
			case *ast.Field:
				count(s.SelectionSet)
			case *ast.InlineFragment:
				count(s.SelectionSet)
			case *ast.FragmentSpread:
				if fragment := d.fragments[s.Name]; fragment != nil && !spread[s.Name] && total <= maxVisits {
					spread[s.Name] = true
					count(fragment.SelectionSet)
				}
			}
		}
	}
	for _, operation := range d.Operations {
		clear(spread)
		count(operation.SelectionSet)
	}
	for _, fragment := range d.Fragments {
		clear(spread)
		count(fragment.SelectionSet)
	}
	return total
}

// checkTokens refuses a document that is past a limit, or in which servers
// would disagree on where a string or a comment ends. It does not recurse.
func checkTokens(source *ast.Source) error {
	if len(source.Input) > MaxDocument {
		return fmt.Errorf("the document is larger than the limit of %s; give long values as variables", content.Size(MaxDocument))
	}
	hasFourQuotes := strings.Contains(source.Input, `""""`)
	tokens, depth := lexer.New(source), 0
	for range maxTokens + 1 {
		token, _ := tokens.ReadToken()
		switch token.Kind {
		case lexer.EOF, lexer.Invalid: // the parser reports it
			return nil
		case lexer.BraceL, lexer.BracketL:
			depth++
			if depth > maxDepth {
				return errTooDeep
			}
		case lexer.BraceR, lexer.BracketR:
			depth--
		case lexer.Name:
			if len(token.Value) > maxName {
				return fmt.Errorf("a name in the document is longer than the limit of %d characters", maxName)
			}
		case lexer.BlockString: // this lexer ends one at the last three quotes of a run, and the standard at the first
			if hasFourQuotes && strings.HasSuffix(token.Value, `"`) {
				return errors.New("a block string in the document ends in a quote, which servers read differently; give it as a variable")
			}
		case lexer.Comment:
			if strings.ContainsAny(token.Value, "\u0085\u2028\u2029") {
				return errors.New("a comment in the document holds a Unicode line break, at which some servers end it; leave it out")
			}
		}
	}
	return fmt.Errorf("the document has more tokens than the limit of %d; give long lists as variables", maxTokens)
}
