package present

import (
	"container/list"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
)

const (
	// Conversions can be made again and bodies cannot, so each has a limit of its own.
	bodyLimit       = 128 << 20
	conversionLimit = 64 << 20
	storeLifetime   = 15 * time.Minute
	// heldOverhead is charged for each response, so that empty ones cannot pile up.
	heldOverhead = 8 << 10
)

// A heldReply is what read_response needs of a response.
type heldReply struct {
	*exchange.Reply
	// status is the first line of every view.
	status string

	// id is empty until the response is held. The rest belongs to the store.
	id         string
	remembered int
	place      *list.Element
	expiry     *time.Timer
}

// A store holds responses under unguessable ids, for a time and
// within a total size in memory. It is safe for concurrent use.
type store struct {
	bodyLimit, conversionLimit int
	lifetime                   time.Duration

	mu                  sync.Mutex
	byID                map[string]*heldReply
	byUse               list.List // of *heldReply, least recently used first
	bodies, conversions int       // in bytes
}

func newStore(bodyLimit, conversionLimit int, lifetime time.Duration) *store {
	return &store{bodyLimit: bodyLimit, conversionLimit: conversionLimit, lifetime: lifetime, byID: map[string]*heldReply{}}
}

// hold keeps a new response, or charges a held one for what viewing has added
// to it, and returns its id. Others make room, the least recently used first.
func (s *store) hold(held *heldReply) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID[held.id] != held { // it is new, or made room while it was being viewed
		s.add(held)
	}
	s.byUse.MoveToBack(held.place)
	s.charge(held)
	for s.bodies > s.bodyLimit && s.byUse.Len() > 1 {
		s.drop(s.byUse.Front().Value.(*heldReply))
	}
	for place := s.byUse.Front(); s.conversions > s.conversionLimit && place != held.place; place = place.Next() {
		other := place.Value.(*heldReply)
		other.Body.Forget()
		s.charge(other)
	}
	return held.id
}

func (s *store) add(held *heldReply) {
	if held.id == "" {
		held.id = rand.Text()
	}
	held.place, held.remembered = s.byUse.PushBack(held), 0
	held.expiry = time.AfterFunc(s.lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(held)
	})
	s.byID[held.id] = held
	held.Body.Hold()
	s.bodies += heldOverhead + held.Body.Size()
}

func (s *store) charge(held *heldReply) {
	size := held.Body.Remembered()
	s.conversions, held.remembered = s.conversions+size-held.remembered, size
}

// use returns the response held under id, which stays readable until ctx ends, or nil.
func (s *store) use(ctx context.Context, id string) *heldReply {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.byID[id]
	if held == nil {
		return nil
	}
	if !held.Body.Pin() { // its file made room
		s.drop(held)
		return nil
	}
	context.AfterFunc(ctx, held.Body.Unpin)
	return held
}

func (s *store) drop(held *heldReply) {
	if s.byID[held.id] == held {
		held.expiry.Stop()
		delete(s.byID, held.id)
		s.byUse.Remove(held.place)
		s.bodies -= heldOverhead + held.Body.Size()
		s.conversions -= held.remembered
		held.Body.Drop()
	}
}
