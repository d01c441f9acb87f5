package series

import (
	"fmt"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
)

// Classes returns the sets of coordinates that can be permuted without changing any of the
// models, which have one dimension. See vector.Classes.
func Classes(models ...crv.Model) [][]int { return vector.Classes(slice.Map(models, vector.Of)...) }

// A class holds the coordinates that the same parts move, with factors in the same
// proportions. They differ only in scale, so a truncation gives them one relative error.
type class struct {
	first int    // one of the coordinates
	moves []move // what the parts do to it
	// The squares of the coordinates' scales against the first: their sum, and the largest.
	squares, largest float64
	spread           func() float64 // of the first
}

// A move says that a part adds its jumps, times a factor, to a coordinate.
type move struct {
	part   int
	factor float64
}

// findClasses leaves out the coordinates that have no jumps.
func (s *Representation) findClasses() (classes []*class) {
	byKey := map[string]*class{}
	for i, moves := range s.moves() {
		if len(moves) == 0 {
			continue
		}
		var key []byte
		for _, m := range moves {
			key = fmt.Append(key, m.part, m.factor/moves[0].factor, ";")
		}
		c := byKey[string(key)]
		if c == nil {
			c = &class{first: i, moves: moves, spread: sync.OnceValue(func() float64 { return s.SpreadOf(i) })}
			byKey[string(key)] = c
			classes = append(classes, c)
		}
		scale := moves[0].factor / c.moves[0].factor
		c.squares += scale * scale
		c.largest = max(c.largest, scale*scale)
	}
	return classes
}

// moves returns those of each coordinate.
func (s *Representation) moves() [][]move {
	moves := make([][]move, s.model.Dim())
	for p := range s.Parts {
		part := &s.Parts[p]
		for _, group := range part.Groups {
			for place, i := range group {
				moves[i] = append(moves[i], move{p, part.Factor(place)})
			}
		}
	}
	return moves
}
