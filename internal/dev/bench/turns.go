package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A measure gives one figure for a side.
type measure func(side int) (float64, error)

const (
	ours = iota
	peer
)

// A pairs has the figures of both sides, turn by turn.
type pairs [2][]float64

// inTurns measures both sides n times, after a turn that warms them up. They lead
// in turn, so that neither gains from its place or from a change in the machine's speed.
func inTurns(n int, m measure) (p pairs, _ error) {
	for turn := range n + 1 {
		for _, side := range []int{turn % 2, 1 - turn%2} {
			figure, err := m(side)
			if err != nil {
				return p, err
			}
			p[side] = append(p[side], figure)
		}
	}
	return pairs{p[ours][1:], p[peer][1:]}, nil
}

func (p *pairs) add(we, they float64) { p[ours], p[peer] = append(p[ours], we), append(p[peer], they) }

// ratio returns the median of the turns' ratios, and the range in which it lies with about 95% confidence.
// With under six turns that is the whole range, and the confidence is less.
func (p *pairs) ratio() (median, low, high float64) {
	var ratios []float64
	for turn, we := range p[ours] {
		ratios = append(ratios, we/p[peer][turn])
	}
	slices.Sort(ratios)
	// The number of turns below the true median is binomial, with a deviation of √n/2.
	n := len(ratios)
	outside := max(int(float64(n-1)/2-math.Sqrt(float64(n))), 0)
	return middle(ratios), ratios[outside], ratios[n-1-outside]
}

// A row is a kind of work, and the most that we may take for it as a share of what the peer takes.
type row struct {
	work, unit string
	target     float64
}

// compare measures a row and reports it.
func (b *bench) compare(r row, turns int, m measure) error {
	p, err := inTurns(turns, m)
	if err != nil {
		return fmt.Errorf("%s: %w", r.work, err)
	}
	b.printRow(r, p)
	return nil
}

func (b *bench) printRow(r row, p pairs) {
	ratio, low, high := p.ratio()
	b.printf("%s\t%.2f %s\t%.2f %s\t%.3f\t%.3f–%.3f\t%.2f\t%s\n",
		r.work, middle(p[ours]), r.unit, middle(p[peer]), r.unit, ratio, low, high, r.target, b.verdict(ratio <= r.target))
}

// repeated makes each turn the median of n.
func repeated(n int, m measure) measure {
	return func(side int) (_ float64, err error) {
		samples := make([]float64, n)
		for i := range samples {
			if samples[i], err = m(side); err != nil {
				return 0, err
			}
		}
		return middle(samples), nil
	}
}

func middle(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
