//go:build jobs

package jobs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestAnS3ListingIsPagedByTheFilterThatItsNoteGives(t *testing.T) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.run("mkdir", "-p", "buckets/teas")
	for i := range 7 {
		h.write(fmt.Sprintf("buckets/teas/%d.txt", i), "leaf")
	}
	h.serve(address, "rclone", "serve", "s3", "buckets", "--addr", address)
	a := newAgent(t, address)
	list := func(size int, next string) string {
		t.Helper()
		const call = `{"url":"$O/teas?list-type=2&max-keys=%d","max_pages":10,"next":%q,"jq":"[.ListBucketResult.Contents[].Size | tonumber] | [length, add]"}`
		answer := a.call("read_url", fmt.Sprintf(call, size, next))
		t.Log(answer)
		return answer
	}

	first := list(3, "")
	testkit.Has(t, first, "INCOMPLETE", "[3,12]")
	_, next, _ := strings.Cut(notesOf(first), "try next: ")
	for size, pages := range map[int]int{1: 7, 3: 3, 7: 1} {
		answer := list(size, next)
		testkit.Has(t, answer, fmt.Sprintf("Read %d page(s), and found no more.", pages), "[7,28]")
		testkit.Lacks(t, answer, "differed")
	}
	testkit.Has(t, list(3, "{marker: .ListBucketResult.NextMarker}"), "INCOMPLETE", "NextContinuationToken")
}
