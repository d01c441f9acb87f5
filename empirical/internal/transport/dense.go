package transport

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// solveSmall runs the simplex on a table of all costs, in plain floats. The usual rounds then
// check the plan, and mend what rounding left.
func (l *level) solveSmall() error {
	// The larger side has the rows, since a row offers one arc at a time.
	rows, columns := &l.a, &l.b
	if rows.len() < columns.len() {
		rows, columns = columns, rows
	}
	rows.unindexed, columns.unindexed = true, true
	costs := l.tabulate(rows, columns)
	l.moves = costs.greedyPlan()
	if rows == &l.b {
		flipped(l.moves)
	}
	t := l.open()
	l.descendTable(t, costs)
	return l.rounds(t)
}

// small reports whether a problem is best solved on all its pairs, with no coarse
// level. In few dimensions a coarse level is a good guide, and pays sooner; so it does
// where the Hungarian method can use it.
func small(n, m, dim int, assignment bool) bool {
	return max(n, m) <= vec.MaxChoices>>oneIf(assignment) && n*m <= 4000*dim*dim
}

// descendTable pivots until no row of the table has a violated arc. It takes the best arc of
// each row in turn until it has a few, and pivots on those, the most violated first.
func (l *level) descendTable(t *basis, costs table) {
	const batch = 16
	n, rowNode, columnNode, sign := costs.rows.len(), int32(0), t.sources, 1.0
	if costs.rows == &l.b {
		rowNode, columnNode, sign = t.sources, 0, -1
	}
	d, prices, pool := l.newDescent(t, 1), costs.zeroPrices(), make([]arc, 0, batch)
	for i, quiet := 0, 0; quiet < n && d.budget > 0; {
		for j, v := range costs.columns.potentials {
			*at(prices, j) = sign*t.shift(columnNode+int32(j)) - v.Hi
		}
		for pool = pool[:0]; len(pool) < batch && quiet < n; quiet++ {
			u, node := costs.rows.potentials[i], rowNode+int32(i)
			j, slack := vec.Cheapest(costs.row(i), prices, -u.Hi-sign*t.shift(node))
			if slack < -d.tolerance {
				other := columnNode + int32(j)
				atStart := vec.Slack(*at(costs.row(i), j), u, costs.columns.potentials[j])
				pool = append(pool, arc{min(node, other), max(node, other), atStart})
			}
			i++
			if i == n {
				i = 0
			}
		}
		for len(pool) > 0 && d.sweep(pool) > 0 {
			quiet = 0
		}
	}
}

// A table holds the cost of each pair. A row ends with copies of its last cost.
type table struct {
	rows, columns *side
	width         int // of a row
	packs         []vec.Pack
}

func (t table) row(i int) []vec.Pack { return t.packs[i*t.width:][:t.width] }

// at returns the place of column j in a row.
func at(row []vec.Pack, j int) *float64 { return &row[j>>packShift][j&(vec.PackSize-1)] }

func (s *solver) tabulate(a, b *side) table {
	t := table{rows: a, columns: b, width: blockCount(b.len(), packShift)}
	t.packs = make([]vec.Pack, a.len()*t.width)
	blocks.Each(t.width, s.workersFor(len(t.packs)*a.dim/64), func(worker, k int) {
		q := s.query(worker, a.dim)
		b.pack(q.X, k)
		for tile := range blockCount(a.len(), tileShift) {
			from, to := block(a.len(), tileShift, tile)
			s.metric.costs(q.costs[:to-from], q.X, a.points[from*a.dim:])
			for i := from; i < to; i++ {
				t.packs[i*t.width+k] = q.costs[i-from]
			}
		}
	})
	return t
}

// closed is the price of a column that is not to be chosen. It is far above any cost.
const closed = 0x1p1000

func (t table) zeroPrices() []vec.Pack {
	prices := make([]vec.Pack, t.width)
	for j := t.columns.len(); j < t.width*vec.PackSize; j++ {
		*at(prices, j) = closed
	}
	return prices
}

// greedyPlan sends the mass of each row to the cheapest columns that have room. Each move
// exhausts a point, so there is no cycle. On a sparse level a few central columns are the
// cheapest for all rows, so there the columns are priced to be equally cheap on average.
func (t table) greedyPlan() []move {
	n, prices, room := t.rows.len(), t.zeroPrices(), slices.Clone(t.columns.masses)
	for i := 0; i < n && t.columns.sparse(); i++ {
		for k := range prices {
			floats.AddScaled(prices[k][:], -1/float64(n), t.row(i)[k][:])
		}
	}
	plan := make([]move, 0, n+len(room))
	for i, left := range t.rows.masses {
		for !left.isZero() {
			j, _ := vec.Cheapest(t.row(i), prices, 0)
			w := lesser(left, room[j])
			left, room[j] = left.minus(w), room[j].minus(w)
			plan = append(plan, move{int32(i), int32(j), w})
			if room[j].isZero() {
				*at(prices, j) = closed
			}
		}
	}
	return plan
}
