package table

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A grid is the lines of one Markdown table, without the rule under its header.
type grid struct {
	// start is its offset in the text.
	start int
	lines []string
}

var (
	// lineLead matches the marks of the lists, quotations and definitions around a line.
	lineLead   = lazy.Regexp(`^(\s|>|([-+*:]|\w{1,9}[.)]) )*`)
	headerRule = lazy.Regexp(`^\|?( *:?-+:? *\|)+( *:?-+:? *)?$`)
)

// grids returns the tables of a text that are not inside code.
func grids(text string) (all []grid) {
	var fence string // the mark that opened the code that we are in
	var open grid    // the lines with bars since the last one without
	isTable, offset := false, 0
	for line := range strings.Lines(text) {
		start, bare := offset, withoutLead(line)
		offset += len(line)
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case !strings.Contains(bare, "|") || document.OpeningFence(bare) != "":
			fence, open, isTable = document.OpeningFence(bare), grid{}, false
		case isTable:
			last := &all[len(all)-1]
			last.lines = append(last.lines, bare)
		case open.lines != nil && headerRule.MatchString(bare):
			all, isTable = append(all, open), true
		default:
			open = grid{start, []string{bare}}
		}
	}
	return all
}

// withoutLead trims a line. A row with no outer bars keeps a first cell that reads like a marker.
func withoutLead(line string) string {
	if strings.HasPrefix(line, "|") {
		return strings.TrimSpace(line)
	}
	rest := strings.TrimSpace(line[len(lineLead.Get().FindString(line)):])
	hasOuterBars := strings.HasPrefix(rest, "|") && strings.HasSuffix(rest, "|")
	if strings.Contains(rest, "|") && !hasOuterBars {
		return strings.TrimSpace(strings.TrimLeft(line, " \t>"))
	}
	return rest
}

// splitRow returns the cells of a line, each still in Markdown.
func splitRow(line string) (cells []string) {
	line = strings.TrimPrefix(line, "|")
	for start, at := 0, 0; start < len(line); at++ {
		if at == len(line) || line[at] == '|' && !strings.HasSuffix(line[:at], `\`) {
			cells = append(cells, strings.ReplaceAll(strings.TrimSpace(line[start:at]), `\|`, "|"))
			start = at + 1
		}
	}
	return cells
}

// inlineMark has a group for the inside of each mark, and those of code come first.
var inlineMark = lazy.Regexp(strings.Join([]string{
	"``+ ?(.+?) ?``+",
	"`([^`]+)`",
	`!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:[^\s()]|\([^\s()]*\))*(?: "[^"]*")?\)`, // a link or an image
	`\*\*(\*?[^\s*](?:.*?[^\s*])??\*?)\*\*`,
	`\B\*([\pL\pN\[(](?:[^*]*[^\s*])?)\*\B`,
	`<br ?/?>`,
}, "|"))

// plain returns the value of a cell, without the marks of emphasis, code and links.
// Those of struck, raised and lowered text stay, since they change what it says.
func plain(cell string) string {
	const groupsOfCode = 2
	if !strings.ContainsAny(cell, "`[*<") {
		return cell
	}
	return inlineMark.Get().ReplaceAllStringFunc(cell, func(marked string) string {
		if strings.HasPrefix(marked, "<br") {
			return "\n"
		}
		groups := inlineMark.Get().FindStringSubmatch(marked)[1:]
		inside := strings.Join(groups, "") // only one has matched
		if strings.Join(groups[:groupsOfCode], "") != "" {
			return inside
		}
		return plain(inside)
	})
}
