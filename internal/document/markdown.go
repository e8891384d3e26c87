package document

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// maxHeadings is the most headings that [Parse] maps.
const maxHeadings = 100_000

// Parse maps the headings of a text that is already Markdown. Their anchors are
// those that GitHub gives them.
func Parse(text string) *Document { return parse(text, hashLevel) }

// ParseUnderlined is [Parse] for plain text, in which # starts no heading.
func ParseUnderlined(text string) *Document { return parse(text, func(string) int { return 0 }) }

// hashLevel returns the level of the heading that a line is by its hashes, or 0.
func hashLevel(line string) int {
	const deepest = 6
	level := len(line) - len(strings.TrimLeft(line, "#"))
	if level > deepest || strings.IndexAny(line, " \t") != level {
		return 0
	}
	return level
}

func parse(text string, levelOf func(line string) int) *Document {
	d := &Document{Text: text, Anchors: map[string]Section{}}
	var fence string      // the mark that opened the code block we are in
	var paragraph Section // its first line, if an underline could make it a heading
	offset := frontMatterEnd(text)
	for line := range strings.Lines(text[offset:]) {
		if len(d.Headings) == maxHeadings {
			d.Notes = []string{fmt.Sprintf("Only the first %d headings are known as sections.", maxHeadings)}
			break
		}
		start, trimmed := offset, strings.TrimSpace(line)
		offset += len(line)
		candidate := paragraph
		paragraph = Section{}
		switch level := levelOf(trimmed); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case OpeningFence(trimmed) != "":
			fence = OpeningFence(trimmed)
		case trimmed == "" || strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t"):
		case level > 0:
			d.Headings = append(d.Headings, Section{Level: level, Title: withoutClosingHashes(trimmed[level:]), Start: start})
		case candidate.Title != "" && underlineLevel(trimmed) > 0:
			candidate.Level = underlineLevel(trimmed)
			d.Headings = append(d.Headings, candidate)
		case !strings.ContainsRune("-*+>|<#", rune(trimmed[0])):
			paragraph = Section{Title: trimmed, Start: start}
		}
	}
	d.CloseHeadings()
	d.NameHeadings()
	return d
}

func frontMatterEnd(text string) int {
	if strings.HasPrefix(text, "---\n") || strings.HasPrefix(text, "---\r\n") {
		if before, _, closed := strings.Cut(text[3:], "\n---"); closed {
			return len("---") + len(before) + len("\n---")
		}
	}
	return 0
}

// OpeningFence returns the mark by which a trimmed line opens a block of code, or "".
func OpeningFence(line string) string {
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, mark)
		if fence := line[:len(line)-len(rest)]; len(fence) >= 3 && !strings.Contains(rest, "`") {
			return fence
		}
	}
	return ""
}

func underlineLevel(line string) int {
	switch {
	case strings.Trim(line, "=") == "":
		return 1
	case strings.Trim(line, "-") == "":
		return 2
	}
	return 0
}

// withoutClosingHashes trims "Title ##" and leaves "C#" alone.
func withoutClosingHashes(title string) string {
	if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") {
		title = bare
	}
	return strings.TrimSpace(title)
}

// NameHeadings gives an anchor to each heading that has none.
func (d *Document) NameHeadings() {
	if d.Anchors == nil {
		d.Anchors = map[string]Section{}
	}
	uses := map[string]int{}
	for i := range d.Headings {
		heading := &d.Headings[i]
		if title, id, explicit := strings.Cut(heading.Title, " {#"); explicit && strings.HasSuffix(id, "}") {
			heading.Title, heading.Anchor = title, strings.TrimSuffix(id, "}")
		}
		for base := slug(heading.Title); heading.Anchor == "" && base != ""; uses[base]++ {
			id := base
			if uses[base] > 0 {
				id += "-" + strconv.Itoa(uses[base])
			}
			if _, taken := d.Anchors[id]; !taken {
				heading.Anchor = id
			}
		}
		if heading.Anchor != "" {
			d.addAnchor(heading.Anchor, *heading)
		}
	}
}

func slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case unicode.IsLetter(r), unicode.IsDigit(r), r == '-', r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
