package worker

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// A lane is a class of jobs with seats of its own, so that costly jobs wait for
// each other and ordinary ones for neither. Every job starts in the quick lane,
// and moves on when it shows what it costs.
type lane int

const (
	noLane lane = iota
	quickLane
	slowLane
	// streamLane is the slow lane of jobs that stream. They may have to wait for room, which
	// only other calls can make, so they must not have the seats that those calls need.
	streamLane
	// largeLane is for jobs past lightMemory. Its one seat bounds the workers' memory.
	largeLane
)

type lanes [largeLane + 1]*semaphore.Weighted

func newLanes() lanes {
	return lanes{
		quickLane: semaphore.NewWeighted(3), slowLane: semaphore.NewWeighted(3),
		streamLane: semaphore.NewWeighted(2), largeLane: semaphore.NewWeighted(1),
	}
}

func (t *task) slowLane() lane {
	if t.NewStream != nil {
		return streamLane
	}
	return slowLane
}

// A laneFullError stops a job that has outgrown its lane, to start again when the next has a seat.
type laneFullError struct{ lane lane }

func (laneFullError) Error() string { return "the lane is full" }

// A turn is the seat that one job holds.
type turn struct {
	lanes *lanes
	lane  lane
}

// await gives up the turn's seat, and waits for one in the given lane.
func (t *turn) await(ctx context.Context, to lane) error {
	t.end()
	err := t.lanes[to].Acquire(ctx, 1)
	if err == nil {
		t.lane = to
	}
	return err
}

// move changes to a later lane without waiting.
func (t *turn) move(to lane) error {
	if to <= t.lane {
		return nil
	}
	if !t.lanes[to].TryAcquire(1) {
		return laneFullError{to}
	}
	t.end()
	t.lane = to
	return nil
}

func (t *turn) end() {
	if t.lane != noLane {
		t.lanes[t.lane].Release(1)
		t.lane = noLane
	}
}
