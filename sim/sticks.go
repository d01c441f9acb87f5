package sim

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/vec"
)

// sticksCut is stick-breaking: the first n jumps of all the series together, in size-biased order.
// Those lie in no window of the series, so a stickMaker draws them, and only as atoms.
type sticksCut struct {
	commonStop
	n    int
	last bool // the last stick takes the rest
	rest *series.Rest
}

func newSticksCut(s *series.Representation, r request) *sticksCut {
	return &sticksCut{commonStop: commonStop{series: s, drop: r.Drop}, n: r.Sticks, last: r.Last, rest: s.NewRest()}
}

// expectedJumps takes the series' shares among the largest jumps, which is near enough for the work.
func (c *sticksCut) expectedJumps(part int) float64 {
	return c.series.ExpectedJumps(part, float64(c.n))
}

func (c *sticksCut) error() series.Error {
	e, _ := series.Sticks(c.n).Error(c.series) // a sampler does not need the quadrature's six digits
	return e
}

func (c *sticksCut) shareLeftOut() float64 { return c.series.ShareAfterSticks(float64(c.n)) }

func (c *sticksCut) prepare(_, _ int) []sizeLookup { return nil }

func (c *sticksCut) draw(*drawer) { panic("sim: sticks are drawn as atoms only") }

// A stickMaker makes one worker's draws of an AtomSampler whose cut is a sticksCut.
type stickMaker struct {
	*AtomSampler
	cut     *sticksCut
	breaker *series.Breaker
	// logs holds, coordinate after coordinate, the logarithms of the sticks and then of the rest.
	logs    []float64
	logRest []float64
}

func (s *AtomSampler) newStickMaker(c *sticksCut) *stickMaker {
	return &stickMaker{AtomSampler: s, cut: c, breaker: c.series.NewBreaker(c.n), logRest: make([]float64, s.dim)}
}

func (m *stickMaker) seed(source rand.Source) { m.breaker.Seed(source) }

func (m *stickMaker) draw(atoms *Atoms) error {
	m.breaker.Draw()
	if err := m.findRest(); err != nil {
		return err
	}
	count := len(m.breaker.LogSizes)
	m.spread(count)
	atoms.Jumps, atoms.Locations = resized(atoms.Jumps, count*m.dim), resized(atoms.Locations, count)
	if m.withRemainder {
		atoms.Remainder = resized(atoms.Remainder, m.dim)
	}
	for c := range m.dim {
		values := m.logs[c*(count+1):][:count+1]
		values[count] = m.logRest[c]
		if m.cut.last && count > 0 {
			values[count-1], values[count] = special.LogAdd(values[count-1], values[count]), math.Inf(-1)
		}
		if !m.leaveLogs(values) {
			return errNoJumps(c)
		}
		setColumn(atoms.Jumps, c, m.dim, values[:count])
		if m.withRemainder {
			atoms.Remainder[c] = values[count]
		}
	}
	m.locate(atoms.Locations)
	return nil
}

// findRest sets what stands in for the other jumps. Weights need their sum even if it is dropped.
func (m *stickMaker) findRest() error {
	switch {
	case m.withRemainder:
		m.cut.rest.Mean(m.breaker, m.logRest)
	case m.normalize || m.cut.last:
		return m.cut.rest.Draw(m.breaker, m.logRest)
	}
	return nil
}

// spread turns the sizes into the logarithms of the coordinates.
func (m *stickMaker) spread(count int) {
	b, parts := m.breaker, m.cut.series.Parts
	if m.dim == 1 && len(parts) == 1 && parts[0].OnRay() && parts[0].Factors == nil {
		m.logs = append(append(m.logs[:0], b.LogSizes...), 0)
		return
	}
	m.logs = repeated(m.logs, m.dim*(count+1), math.Inf(-1))
	for k, origin := range b.Origins {
		p := &parts[origin.Part]
		for place, logJump := range b.LogJump(p, origin.Arrival, b.LogSizes[k]) {
			m.logs[p.Groups[origin.Group][place]*(count+1)+k] = logJump
		}
	}
}

// leaveLogs turns a coordinate's logarithms into values or weights. It reports false if there is nothing to normalize.
func (m *stickMaker) leaveLogs(values []float64) bool {
	if !m.normalize {
		vec.Exps(values, values)
		return true
	}
	largest := math.Inf(-1)
	for _, value := range values {
		if value > largest {
			largest = value
		}
	}
	floats.AddConst(-largest, values)
	vec.Exps(values, values)
	floats.Scale(1/sumOf(values), values)
	return largest > math.Inf(-1)
}

// setColumn sets one column of some rows.
func setColumn(rows []float64, column, width int, values []float64) {
	if width == 1 {
		copy(rows, values)
		return
	}
	for k, value := range values {
		rows[k*width+column] = value
	}
}

func (m *stickMaker) locate(locations []float64) {
	b := m.breaker
	if m.base != nil {
		for k := range locations {
			locations[k] = m.base(b.Random.Rand)
		}
		return
	}
	b.Uniforms(locations)
	if m.locators == nil {
		m.stretchOverSet(locations)
		return
	}
	for k, origin := range b.Origins {
		locations[k] = m.cut.series.Parts[origin.Part].Locate(b.LogSizes[k], locations[k])
	}
}
