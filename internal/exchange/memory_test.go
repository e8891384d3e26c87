package exchange

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// scarce returns a service whose budget holds one body of the returned origin, and not two.
func scarce(t *testing.T) (*Service, *testkit.Origin) {
	service := newService(t)
	service.Memory = memory.NewBudget(3 * memory.Allowance / 2)
	return service, testkit.NewOrigin(t, testkit.Reply(200, "", strings.Repeat("a", 2*memory.Allowance), "Content-Length", "2097152"))
}

// read begins a call that gets url, and holds it until end is called or the test ends.
func read(t *testing.T, service *Service, url string, timeout time.Duration) (end func(), _ error) {
	ctx, end := context.WithCancel(t.Context())
	t.Cleanup(end)
	_, err := service.Begin(ctx, Terms{Timeout: timeout}).Send(request(t, http.MethodGet, url), Reading{})
	return end, err
}

func TestLargeBodiesWaitForTheBudget(t *testing.T) {
	service, large := scarce(t)
	endFirst, err := read(t, service, large.URL, time.Minute)
	testkit.Must(t, err)
	_, err = read(t, service, large.URL, time.Minute) // it overdraws
	testkit.Must(t, err)
	endLate, err := read(t, service, large.URL, time.Second)
	testkit.Fails(t, err, "TIMEOUT", "other large responses")
	_, err = read(t, service, testkit.NewOrigin(t, testkit.OK).URL, time.Minute)
	testkit.Must(t, err)
	endLate()
	endFirst()
	_, err = read(t, service, large.URL, time.Minute)
	testkit.Must(t, err)
}

func TestJoinedRepliesCountUntilTheyAreReleased(t *testing.T) {
	service, large := scarce(t)
	x := service.Begin(t.Context(), Terms{Timeout: time.Minute})
	var pages []*Reply
	for range 3 {
		page, err := x.Send(request(t, http.MethodGet, large.URL), Reading{})
		testkit.Must(t, err)
		pages = append(pages, page)
	}
	joined := Join(pages)
	testkit.Equal(t, service.Memory.Used(), 5*memory.Allowance)
	joined.Release()
	testkit.Equal(t, service.Memory.Used(), 0)
}

func TestHalfReadBodiesDoNotBlockEachOther(t *testing.T) {
	service, large := scarce(t)
	var calls sync.WaitGroup
	for range 16 {
		calls.Go(func() {
			end, err := read(t, service, large.URL, time.Minute)
			defer end()
			if err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
}

func TestSlowStreamsClaimOnlyWhatHasArrived(t *testing.T) {
	service, large := scarce(t)
	slow := testkit.NewOrigin(t, testkit.Stall("", strings.Repeat("a", memory.Allowance+100)))
	for range 4 {
		response, err := service.Begin(t.Context(), Terms{Timeout: time.Minute}).Open(request(t, http.MethodGet, slow.URL))
		testkit.Must(t, err)
		defer response.Close()
		_, err = io.CopyN(io.Discard, response.keep(MaxBody), memory.Allowance+100)
		testkit.Must(t, err)
	}
	testkit.Equal(t, service.Memory.Used(), 4*100)
	_, err := read(t, service, large.URL, time.Minute)
	testkit.Must(t, err)
}
