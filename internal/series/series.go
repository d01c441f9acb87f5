package series

import (
	"fmt"
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv"
)

// Series describes a model's series, with the remainder dropped or its mean
// added. It is safe for concurrent use.
type Series struct {
	Parts []Part
	// Sizes is the measure of the sizes of all the series' jumps together.
	Sizes crv.Measure

	model    crv.Model
	logUpper float64 // of the largest size
	drop     bool
	classes  []*class
}

// A class holds the coordinates that the same parts move, with factors in the
// same proportions. They have one relative error.
type class struct {
	first int    // one of the coordinates
	moves []move // what the parts do to it
	// The squares of the coordinates' scales against the first: their sum, and the largest.
	squares, largest float64
	spread           func() float64 // of the first
}

type move struct {
	part   int
	factor float64
}

// New returns the series of a model.
func New(m crv.Model, drop bool) *Series {
	s := &Series{Parts: Parts(m), model: m, drop: drop}
	moves, all := make([][]move, m.Dim()), make([]crv.Measure, len(s.Parts))
	for p, part := range s.Parts {
		all[p] = part.Size.Times(float64(len(part.Groups)))
		for _, group := range part.Groups {
			for place, i := range group {
				moves[i] = append(moves[i], move{p, part.Factor(place)})
			}
		}
	}
	s.Sizes = crv.Measure{}.Plus(all...)
	s.logUpper = s.Sizes.LogInverseTail(0)
	byKey := map[string]*class{}
	for i, own := range moves {
		if len(own) == 0 {
			continue // on this set the coordinate has no jumps
		}
		var key []byte
		for _, m := range own {
			key = fmt.Append(key, m.part, m.factor/own[0].factor, ";")
		}
		c := byKey[string(key)]
		if c == nil {
			c = &class{first: i, moves: own, spread: sync.OnceValue(func() float64 { return s.SpreadOf(i) })}
			byKey[string(key)], s.classes = c, append(s.classes, c)
		}
		scale := own[0].factor / c.moves[0].factor
		c.squares, c.largest = c.squares+scale*scale, max(c.largest, scale*scale)
	}
	return s
}

// Horizon returns how many jumps one of a part's series is expected to have made
// when all the series together stop at an arrival time.
func (s *Series) Horizon(part int, arrival float64) float64 {
	p := &s.Parts[part]
	if p.Share > 0 {
		// Exact, also where sizes round to the end of a bounded support.
		return p.Share * min(arrival, s.Sizes.Activity())
	}
	return p.Size.TailAtLog(s.Sizes.LogInverseTail(arrival))
}

// Arrival is the inverse of Horizon, before the part's last jump.
func (s *Series) Arrival(part int, horizon float64) float64 {
	p := &s.Parts[part]
	if p.Share > 0 {
		return horizon / p.Share
	}
	return s.Sizes.TailAtLog(p.Size.LogInverseTail(horizon))
}

// SpreadOf is what a tolerance is relative to: the standard deviation of a
// coordinate or, if that is infinite, the size that one jump exceeds on average.
func (s *Series) SpreadOf(coordinate int) float64 { return spread(s.model.MarginalOf(coordinate)) }

// Spread is SpreadOf for the average of the coordinates' measures.
func (s *Series) Spread() float64 { return spread(s.model.Marginal()) }

func spread(m crv.Measure) float64 {
	if variance := m.Moment(2); !math.IsInf(variance, 1) {
		return math.Sqrt(variance)
	}
	return m.InverseTail(min(1, m.Activity()/2))
}

// Relative turns a mean squared error into a root mean square for the average
// coordinate, as a share of Spread.
func (s *Series) Relative(meanSquaredError float64) float64 {
	return math.Sqrt(meanSquaredError/float64(s.model.Dim())) / s.Spread()
}
