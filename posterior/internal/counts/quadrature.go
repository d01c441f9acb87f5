package counts

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/vec"
)

// A quadraturePlan is what the quadratures of a component share. A slot is a place with one of its counts.
type quadraturePlan struct {
	*component
	tolerance  float64
	negligible float64 // the logarithm of a panel's share that may be left out
	centre     float64
	features   []float64
	moments    []kernel.TiltedMoments // by place
	firstSlots []int                  // by place, where the count is 0; and then the number of slots
	slots      int
	rowSlots   [][]placeAndSlot
}

type placeAndSlot struct{ place, slot int }

func prepareQuadrature(c *component, all []Row, tolerance float64) {
	plan := &quadraturePlan{
		component: c, tolerance: tolerance, negligible: math.Log(tolerance) - 8,
		centre: c.term.Centre(), features: shapeMarks(c.term.Shape),
	}
	counts := slices.Repeat([][]float64{{0}}, len(c.group))
	cells := 0
	for _, row := range c.rows {
		for _, cell := range all[row].Cells {
			place := c.place(cell.Coordinate)
			counts[place] = append(counts[place], cell.Count)
			cells++
		}
	}
	for place := range counts {
		slices.Sort(counts[place])
		counts[place] = slices.Compact(counts[place])
		plan.moments = append(plan.moments, c.law.Moments(counts[place]))
		plan.firstSlots = append(plan.firstSlots, plan.slots)
		plan.slots += len(counts[place])
	}
	plan.firstSlots = append(plan.firstSlots, plan.slots)
	for _, row := range c.rows {
		var slots []placeAndSlot
		for _, cell := range all[row].Cells {
			place := c.place(cell.Coordinate)
			k, _ := slices.BinarySearch(counts[place], cell.Count)
			slots = append(slots, placeAndSlot{place, plan.firstSlots[place] + k})
		}
		plan.rowSlots = append(plan.rowSlots, slots)
	}
	const usualPanels, perPlace, perSlot, perRow, perCell = 15, 500, 20, 100, 6
	c.work = usualPanels * float64(perPlace*len(c.group)+perSlot*plan.slots+perRow*len(c.rows)+perCell*cells)
	if law, ok := c.law.(kernel.TiltedNumerically); ok {
		c.work += usualPanels * law.Work() * float64(plan.slots)
	}
	c.newIntegrator = func() integrator {
		return &quadrature{panels: panels{quadraturePlan: plan, kept: map[[2]float64]*panel{}}}
	}
}

// quadrature integrates over the size adaptively, for one row at a time. It holds the integrand
// in logarithms, where even a peak between two nodes shows as the largest value.
type quadrature struct {
	panels
	row    int // or anyCount
	pieces []piece
	// logUnit is the largest logarithm of the integrand, and total the integral in that unit.
	logUnit, total float64
}

// anyCount is the row of the Laplace exponent: the atoms that show some count.
const anyCount = -1

// A piece is a row's integrand on one panel.
type piece struct {
	*panel
	logs kernel.Nodes
	top  float64
	// values is the integrand over its top, once a piece is summed. integral and absErr are in that unit.
	values           kernel.Nodes
	summed           bool
	integral, absErr float64
	// beyond is the integral of a power law past the node at one end of the last panel of a tail.
	beyond  float64
	endNode int
	scale   float64 // from its unit to the row's, or 0 if it is negligible
}

func (q *quadrature) set(logRates []float64, withMeans bool) float64 {
	q.reset(logRates, withMeans)
	return math.Exp(q.logLaplaceExponent())
}

func (q *quadrature) logLaplaceExponent() float64 { return q.integrate(anyCount) }

func (q *quadrature) logIntegral(row int, means []float64) float64 {
	logIntegral := q.integrate(row)
	if means != nil {
		q.average(means)
	}
	return logIntegral
}

// integrate returns the logarithm of a row's integral, or NaN if the panels cannot resolve it.
func (q *quadrature) integrate(row int) float64 {
	const mostRounds = 60
	const room = 100 // for a place's factor
	if row == anyCount && slices.Max(q.logRates) < LogNoRate+room {
		return math.Inf(-1) // the chance of a count underflows at sizes that matter
	}
	q.row, q.pieces, q.logUnit = row, q.pieces[:0], math.Inf(-1)
	for _, p := range q.middle {
		q.addPiece(p)
	}
	if !q.addTail(0) || !q.addTail(1) || q.failed {
		return math.NaN()
	}
	if math.IsInf(q.logUnit, -1) {
		return q.logUnit
	}
	mostPieces := 400 + 8*len(q.pieces)
	for round := 0; round < mostRounds && !q.failed && len(q.pieces) < mostPieces; round++ {
		q.sum()
		if !q.refine() && !q.failed {
			return q.logUnit + math.Log(q.total)
		}
	}
	return math.NaN()
}

func (q *quadrature) addPiece(p *panel) *piece {
	q.pieces = slices.Grow(q.pieces, 1)[:len(q.pieces)+1]
	added := &q.pieces[len(q.pieces)-1]
	q.evaluate(added, p)
	return added
}

