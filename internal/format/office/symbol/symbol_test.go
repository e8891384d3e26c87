package symbol

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestInFont(t *testing.T) {
	testkit.Equal(t, InFont("Arial", "5 m"), "5 m")
	testkit.Equal(t, InFont("Symbol", "5 m \uf0b1\uf0b3\uf0a3\uf0b4\uf0f2"), "5 μ ±≥≤×∫")
	testkit.Equal(t, InFont("Wingdings", "\uf0fc\uf0fb\uf0feJ!"), "✓✗☑☺\ufffd")
}

func TestBoxes(t *testing.T) {
	testkit.Equal(t, InFont("wingdings", "opqr¨ xýþ"), "☐☐☐☐☐ ☒☒☑")
	testkit.Equal(t, InFont("Wingdings 2", "£\uf0a3¤ QRST\uf052 OP"), "☐☐☐ ☒☑☒☒☑ ✗✓")
}
