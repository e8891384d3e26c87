package markdown

import (
	"strings"
	"sync"
)

// tagStart is the first byte of every tag character, and of no letter.
const tagStart = 0xf3

// flags are the emoji that are spelled with tag characters: England, Scotland and Wales.
// Any other flag would let a file hide a few letters in each.
var flags = []string{
	"🏴\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"🏴\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

var tagRemover = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, flag := range flags {
		pairs = append(pairs, flag, flag)
	}
	for tag := '\U000E0000'; tag <= '\U000E007F'; tag++ {
		pairs = append(pairs, string(tag), "")
	}
	return strings.NewReplacer(pairs...)
})

// WithoutTags takes out Unicode's tag characters, but for those of a flag. They
// mirror ASCII, so that a model reads them and a person sees nothing.
func WithoutTags(text string) string {
	if strings.IndexByte(text, tagStart) < 0 {
		return text
	}
	return tagRemover().Replace(text)
}
