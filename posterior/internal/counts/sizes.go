package counts

import (
	"math"

	"github.com/crvsim/crvsim/internal/variate"
)

// mostTables bounds the sizeTables that a component keeps, of about 8 kB each.
const mostTables = 20_000

// tablePoints returns the number of points on a segment at which sizes are tabulated, or 0 if that
// would be too many. The variance of size·w is about its mean, which sets how fast its law changes with log w.
func tablePoints(width, largestMean float64) int {
	const deviations = 0.7 // between two points
	steps := math.Ceil(width * max(1, math.Sqrt(largestMean)/deviations))
	if !(steps*bandRows <= mostTables) {
		return 0
	}
	return int(steps) + 1
}

// A bracket draws sizes at w from the tables at some w₀ ≤ w ≤ w₁. If w = (1 − p)·w₀ + p·w₁, then
// the density is in proportion to f₀^(1−p)·f₁^p, which the mixture (1 − p)·f₀ + p·f₁ bounds.
type bracket struct {
	below, above []sizeTable
	p            float64
	gap          float64 // (w₁ − w₀)/w
}

// tabulate sets the bracket, and reports whether there is one.
func (b *bandState) tabulate() bool {
	s := b.segment
	if s == nil || len(s.tables) == 0 {
		return false
	}
	step := s.Width() / float64(len(s.tables)-1)
	k := min(int((b.logW-s.From)/step), len(s.tables)-2)
	from := s.From + float64(k)*step
	rise, gap := math.Expm1(b.logW-from), math.Expm1(step)
	b.bracket = bracket{b.tablesAt(k, step), b.tablesAt(k+1, step), rise / gap, gap / (1 + rise)}
	return true
}

// tablesAt returns the tables at one of the segment's points. They are the same whether or not they were kept.
func (b *bandState) tablesAt(point int, step float64) []sizeTable {
	if kept := b.segment.tables[point].Load(); kept != nil {
		return *kept
	}
	q, tables := b.quadratureOn(nil, b.segment.Interval), make([]sizeTable, len(b.rows))
	q.moveTo(b.segment.From + float64(point)*step)
	for row := range tables {
		tables[row].logNorm = q.integrate(row)
		tables[row].cover(q)
	}
	if b.tabulated.Add(int64(len(tables))) <= mostTables {
		b.segment.tables[point].Store(&tables)
	}
	return tables
}

// draw returns the logarithm of a row's size, and size·w. It returns NaN if a quadrature failed.
func (b *bandState) draw(row int, random *variate.Generator) (logSize, scaled float64) {
	if b.bracket.below == nil && !b.tabulate() {
		logSize = b.direct().sizes(row).drawLogSize(random)
		return logSize, math.Exp(logSize + b.logW)
	}
	p := b.bracket.p
	below, above := &b.bracket.below[row], &b.bracket.above[row]
	for logNorms := below.logNorm - above.logNorm; math.Abs(logNorms) < math.Inf(1); {
		table := below
		if random.Uniform() < p {
			table = above
		}
		logSize = b.term.LogScale + b.term.LogSize(table.draw(random))
		scaled = math.Exp(logSize + b.logW)
		logRatio, u := logNorms-b.bracket.gap*scaled, random.Uniform() // of f₁ to f₀
		// The squeeze is Hoeffding's lemma.
		if 8*u > logRatio*logRatio || (1-u)*(1-p+p*math.Exp(logRatio)) < math.Exp(p*logRatio) {
			return logSize, scaled
		}
	}
	return math.NaN(), math.NaN()
}

// A sizeTable draws from the interpolant of a quadrature, by rejection from a step function.
type sizeTable struct {
	logNorm float64 // of the integral
	choice  *variate.Discrete
	steps   []step
}

// A step bounds a piece's values on an interval of its panel. One of width 0 stands for what lies beyond the panel.
type step struct {
	piece                      *piece
	from, width, lower, height float64
}

// cover tabulates the row that was last integrated, with a step between each two nodes.
func (t *sizeTable) cover(q *quadrature) {
	const margin = 2 // over the distance from the chord at the middle, which is a parabola's largest
	var weights []float64
	for _, s := range q.pieces {
		if !(s.scale > 0) {
			continue
		}
		s.panel = &panel{from: s.from, to: s.to} // the quadrature will reuse its own
		for node := range nodeCount - 1 {
			from, to := lobatto.nodes[node], lobatto.nodes[node+1]
			left, right := s.values[node], s.values[node+1]
			bulge := margin * math.Abs(lobatto.interpolate(&s.values, (from+to)/2)-(left+right)/2)
			height := max(left, right) + bulge
			t.steps = append(t.steps, step{&s, from, to - from, min(left, right) - bulge, height})
			weights = append(weights, s.scale*(s.to-s.from)*(to-from)*height)
		}
		if s.beyond > 0 {
			t.steps, weights = append(t.steps, step{piece: &s}), append(weights, s.scale*s.beyond)
		}
	}
	if math.Abs(t.logNorm) < math.Inf(1) {
		t.choice = variate.NewDiscrete(0, weights)
	}
}

// draw returns a point in the shape's coordinate.
func (t *sizeTable) draw(random *variate.Generator) float64 {
	for {
		at := &t.steps[t.choice.Quantile(random.Uniform())]
		s := at.piece
		if at.width == 0 {
			return s.from + (s.to-s.from)*s.drawBeyond(random.Rand)
		}
		position, height := at.from+at.width*random.Uniform(), at.height*random.Uniform()
		if height < at.lower || height < lobatto.interpolate(&s.values, position) {
			return s.from + (s.to-s.from)*position
		}
	}
}
