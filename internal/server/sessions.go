package server

import (
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxSessions = 1000
	idleSession = 30 * time.Minute
)

func refuseSession(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	http.Error(w, "Too many sessions are in use", http.StatusServiceUnavailable)
}

// sessions bounds the number of MCP sessions, and closes those that are idle:
// with no request running and no stream open. Many clients never say goodbye,
// so when it is full the longest idle session makes room.
type sessions struct {
	limit int
	idle  time.Duration

	mu    sync.Mutex
	seats map[*seat]bool
	byID  map[string]*seat
}

// A seat is the place of one session.
type seat struct {
	session   *mcp.ServerSession // nil while only reserved
	requests  int
	idleSince time.Time
	expiry    *time.Timer
}

func newSessions(limit int, idle time.Duration) *sessions {
	return &sessions{limit: limit, idle: idle, seats: map[*seat]bool{}, byID: map[string]*seat{}}
}

// reserve returns a new seat, which the caller must leave, or nil if all are busy.
func (s *sessions) reserve() *seat {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.seats) >= s.limit {
		var oldest *seat
		for candidate := range s.seats {
			if candidate.requests == 0 && (oldest == nil || candidate.idleSince.Before(oldest.idleSince)) {
				oldest = candidate
			}
		}
		if oldest == nil {
			return nil
		}
		s.evict(oldest)
	}
	reserved := &seat{requests: 1}
	reserved.expiry = time.AfterFunc(s.idle, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if reserved.requests == 0 {
			s.evict(reserved)
		}
	})
	s.seats[reserved] = true
	return reserved
}

// occupy gives a reserved seat to session, until the session ends.
func (s *sessions) occupy(reserved *seat, session *mcp.ServerSession) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reserved.session, s.byID[session.ID()] = session, reserved
	if !s.seats[reserved] { // its client left before the handshake was done
		s.evict(reserved)
		return
	}
	go func() {
		_ = session.Wait() // however it ended, the seat is free
		s.mu.Lock()
		defer s.mu.Unlock()
		s.evict(reserved)
	}()
}

// enter counts a request to the session with the given id. It returns nil if there is none.
func (s *sessions) enter(id string) *seat {
	s.mu.Lock()
	defer s.mu.Unlock()
	entered := s.byID[id]
	if entered != nil {
		entered.requests++
	}
	return entered
}

// leave ends a request that reserve or enter began. It accepts nil.
func (s *sessions) leave(left *seat) {
	if left == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	left.requests--
	if left.session == nil {
		s.evict(left)
	} else if s.seats[left] {
		left.idleSince = time.Now()
		left.expiry.Reset(s.idle)
	}
}

func (s *sessions) closeAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for taken := range s.seats {
		s.evict(taken)
	}
}

func (s *sessions) evict(evicted *seat) {
	evicted.expiry.Stop()
	delete(s.seats, evicted)
	if session := evicted.session; session != nil {
		delete(s.byID, session.ID())
		go session.Close() // it waits for running calls, and fails only if the client is gone
	}
}
