package sim

import (
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/vec"
)

// A part is a crv.Part with its inverse tail tabulated by arrival time.
type part struct {
	crv.Part
	size *lookup.Table
	// flat is size for vector instructions, or nil where that would not repay its set-up.
	flat     func() *vec.Table
	logSize  func() *lookup.Table
	logUpper float64
}

func newParts(parts []crv.Part) []part {
	tabulated := make([]part, len(parts))
	for i, p := range parts {
		logUpper := p.Size.LogInverseTail(0)
		tabulated[i] = part{Part: p, size: lookup.New(p.Size.InverseTail), logUpper: logUpper}
		tabulated[i].logSize = sync.OnceValue(func() *lookup.Table {
			// A jump next to the end of a bounded support keeps nine digits of its
			// distance from that end, or all that float64 has.
			return lookup.Allowing(p.Size.LogInverseTail, func(logSize float64) float64 {
				return 2e-15*math.Abs(logSize) + max(min(1e-13, 1e-9*(logUpper-logSize)), 2e-17)
			})
		})
	}
	return tabulated
}

// flatten readies the flat table for arrivals up to a horizon. A request with many
// tables gets coarser ones, or none.
func (p *part) flatten(horizon float64, tables int) {
	// One series in a thousand has an earlier arrival, which takes the slow way.
	const earliest = 0x1p-10
	finest := 1024
	if tables > 16 {
		finest = 128
	}
	if horizon > 0.25 && tables <= 256 {
		p.flat = sync.OnceValue(func() *vec.Table { return p.size.Flat(earliest, horizon, finest) })
	}
}

// places is the length of a group.
func (p *part) places() int { return len(p.Groups[0]) }

func (p *part) sizes(sizes, arrivals []float64) {
	if p.flat != nil {
		p.flat().Map(sizes, arrivals)
	} else {
		p.size.Map(sizes, arrivals)
	}
}

func (p *part) logSizes(logs, arrivals []float64) {
	p.logSize().Map(logs, arrivals)
	for k, logSize := range logs {
		logs[k] = min(logSize, p.logUpper)
	}
}

// work returns the numbers computed for so many jumps, all told, in a total or as atoms.
func (p *part) work(jumps float64, atoms bool) float64 {
	if p.Pools && !atoms {
		return jumps + float64(len(p.Groups)*(1+p.Uniforms()))
	}
	return jumps*float64(1+p.Uniforms()) + float64(len(p.Groups)-1)
}
