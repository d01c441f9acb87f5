// Package arrivals tests the sizes of atoms as a Poisson process.
//
// If U is the tail of the sizes' Lévy measure, the values U(size) of a draw, from
// its largest atom down, are the arrivals of a Poisson process of rate 1. So on
// any stretch of time that is chosen from the past alone, the number of arrivals
// less the length of the stretch is a martingale. The tests choose stretches by
// size, by rank, and by the time since the last arrival.
package arrivals

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Process is the claim that draws hold all the jumps of a Lévy measure, down to a cut.
type Process struct {
	Measure crv.Measure
	// Floor is the size down to which the jumps are all there. It must be well
	// above the rounding.
	Floor float64
	// Jumps, if set, ends each draw at the jump of that rank, if that comes first.
	Jumps int
	// Hidden, if set, bounds the mean number of jumps above a size that a draw may lack.
	Hidden   func(size float64) float64
	Rounding tally.Rounding
}

// A Result holds the statistic of each kind that is furthest out.
type Result struct {
	// Checks may lack some of "largest", "mass", "sizes", "ranks", "gaps" and "evenness".
	Checks []verdict.Check
	// Findings are predicates of "the jumps", and there is one if any check failed.
	Findings []string
	// MassFactor, unless it is zero, is a factor on the mass at which the counts would
	// pass. LargestLost says that the wait for the first jump is about that for the second.
	MassFactor  float64
	LargestLost bool
	// Mass is the share by which the number of jumps could be off unseen.
	Mass tally.Effect
}

// Fractions of the significance level. The mass gets most, as its errors are the hardest to see.
const (
	massAlpha  = 0.5
	otherAlpha = 0.1
)

// Test tests n draws. sizes appends a draw's sizes to a buffer, from the largest
// down; those below the floor are ignored.
func (p Process) Test(ctx context.Context, n int, sizes func(buffer []float64, draw int) []float64, level float64) (Result, error) {
	t := newTimeline(p, n)
	tail := lookup.Within(p.Measure.Tail, 1e-10, 0)
	accuracy := 1e-9 + p.Measure.Accuracy()
	var early, late []float64
	var times []tally.Span
	for draw := range n {
		if draw%256 == 0 && ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		early, late, times = sizes(early[:0], draw), late[:0], times[:0]
		for k, size := range early {
			errorBound := p.Rounding.ErrorBound(size)
			if size+errorBound < p.Floor || k == p.Jumps && k > 0 {
				break
			}
			early[k], late = size+errorBound, append(late, size-errorBound)
		}
		early = early[:len(late)]
		tail.Map(early, early)
		tail.Map(late, late)
		for k := range early {
			times = append(times, tally.Span{Low: early[k] * (1 - accuracy), High: late[k] * (1 + accuracy)})
		}
		t.add(draw, times)
	}
	return t.result(level), nil
}

// endTimes returns the time up to which draws are looked at, and that which a
// usual draw reaches.
func (p Process) endTimes() (top, usual float64) {
	top = max(p.Measure.Tail(p.Floor), 1e-300)
	if jumps := float64(p.Jumps); jumps > 0 {
		return min(top, jumps+4*math.Sqrt(jumps)+4), min(top, jumps)
	}
	return top, top
}
