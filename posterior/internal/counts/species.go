package counts

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/variate"
)

// DrawSpecies draws the jumps of the atoms that showed the given rows. It sets log x in the
// rows of logs that Row.Species names, each of Dim numbers, where x is above 0.
func (r *Rates) DrawSpecies(random *variate.Generator, logs []float64) {
	m := r.model
	for row, makers := range m.makers[:m.Given] {
		var sizes sizeSampler
		last := -1
		for _, species := range m.Rows[row].Species {
			k := r.chooseMaker(row, random)
			c, s := m.components[makers[k].component], &r.states[makers[k].component]
			if k != last {
				sizes, last = s.sizes(makers[k].row), k
			}
			c.drawCoordinates(s.logRates, sizes.drawLogSize(random), m.Rows[row].Cells, random.Rand, logs[species*m.Dim:])
		}
	}
}

func (r *Rates) chooseMaker(row int, random *variate.Generator) (k int) {
	shares := r.sharesOf(row)
	if len(shares) == 1 {
		return 0
	}
	for rest := random.Uniform(); k < len(shares)-1; k++ {
		if rest -= shares[k]; rest < 0 {
			break
		}
	}
	return k
}

// drawCoordinates sets log x in the component's coordinates, given the size and the counts.
func (c *component) drawCoordinates(logRates []float64, logSize float64, cells []Cell, random *rand.Rand, logs []float64) {
	for place, i := range c.group {
		count := 0.0
		if len(cells) > 0 && cells[0].Coordinate == i {
			count, cells = cells[0].Count, cells[1:]
		}
		logs[i] = c.law.LogDraw(logRates[place], logSize, count, random)
	}
}

func (q *quadrature) sizes(row int) sizeSampler {
	q.integrate(row)
	return q
}

// drawLogSize chooses a piece, and draws from its interpolant by rejection.
func (q *quadrature) drawLogSize(random *variate.Generator) float64 {
	var s *piece
	rest := random.Float64() * q.total
	for k := 0; k < len(q.pieces) && rest >= 0; k++ {
		if next := &q.pieces[k]; next.scale > 0 {
			s, rest = next, rest-next.scale*(next.integral+next.beyond)
		}
	}
	if s == nil {
		return math.NaN()
	}
	return q.term.LogScale + q.term.LogSize(s.from+(s.to-s.from)*s.draw(random.Rand))
}

// draw returns a position on the piece's panel, from 0 to 1, or beyond it.
func (s *piece) draw(random *rand.Rand) float64 {
	if s.beyond > 0 && random.Float64()*(s.integral+s.beyond) < s.beyond {
		return s.drawBeyond(random)
	}
	const overshoot = 1.25 // a resolved integrand rises by less between two nodes
	for {
		t := random.Float64()
		if overshoot*random.Float64() < lobatto.interpolate(&s.values, t) {
			return t
		}
	}
}

func (s *piece) drawBeyond(random *rand.Rand) float64 {
	rise := s.logs[nodeCount-1] - s.logs[0]
	return lobatto.nodes[s.endNode] - random.ExpFloat64()/rise
}
