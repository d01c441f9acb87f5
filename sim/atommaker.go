package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/vec"
)

// A maker makes one worker's draws of an AtomSampler, in blocks that each start with a seed.
type maker interface {
	seed(source rand.Source)
	// draw sets the atoms, whose memory it may use again in the next call.
	draw(atoms *Atoms) error
}

func (s *AtomSampler) newMaker() maker {
	if sticks, ok := s.set.cut.(*sticksCut); ok {
		return s.newStickMaker(sticks)
	}
	return &atomMaker{
		AtomSampler: s, drawer: drawer{batch: s.batch}, ordered: make([]orderedJumps, len(s.set.parts)),
		logRest: make([]logSum, s.dim), rest: make([]float64, s.dim),
	}
}

// An atomMaker is the maker for the cuts that have windows. It draws a batch of each part's jumps in
// order, ranks them together, and sets their coordinates and locations. It then hands out the draws.
type atomMaker struct {
	*AtomSampler
	drawer  drawer
	ordered []orderedJumps // for each part
	merger  merger

	// The atoms of the batch, and how many of its draws and atoms are handed out.
	jumps, locations      []float64
	drawsDone, atomsDone  int
	logRest               []logSum
	rest, groups, scratch []float64
}

func (m *atomMaker) seed(source rand.Source) {
	m.drawer.seed(source)
	m.drawsDone = m.batch
}

func (m *atomMaker) draw(atoms *Atoms) error {
	if m.drawsDone == m.batch {
		m.drawBatch()
	}
	draw, from, to := m.drawsDone, m.atomsDone, 0
	for i := range m.ordered {
		to += m.ordered[i].starts[draw+1]
	}
	m.drawsDone, m.atomsDone = draw+1, to
	atoms.Jumps, atoms.Locations = m.jumps[from*m.dim:to*m.dim], m.locations[from:to]
	if m.withRemainder {
		m.findRest(draw)
		atoms.Remainder = m.rest
	}
	if !m.normalize {
		return nil
	}
	if m.logs.jumps {
		m.leaveLogs(atoms.Jumps)
	}
	return m.divideByTotals(atoms.Jumps)
}

func (m *atomMaker) drawBatch() {
	d, count := &m.drawer, 0
	d.drawFactors(m.set.series.Factor, 1)
	d.open(m.set)
	for i := range m.ordered {
		o := &m.ordered[i]
		d.order(i, o)
		o.sizes = resized(o.sizes, len(o.arrivals))
		if m.logs.sizes {
			d.sizes[i].manyLogSizes(o.sizes, o.arrivals)
			o.keepOrder(d.sizes[i].logUpper)
		} else {
			d.sizes[i].sizes(o.sizes, o.arrivals)
			o.keepOrder(math.Inf(1))
		}
		count += len(o.sizes)
	}
	if len(m.ordered) > 1 {
		m.merger.rank(m.ordered)
	}
	m.locate(count)
	m.spread(count)
	m.drawsDone, m.atomsDone = 0, 0
}

// locate sets the locations of the batch's atoms.
func (m *atomMaker) locate(count int) {
	m.locations = resized(m.locations, count)
	if m.base != nil {
		for k := range m.locations {
			m.locations[k] = m.base(m.drawer.source)
		}
		return
	}
	if m.locators == nil {
		m.drawer.random.Uniforms(m.locations)
		m.stretchOverSet(m.locations)
		return
	}
	for i, locator := range m.locators {
		o := &m.ordered[i]
		own := m.drawer.freshUniforms(len(o.sizes))
		locator.Map(own, o.arrivals, o.sizes)
		o.setColumn(m.locations, 1, 0, len(own), own, 1)
	}
}

// stretchOverSet turns uniform numbers into uniform locations.
func (s *AtomSampler) stretchOverSet(locations []float64) {
	if s.from != 0 || s.to != 1 {
		floats.Scale(s.to-s.from, locations)
		floats.AddConst(s.from, locations)
	}
}