func (q *quadrature) evaluate(s *piece, p *panel) {
	s.panel, s.summed, s.beyond, s.logs = p, false, 0, p.logDensity
	if q.row == anyCount {
		chances := s.values[:]
		vec.Expm1s(chances, p.logEmpty[:])
		for node, chance := range chances {
			chances[node] = -chance
		}
		vec.Logs(chances, chances)
		add(&s.logs, &s.values)
	} else {
		add(&s.logs, &p.logEmpty)
		addSlots(&s.logs, p.logs, q.rowSlots[q.row])
	}
	top := math.Inf(-1)
	for _, value := range &s.logs {
		if value > top {
			top = value
		}
	}
	s.top = top
	if top > q.logUnit {
		q.logUnit = top
	}
}

// addTail goes outwards until the integrand has vanished, or is a power law.
func (q *quadrature) addTail(side int) (ended bool) {
	const mostPanels, straight = 60, 1e-10
	inner, outer := (nodeCount-1)*(1-side), (nodeCount-1)*side
	for k := range mostPanels {
		s := q.addPiece(q.tail(side, k))
		end, fall := s.logs[outer], s.logs[inner]-s.logs[outer]
		if !(end > math.Inf(-1)) {
			return true
		}
		if !(fall > 0) {
			continue
		}
		// What lies beyond, if the integrand goes on as it does on the last half of the panel.
		middle := nodeCount / 2
		lastFall := (s.logs[middle] - end) / math.Abs(lobatto.nodes[middle]-lobatto.nodes[outer])
		if lastFall > 0 && end+s.logWidth-math.Log(min(fall, lastFall)) < q.logUnit+q.negligible {
			return true
		}
		if math.Abs(lastFall-fall) < straight*fall {
			s.beyond, s.endNode = math.Exp(end-s.top)*(s.to-s.from)/fall, outer
			return true
		}
	}
	return false
}

// sum adds up the pieces that matter.
func (q *quadrature) sum() {
	// The halves of a panel can have lower nodes than it had, beside a narrow peak.
	q.total, q.logUnit = 0, math.Inf(-1)
	for k := range q.pieces {
		q.logUnit = max(q.logUnit, q.pieces[k].top)
	}
	for k := range q.pieces {
		s := &q.pieces[k]
		s.scale = 0
		if s.top+s.logWidth < q.logUnit+q.negligible && s.beyond == 0 && s.top < q.logUnit {
			continue
		}
		if !s.summed {
			s.sum()
		}
		s.scale = math.Exp(s.top - q.logUnit)
		q.total += s.scale * (s.integral + s.beyond)
	}
}

func (s *piece) sum() {
	for node, value := range &s.logs {
		s.values[node] = value - s.top
	}
	vec.Exps(s.values[:], s.values[:])
	const vanished = 1e-20 // so that an infinite mean counts for nothing where there is no mass
	for node, value := range &s.values {
		if !(value > vanished) {
			s.values[node] = 0
		}
	}
	width := s.to - s.from
	s.summed, s.integral = true, width*dot(&s.values, &lobatto.weights)
	// The rule is exact to twice the interpolant's degree, so its error is about the square of the interpolant's.
	const caution = 10
	unresolved := width * (math.Abs(dot(&s.values, &lobatto.last)) + math.Abs(dot(&s.values, &lobatto.beforeLast)))
	s.absErr = unresolved * min(1, caution*unresolved/s.integral)
}

// refine halves the pieces whose error is too large, and reports whether there were any.
func (q *quadrature) refine() (halved bool) {
	for k := range len(q.pieces) {
		s := &q.pieces[k]
		if s.scale == 0 || s.scale*s.absErr <= q.tolerance*q.total/4 {
			continue
		}
		halved = true
		halves, top, beyond := q.halvesOf(s.panel), s.top, s.beyond
		outer := s.endNode / (nodeCount - 1) // this half keeps what lies beyond
		q.evaluate(s, halves[outer])
		if beyond > 0 {
			s.beyond = beyond * math.Exp(top-s.top)
		}
		q.addPiece(halves[1-outer])
	}
	return halved
}

// average sets the mean of each place's x, for the row that was last integrated.
func (q *quadrature) average(means []float64) {
	clear(means)
	for k := range q.pieces {
		s := &q.pieces[k]
		if s.scale == 0 {
			continue
		}
		var weights kernel.Nodes
		scale := s.scale / q.total
		for node, value := range &s.values {
			weights[node] = scale * (s.to - s.from) * value * lobatto.weights[node]
		}
		weights[s.endNode] += scale * s.beyond
		counted := q.rowSlots[q.row]
		for place := range means {
			slot := q.firstSlots[place]
			if !q.pooled && len(counted) > 0 && counted[0].place == place {
				slot, counted = counted[0].slot, counted[1:]
			}
			means[place] += weightedMean(&weights, &s.means[slot])
		}
	}
}

// weightedMean allows for an infinite value at a node of weight 0.
func weightedMean(weights, values *kernel.Nodes) float64 {
	sum := dot(weights, values)
	if math.IsNaN(sum) {
		sum = 0
		for node, weight := range weights {
			if weight > 0 {
				sum += weight * values[node]
			}
		}
	}
	return sum
}
