package batch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// MaxItems is the most that one call takes.
const MaxItems = 1000

// An Item is one value of a batch, as compact JSON.
type Item string

// Name is the item as a sentence quotes it.
func (item Item) Name() string {
	const maxName = 80
	return content.Abridge(string(item), maxName)
}

// A List is the items of a batch.
type List struct {
	Items []Item
	// Doubt, if not empty, is why they may not be those that were meant. They are then read, and not written.
	Doubt string
}

// ListOf returns the items that each gives: it is a JSON array, or a jq filter
// over source. One result that is an array stands for its elements.
func ListOf(x *exchange.Exchange, each string, source *exchange.Reply) (list List, _ error) {
	results := []string{each}
	if !IsList(each) {
		// The line break ends a comment, and the limit ends a filter such as range(1e9).
		filtered, err := source.Filter(x.Context(), fmt.Sprintf("limit(%d; %s\n)", MaxItems+1, each), "")
		if err != nil {
			if source.Body.JSON() == jsonx.Null {
				x.Note("The input of each is null, unless from names other data.")
			}
			return List{}, errclass.Of(err).Type.Errorf("each: %s", errclass.Of(err).Message)
		}
		for _, note := range filtered.Notes {
			x.Note("each: " + note)
		}
		results, list.Doubt = filtered.Results, cmp.Or(noteReported(x, source, each), filtered.Doubt)
		if slices.Equal(results, []string{jsonx.Null}) {
			return List{}, errclass.InvalidParameter.Errorf("each gave null, and no list of items, so nothing was sent")
		}
	}
	if len(results) == 1 && IsList(results[0]) {
		for element := range gjson.Parse(results[0]).Values() {
			list.Items = append(list.Items, Item(jsonx.Compact(element.Raw)))
		}
	} else {
		for _, result := range results {
			list.Items = append(list.Items, Item(result))
		}
	}
	if len(list.Items) > MaxItems {
		return List{}, errclass.InvalidParameter.Errorf("each gives more than the limit of %d items, so nothing was sent: take a part, as with .[:%[1]d]", MaxItems)
	}
	return list, nil
}

// noteReported notes what source says against itself. It returns the doubt that a failure raises, unless the filter is about that.
func noteReported(x *exchange.Exchange, source *exchange.Reply, filter string) (doubt string) {
	reported := source.Reported(x.Context())
	for _, note := range reported {
		x.Note("from: " + note)
	}
	if len(reported) == 0 || strings.Contains(filter, "error") || view.TroubleIn(source.Body.JSON()).Failure == "" {
		return ""
	}
	return "The body of from reports a failure, so its list may be wrong. If it is right, give its items to each as a JSON array."
}

// IsList reports whether each is a JSON array, which needs no source.
func IsList(each string) bool { return jsonx.Valid(each) && gjson.Parse(each).IsArray() }

// placeholder matches {item} and {item.a.b}, and {item[0]} so that it is refused and not sent as text.
var placeholder = lazy.Regexp(`\{item(?:[.\[][^{}]*)?\}`)

// HasPlaceholder reports whether an item would stand somewhere in text.
func HasPlaceholder(text string) bool { return placeholder.MatchString(text) }

// field returns the part of the item that a placeholder names.
func (item Item) field(name string) (gjson.Result, error) {
	path := strings.TrimSuffix(strings.TrimPrefix(name, "{item"), "}")
	if strings.HasPrefix(path, "[") {
		return gjson.Result{}, fmt.Errorf("%s is no placeholder: write an index as in {item.0}", name)
	}
	value := gjson.Parse(string(item))
	for _, key := range strings.Split(path, ".")[1:] {
		value = child(value, key)
		if !value.Exists() {
			return value, fmt.Errorf("it has no %s; leave such items out with select, or give them the field in each", name)
		}
	}
	if strings.Contains(value.Raw, redact.Mask) {
		return value, fmt.Errorf("%s holds a secret, which is masked, and the mask would be sent in its place", name)
	}
	return value, nil
}

func child(parent gjson.Result, key string) gjson.Result {
	if parent.IsObject() {
		return parent.Map()[key]
	}
	if index, err := strconv.ParseUint(key, 10, 31); err == nil && parent.IsArray() && int(index) < len(parent.Array()) {
		return parent.Array()[index]
	}
	return gjson.Result{}
}

// A Spelling gives the text for a value that stands after the text before. Its error is a predicate.
type Spelling func(before string, value gjson.Result) (string, error)

// ErrIsText is the error of a [Spelling] for braces that mean something else where they stand.
var ErrIsText = errors.New("is no placeholder")

// Replace spells the item in place of each placeholder. What it puts in is not read again.
func (item Item) Replace(text string, spell Spelling) (string, error) {
	var out strings.Builder
	done := 0
	for _, at := range placeholder.Get().FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		value, err := item.field(name)
		if err != nil {
			return "", err
		}
		spelled, err := spell(text[:at[0]], value)
		if errors.Is(err, ErrIsText) {
			continue
		}
		if err != nil {
			return "", fmt.Errorf("%s %w", name, err)
		}
		out.WriteString(text[done:at[0]] + spelled)
		done = at[1]
	}
	return out.String() + text[done:], nil
}
