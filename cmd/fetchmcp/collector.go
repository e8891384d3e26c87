package main

import (
	"os"
	"runtime/debug"
)

// heapFloor is never touched, and so is never resident.
var heapFloor []byte //nolint:unused // it works by being reachable

// tuneCollector bounds garbage at both ends. A small heap would otherwise be
// collected every few calls, and a large one would double before it is.
func tuneCollector() {
	heapFloor = make([]byte, 12<<20)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1 << 30)
	}
}