// spread turns the sizes into the coordinates of the batch's atoms.
func (m *atomMaker) spread(count int) {
	parts := m.set.parts
	for i := 0; i < len(parts) && m.logs.sizes && !m.logs.jumps; i++ {
		vec.Exps(m.ordered[i].sizes, m.ordered[i].sizes)
	}
	if m.dim == 1 && len(parts) == 1 && parts[0].OnRay() && parts[0].Factors == nil {
		m.jumps = m.ordered[0].sizes
		return
	}
	m.jumps = resized(m.jumps, count*m.dim)
	whole := len(parts) == 1 && len(parts[0].Groups) == 1 && parts[0].Places() == m.dim && slices.IsSorted(parts[0].Groups[0])
	switch {
	case count == 0 || whole: // the jumps are the rows
	case m.logs.jumps:
		repeated(m.jumps, len(m.jumps), math.Inf(-1))
	default:
		clear(m.jumps)
	}
	for i := range parts {
		p, o := &parts[i], &m.ordered[i]
		for first, chunk := 0, chunkOf(p); first < len(o.sizes); first += chunk {
			end := min(first+chunk, len(o.sizes))
			arrivals, sizes := o.arrivals[first:end], o.sizes[first:end]
			switch {
			case whole:
				m.fill(p, arrivals, sizes, m.jumps[first*m.dim:end*m.dim])
			case p.OnRay() && p.Places() == 1 && p.Factors == nil:
				m.setCoordinates(p, o, first, end, sizes)
			default:
				m.scratch = resized(m.scratch, len(sizes)*p.Places())
				m.fill(p, arrivals, sizes, m.scratch)
				m.setCoordinates(p, o, first, end, m.scratch)
			}
		}
	}
}

// fill sets values to the places of a chunk of a part's jumps, jump after jump. It may change the sizes.
func (m *atomMaker) fill(p *series.Part, arrivals, sizes, values []float64) {
	d, places, each := &m.drawer, p.Places(), p.Uniforms()
	uniforms := d.freshUniforms(len(sizes) * each)
	if m.logs.jumps {
		p.FillLogs(arrivals, sizes, uniforms, d.source, values)
		return
	}
	if !p.OnRay() {
		p.FillScores(arrivals, sizes, uniforms, d.source, values)
	} else {
		repeated(values, len(values), 1)
	}
	for place := range places {
		factor := p.Factor(place)
		for k, size := range sizes {
			values[k*places+place] *= factor * size
		}
	}
}

// setCoordinates gives each of a chunk of jumps to one of its part's groups.
func (m *atomMaker) setCoordinates(p *series.Part, o *orderedJumps, first, end int, values []float64) {
	jumps, dim, places := m.jumps, m.dim, p.Places()
	if len(p.Groups) == 1 {
		for place, c := range p.Groups[0] {
			o.setColumn(jumps[c:], dim, first, end, values[place:], places)
		}
		return
	}
	m.groups = resized(m.groups, end-first)
	m.drawer.random.Uniforms(m.groups)
	for k, u := range m.groups {
		row := jumps[o.rank(first+k)*dim:]
		for place, c := range p.Groups[int(u*float64(len(p.Groups)))] {
			row[c] = values[k*places+place]
		}
	}
}

// findRest sets the mean of what a draw leaves out, in logarithms if the jumps are.
func (m *atomMaker) findRest(draw int) {
	clear(m.logRest)
	for i := range m.ordered {
		m.drawer.addLogMeans(i, draw, m.logRest)
	}
	for c, rest := range m.logRest {
		if m.logs.jumps {
			m.rest[c] = rest.log()
		} else {
			m.rest[c] = rest.scaled * math.Exp(rest.largest)
		}
	}
}

// leaveLogs turns a draw's logarithms into values, of which each coordinate's largest is 1.
func (m *atomMaker) leaveLogs(jumps []float64) {
	dim := m.dim
	for c := range dim {
		largest := -math.MaxFloat64
		if m.withRemainder {
			largest = max(largest, m.rest[c])
		}
		for k := c; k < len(jumps); k += dim {
			if jumps[k] > largest {
				largest = jumps[k]
			}
		}
		for k := c; k < len(jumps); k += dim {
			jumps[k] -= largest
		}
		if m.withRemainder {
			m.rest[c] = math.Exp(m.rest[c] - largest)
		}
	}
	vec.Exps(jumps, jumps)
}

// divideByTotals makes each coordinate's jumps and remainder sum to 1.
func (m *atomMaker) divideByTotals(jumps []float64) error {
	const few = 16 // more jumps repay a product in place of a quotient
	dim := m.dim
	for c, total := range m.rest {
		if dim == 1 {
			total += sumOf(jumps)
		} else {
			total += sumOfColumn(jumps, c, dim)
		}
		if !(total > 0) {
			return errNoJumps(c)
		}
		m.rest[c] /= total
		switch inverse := 1 / total; {
		case len(jumps) <= few*dim:
			for k := c; k < len(jumps); k += dim {
				jumps[k] /= total
			}
		case dim == 1:
			floats.Scale(inverse, jumps)
		default:
			for k := c; k < len(jumps); k += dim {
				jumps[k] *= inverse
			}
		}
	}
	return nil
}

// sumOfColumn keeps two sums, so that neither waits for the other.
func sumOfColumn(rows []float64, column, width int) float64 {
	even, odd, k := 0.0, 0.0, column
	for ; k+width < len(rows); k += 2 * width {
		even, odd = even+rows[k], odd+rows[k+width]
	}
	if k < len(rows) {
		even += rows[k]
	}
	return even + odd
}
