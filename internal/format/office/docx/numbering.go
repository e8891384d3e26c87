package docx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/symbol"
)

const (
	levels = 9
	bullet = "-"
	// maxLabel bounds the pattern that each item repeats.
	maxLabel = 100
)

// numbering gives paragraphs the numbers that Word shows, which are not in the
// file, and by which people cite a clause.
type numbering struct{ lists map[string]*list }

// A list is a way of numbering. Those of one definition continue each other's count.
type list struct {
	levels [levels]level
	count  *count
}

// A count is the last number of each level that has begun.
type count [levels]struct {
	begun  bool
	number int
}

type level struct {
	// pattern is such as "%1.%2", and style is the paragraph style that has this level.
	pattern, format, style string
	// font is that of the pattern.
	font  string
	start int
	// restart is how many of the levels above restart this one.
	restart int
	// legal shows every level in digits.
	legal bool
	// anew restarts the count at the level's first use.
	anew bool
}

func readNumbering(root *parts.Node, styles *styles) *numbering {
	definitions, instances := map[string]*list{}, map[string]string{}
	links := map[string]string{} // from a definition to the list that has its levels
	for n := range root.All("abstractNum") {
		definition := &list{count: &count{}}
		for level := range n.All("lvl") {
			definition.define(level.Int("ilvl", 0), level)
		}
		definitions[n.Attr("abstractNumId")] = definition
		links[n.Attr("abstractNumId")] = styles.byID[n.Val("numStyleLink")].Val("pPr", "numPr", "numId")
	}
	for n := range root.All("num") {
		instances[n.Attr("numId")] = n.Val("abstractNumId")
	}
	lists := map[string]*list{}
	for n := range root.All("num") {
		id := n.Val("abstractNumId")
		if definition := cmp.Or(definitions[instances[links[id]]], definitions[id]); definition != nil {
			lists[n.Attr("numId")] = definition.overridden(n)
		}
	}
	return &numbering{lists}
}

func (l *list) define(at int, n *parts.Node) {
	if n == nil || at < 0 || at >= levels {
		return
	}
	l.levels[at] = level{
		pattern: content.Abridge(n.Val("lvlText"), maxLabel), format: n.Val("numFmt"), style: n.Val("pStyle"),
		font:  n.Child("rPr", "rFonts").Attr("ascii"),
		start: n.Child("start").Int("val", 0), restart: n.Child("lvlRestart").Int("val", at), legal: n.Child("isLgl").On(),
	}
	if n.Child("lvlText") == nil {
		l.levels[at].pattern, l.levels[at].start = fmt.Sprintf("%%%d.", at+1), n.Child("start").Int("val", 1)
	}
}

func (l *list) overridden(instance *parts.Node) *list {
	changed := *l
	for override := range instance.All("lvlOverride") {
		at := override.Int("ilvl", 0)
		changed.define(at, override.Child("lvl"))
		if start := override.Child("startOverride"); start != nil && 0 <= at && at < levels {
			changed.levels[at].start, changed.levels[at].anew = start.Int("val", 0), true
		}
	}
	return &changed
}

// next counts a paragraph, and returns its label, which is "" if it has none.
func (n *numbering) next(style paragraphStyle) (label string, at int) {
	if style.list == "" || style.list == "0" {
		return "", 0
	}
	at, err := strconv.Atoi(style.level)
	l := n.lists[style.list]
	if l != nil && err != nil && style.owner != "" {
		at = slices.IndexFunc(l.levels[:], func(v level) bool { return v.style == style.owner })
	}
	at = min(max(at, 0), levels-1)
	if l == nil {
		return bullet, at
	}
	l.advance(at)
	return l.label(at), at
}

func (l *list) advance(at int) {
	for i := range l.levels {
		switch level, count := &l.levels[i], &l.count[i]; {
		case i > at:
			count.begun = count.begun && at >= level.restart
		case !count.begun || level.anew: // a level that was skipped counts as begun
			count.begun, count.number, level.anew = true, level.start, false
		case i == at:
			count.number++
		}
	}
}

func (l *list) label(at int) string {
	own := l.levels[at]
	if own.format == "bullet" {
		if box := symbol.InFont(own.font, own.pattern); slices.Contains([]string{"☐", "☑", "☒"}, box) { // a list of things to tick
			return bullet + " " + box
		}
		return bullet
	}
	label := own.pattern
	for i, level := range l.levels[:at+1] {
		if own.legal && level.format != "decimalZero" {
			level.format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(level.format, l.count[i].number))
	}
	return content.OneLine(label)
}

// numeral spells n in one of Word's formats, and in digits if it is of another script.
func numeral(format string, n int) string {
	switch format {
	case "none", "bullet":
		return ""
	case "lowerLetter":
		return markdown.Letters(n)
	case "lowerRoman":
		return markdown.Roman(n)
	case "upperLetter":
		return strings.ToUpper(markdown.Letters(n))
	case "upperRoman":
		return strings.ToUpper(markdown.Roman(n))
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	}
	return strconv.Itoa(n)
}
