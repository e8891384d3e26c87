package present

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, convert.Job.Handler(), jq.Job.Handler()) }

const size = 100_000

func response() *heldReply {
	return &heldReply{Reply: &exchange.Reply{Body: body.New(nil, body.Arrival{Data: []byte(strings.Repeat("# a\n", size/4)), ContentType: "text/markdown"})}}
}

func holds(s *store, responses ...*heldReply) []bool {
	var found []bool
	for _, held := range responses {
		found = append(found, s.get(held.id) != nil)
	}
	return found
}

func TestTheLeastRecentlyUsedResponseMakesRoom(t *testing.T) {
	s := newStore(2*(size+heldOverhead), size, time.Hour)
	first, second, third := response(), response(), response()
	for _, held := range []*heldReply{first, second, first, third} {
		s.hold(held)
	}
	testkit.Equal(t, holds(s, first, second, third), []bool{true, false, true})
}

func TestAnIDThatIsGivenCanBeRead(t *testing.T) {
	s := newStore(size/2, size, time.Hour)
	first, second := response(), response()
	s.hold(first)
	s.hold(second)
	testkit.Equal(t, holds(s, first, second), []bool{false, true})
	testkit.Equal(t, s.hold(first), first.id) // as when it made room while it was being viewed
	testkit.Equal(t, holds(s, first, second), []bool{true, false})
}

func TestConversionsMakeRoomAndTheirBodiesStay(t *testing.T) {
	s := newStore(bodyLimit, size, time.Hour)
	first, second := response(), response()
	for _, held := range []*heldReply{first, second} {
		held.Body.Locate(t.Context(), "a", view.Selection{View: view.Auto})
		s.hold(held)
	}
	testkit.Equal(t, holds(s, first, second), []bool{true, true})
	testkit.Equal(t, []int{first.Body.Remembered(), s.conversions}, []int{0, second.Body.Remembered()})
}

func TestResponsesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, held := newStore(bodyLimit, conversionLimit, storeLifetime), response()
		s.hold(held)
		time.Sleep(storeLifetime - time.Second)
		testkit.Equal(t, holds(s, held), []bool{true})
		time.Sleep(2 * time.Second)
		testkit.Equal(t, holds(s, held), []bool{false})
		testkit.Equal(t, s.bodies, 0)
	})
}
