package graphql_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/search"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// use loads and indexes a schema, searches it and describes the best hit. It returns the time and the bytes that this took.
func use(b *testing.B, sdl string) (seconds, bytes float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	began := time.Now()
	schema, err := graphql.ReadSchema([]byte(sdl))
	testkit.Must(b, err)
	guide := graphql.NewGuide("shop", schema, func(_, _ string) error { return nil })
	hits := search.Search("what a thing is called", search.NewFieldIndex("shop", guide.Fields()))
	_, err = guide.Describe(hits[0].Field.Member, "")
	testkit.Must(b, err)
	seconds = time.Since(began).Seconds()
	runtime.ReadMemStats(&after)
	return seconds, float64(after.TotalAlloc - before.TotalAlloc)
}

func BenchmarkTenTimesTheTypes(b *testing.B) {
	const usual, limit = 1000, 20 // each has a connection type too, which makes a schema of GitHub's size
	small, large := graphql.ManyTypes(usual), graphql.ManyTypes(10*usual)
	var smallTime, smallBytes, largeTime, largeBytes float64
	for b.Loop() {
		seconds, bytes := use(b, small)
		smallTime, smallBytes = smallTime+seconds, smallBytes+bytes
		seconds, bytes = use(b, large)
		largeTime, largeBytes = largeTime+seconds, largeBytes+bytes
	}
	for unit, ratio := range map[string]float64{"x-time": largeTime / smallTime, "x-memory": largeBytes / smallBytes} {
		b.ReportMetric(ratio, unit)
		if ratio > limit {
			b.Errorf("ten times the types take %.1f %s, and may take %d", ratio, unit, limit)
		}
	}
}
