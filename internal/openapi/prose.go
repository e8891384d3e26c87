package openapi

import (
	"html"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var (
	// markup matches what may be HTML in a description, and Markdown's code, in which nothing is.
	markup     = lazy.Regexp("(?s)```.*?```|`[^`\n]*`|<!--.*?-->|</?([a-zA-Z][a-zA-Z0-9]*)(?:\\s[^<>]*)?/?>|&#?\\w+;")
	linkTarget = lazy.Regexp(`href=["']?(https?://[^"'\s>]+)`)
	blankLines = lazy.Regexp(`[ \t]*\n\s*\n[ \t]*`)
)

// tagMarks holds what stands for the start and the end of an element. Any other element leaves no mark.
var tagMarks = map[string][2]string{
	"p": {"\n\n", "\n\n"}, "div": {"\n\n", "\n\n"}, "ul": {"\n", "\n\n"}, "ol": {"\n", "\n\n"}, "table": {"\n\n", "\n\n"},
	"h1": {"\n\n", "\n\n"}, "h2": {"\n\n", "\n\n"}, "h3": {"\n\n", "\n\n"}, "h4": {"\n\n", "\n\n"}, "pre": {"\n\n", "\n\n"},
	"br": {"\n", "\n"}, "hr": {"\n\n"}, "img": {}, "li": {"\n- "}, "tr": {"\n"}, "td": {"| ", " "}, "th": {"| ", " "},
	"dt": {"\n", ": "}, "code": {"`", "`"},
}

var itemParagraph = lazy.Regexp(`\s*<li>\s*<p>`)

// plain returns a description without its HTML. Descriptions are Markdown, in
// which <name> is more often a placeholder and <Name> part of an XML example,
// so those stay.
func plain(description string) string {
	if !strings.Contains(description, "<") && !strings.Contains(description, "&") {
		return strings.TrimSpace(description)
	}
	if strings.Contains(description, "<li>") {
		description = itemParagraph.Get().ReplaceAllString(description, "<li>")
	}
	closed := map[string]bool{}
	for _, after := range strings.Split(description, "</")[1:] {
		name, _, _ := strings.Cut(after, ">")
		closed[name] = true
	}
	var target string // of the open link
	text := markup.Get().ReplaceAllStringFunc(description, func(match string) string {
		name := markup.Get().FindStringSubmatch(match)[1]
		marks, isKnown := tagMarks[strings.ToLower(name)]
		isBlock := isKnown && name != "code" && name != "table"
		isInline := closed[name] && name == strings.ToLower(name)
		switch isEnd := strings.HasPrefix(match, "</"); {
		case match[0] == '&':
			return html.UnescapeString(match)
		case strings.HasPrefix(match, "<!--"):
			return ""
		case name == "", !isBlock && !isInline:
			return match
		case name == "a" && !isEnd:
			target = ""
			if linkTarget.MatchString(match) {
				target = " (" + html.UnescapeString(linkTarget.Get().FindStringSubmatch(match)[1]) + ")"
			}
			return ""
		case name == "a":
			return target
		case isEnd:
			return marks[1]
		}
		return marks[0]
	})
	return strings.TrimSpace(blankLines.Get().ReplaceAllString(text, "\n\n"))
}
