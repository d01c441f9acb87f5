package sim

import (
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/vec"
)

// A part is a series.Part with its inverse tail tabulated by arrival time.
type part struct {
	series.Part
	size *lookup.Table
	// flat is size for vector instructions, or nil where that would not repay its set-up.
	flat     func() *vec.Table
	lean     *leanSizes // if set, it serves in place of the tables
	logSize  func() *lookup.Table
	logUpper float64
}

func newParts(parts []series.Part) []part {
	tabulated := make([]part, len(parts))
	for i, p := range parts {
		tabulated[i] = part{Part: p, size: lookup.New(p.Size.InverseTail), logUpper: p.Size.LogInverseTail(0)}
		tabulated[i].logSize = sync.OnceValue(func() *lookup.Table { return logSizeTable(p.Size) })
	}
	return tabulated
}

// logSizeTable lets a jump next to the end of a bounded support keep nine digits of its
// distance from that end, or all that float64 has.
func logSizeTable(sizes crv.Measure) *lookup.Table {
	logUpper := sizes.LogInverseTail(0)
	return lookup.Allowing(sizes.LogInverseTail, func(logSize float64) float64 {
		return 2e-15*math.Abs(logSize) + max(min(1e-13, 1e-9*(logUpper-logSize)), 2e-17)
	})
}

// ready chooses how to look up the sizes that arrive before a horizon, in a request of so
// many different sets. Their ranks matter unless they are all those above a threshold.
func (p *part) ready(horizon float64, sets int, logThreshold float64, ranked bool) {
	// One series in a thousand has an earlier arrival, which takes the slow way.
	const earliest, finest = 0x1p-10, 1024
	switch {
	case sets > fewSets && horizon < shortSeries:
		terms := []crv.Measure{p.Size}
		if !ranked && p.ClosedUnderConvolution() { // other kernels may go by the arrival time
			terms = levy.Split(p.Size)
		}
		p.lean = newLeanSizes(terms, logThreshold)
	case horizon > 0.25:
		p.flat = sync.OnceValue(func() *vec.Table { return p.size.Flat(earliest, horizon, max(finest>>(sets/16), 64)) })
	}
}

// places is the length of a group.
func (p *part) places() int { return len(p.Groups[0]) }

func (p *part) sizes(sizes, arrivals []float64) {
	switch {
	case p.flat != nil:
		p.flat().Map(sizes, arrivals)
	case p.lean != nil:
		p.lean.sizes(sizes, arrivals)
	default:
		p.size.Map(sizes, arrivals)
	}
}

func (p *part) logSizes(logs, arrivals []float64) {
	if p.lean != nil {
		p.lean.logs(logs, arrivals)
	} else {
		p.logSize().Map(logs, arrivals)
	}
	for k, logSize := range logs {
		logs[k] = min(logSize, p.logUpper)
	}
}

// work returns the numbers computed for so many jumps, all told, in a total or as atoms.
func (p *part) work(jumps float64, atoms bool) float64 {
	if p.ClosedUnderConvolution() && !atoms {
		return jumps + float64(len(p.Groups)*(1+p.Uniforms()))
	}
	return jumps*float64(1+p.Uniforms()) + float64(len(p.Groups)-1)
}
