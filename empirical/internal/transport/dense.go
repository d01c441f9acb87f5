package transport

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/radix"
	"github.com/crvsim/crvsim/internal/vec"
)

// small reports whether a problem is best solved on all its pairs, with no coarse
// level. In few dimensions a coarse level is a good guide, and pays sooner.
func small(n, m, dim int) bool {
	if dim < 5 {
		return max(n, m) <= 80
	}
	return max(n, m) <= 256 && n*m <= 2500*dim
}

// solveSmall finds a plan in plain floats. The simplex then checks it, and mends what
// their rounding left.
func (l *level) solveSmall() error {
	// Many sources and few sinks make the shortest searches.
	from, to := &l.a, &l.b
	if from.len() < to.len() {
		from, to = to, from
	}
	f := newForest(l.tabulate(from.measure, to.measure), from.measure, to.measure)
	if byMean, byLeast := f.openings(from.len()); f.try(byLeast) > f.try(byMean) {
		f.try(byLeast)
	}
	// The heaviest go first, so that fewer are turned out later.
	weights := make([]float64, from.len())
	for i := range weights {
		weights[i] = -from.mass(i).float()
	}
	_, order := radix.Ranked(weights)
	for _, i := range order {
		f.send(i)
	}
	if l.moves = f.plan(); from == &l.b {
		flipped(l.moves)
	}
	for i, u := range f.u {
		from.potentials[i].Hi = u
	}
	for j := range to.potentials {
		label, lane := f.sink(f.sources + int32(j))
		to.potentials[j].Hi = -label.Price[lane]
	}
	return l.simplex()
}

// A table holds the cost of each pair. A row ends with copies of its last cost.
type table struct {
	width int // of a row
	packs []vec.Pack
}

func (t table) row(source int32) []vec.Pack { return t.packs[int(source)*t.width:][:t.width] }

func (s *solver) tabulate(a, b *measure) table {
	t := table{width: blockCount(b.len(), packShift)}
	t.packs = make([]vec.Pack, a.len()*t.width)
	q := s.query(0, a.dim)
	for k := range t.width {
		b.pack(q.X, k)
		for tile := range blockCount(a.len(), tileShift) {
			from, to := block(a.len(), tileShift, tile)
			s.metric.costs(q.costs[:to-from], q.X, a.points[from*a.dim:])
			for i := from; i < to; i++ {
				t.packs[i*t.width+k] = q.costs[i-from]
			}
		}
	}
	return t
}

// openings returns two ways to price the sinks so that each is as attractive as any
// other: on average over the sources, or to the source that likes it best, which suits
// points of many scales.
func (t table) openings(n int) (byMean, byLeast []vec.Pack) {
	byMean, byLeast = make([]vec.Pack, t.width), slices.Clone(t.row(0))
	for i := range int32(n) {
		row := t.row(i)
		for k := range row {
			sums, least := &byMean[k], &byLeast[k]
			for lane, cost := range &row[k] {
				if sums[lane] += cost; cost < least[lane] {
					least[lane] = cost
				}
			}
		}
	}
	for k := range t.width {
		floats.Scale(-1/float64(n), byMean[k][:])
		floats.Scale(-1, byLeast[k][:])
	}
	return byMean, byLeast
}

// try sets the prices, and counts the sinks that are then some source's first choice.
func (f *forest) try(prices []vec.Pack) (chosen int) {
	for k := range f.sinks {
		f.sinks[k].Price = prices[k]
	}
	seen := make([]bool, len(f.left))
	for i := range f.sources {
		f.forget()
		first := f.sinkAt(vec.Relax(f.sinks, f.row(i), 0, int(i)))
		chosen, seen[first] = chosen+oneIf(!seen[first]), true
	}
	return chosen
}
