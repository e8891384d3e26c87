package present

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/spool"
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
		s.mu.Lock()
		found = append(found, s.byID[held.id] != nil)
		s.mu.Unlock()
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

func TestAHeldFileLastsAsLongAsItsResponse(t *testing.T) {
	buffer := body.NewBuffer(t.Context())
	_, err := buffer.Write(make([]byte, spool.InMemory+1))
	testkit.Must(t, err)
	large, err := body.Load(t.Context(), nil, body.Arrival{}, buffer)
	testkit.Must(t, err)
	s := newStore(bodyLimit, conversionLimit, storeLifetime)
	id := s.hold(&heldReply{Reply: &exchange.Reply{Body: large}})
	large.Unpin()

	call, endCall := context.WithCancel(t.Context())
	original, _ := s.use(call, id).Body.Original()
	s.drop(s.byID[id])
	_, err = original.ReadAt(make([]byte, 1), spool.InMemory)
	testkit.Must(t, err)
	endCall()
	for large.Pin() { // until the end of the call has been noticed
		large.Unpin()
		time.Sleep(time.Millisecond)
	}
	_, err = original.ReadAt(make([]byte, 1), 0)
	testkit.Fails(t, err, "closed")
}
