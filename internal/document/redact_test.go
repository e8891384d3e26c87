package document

import (
	"fmt"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestRedactMovesSectionsAndRenamesAnchors(t *testing.T) {
	d := Parse("# Key hunter2-long-secret\nIt is hunter2-long-secret.\n# Next\nMore.\n")
	d.Redact(redact.New("hunter2-long-secret"))
	testkit.Lacks(t, fmt.Sprint(d), "hunter2")
	for anchor, want := range map[string]string{"key-redacted": "# Key [redacted]\nIt is [redacted].\n", "next": "# Next\nMore.\n"} {
		testkit.Equal(t, d.Text[d.Anchors[anchor].Start:d.Anchors[anchor].End], want)
	}
}
