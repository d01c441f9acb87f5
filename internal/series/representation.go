package series

import (
	"fmt"
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Representation is a model's series representation: all its parts' Poisson series, with the
// remainder of a truncation dropped or replaced by its mean. It is safe for concurrent use.
type Representation struct {
	Parts []Part
	// Sizes is the measure of the sizes of all the series' jumps together.
	Sizes crv.Measure

	model   crv.Model
	logEnds []float64 // the upper ends of the supports, where sizes may tie
	drop    bool
	classes []*class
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
func New(m crv.Model, drop bool) *Representation {
	s := &Representation{Parts: Parts(m), model: m, drop: drop}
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
	s.logEnds = slice.Map(s.Sizes.Kinks(), math.Log)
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

// SpreadOf is what a tolerance is relative to: the standard deviation of a
// coordinate or, if that is infinite, the size that one jump exceeds on average.
func (s *Representation) SpreadOf(coordinate int) float64 {
	return spread(s.model.MarginalOf(coordinate))
}

// Spread is SpreadOf for the average of the coordinates' measures.
func (s *Representation) Spread() float64 { return spread(s.model.Marginal()) }

func spread(m crv.Measure) float64 {
	if variance := m.Moment(2); !math.IsInf(variance, 1) {
		return math.Sqrt(variance)
	}
	return m.InverseTail(min(1, m.Activity()/2))
}

// Relative turns a mean squared error into a root mean square for the average
// coordinate, as a share of Spread.
func (s *Representation) Relative(meanSquaredError float64) float64 {
	return math.Sqrt(meanSquaredError/float64(s.model.Dim())) / s.Spread()
}
