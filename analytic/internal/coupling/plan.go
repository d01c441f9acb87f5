package coupling

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/empirical"
)

// An arc pairs some mass of a box of each side; one of the two may be the origin.
// Both jumps are drawn from the same uniforms.
type arc struct {
	boxes [2]int32
	mass  float64
}

// A plan is the optimal transport between the cells of a cloud.
type plan struct {
	*cloud
	cells      [2][]*cell
	moves      []empirical.Move
	movesOf    [2][][]int // by side and cell
	potentials [2][]float64
}

// errNoPlan says that one side has no cells, or that the cost drowns in the rounding of the potentials.
var errNoPlan = errors.New("the cells have no transport plan")

func newPlan(ctx context.Context, c *cloud, count int) (*plan, error) {
	cells, err := newCells(ctx, c, count)
	if err != nil {
		return nil, err
	}
	if len(cells[0]) == 0 || len(cells[1]) == 0 {
		return nil, errNoPlan
	}
	p := &plan{cloud: c, cells: cells}
	solved, err := empirical.Wasserstein(ctx, p.centroids(0), p.centroids(1), empirical.Options{Order: c.order, Extended: true, Plan: true})
	if errors.Is(err, empirical.ErrUncertified) {
		return nil, errNoPlan
	}
	if err != nil {
		return nil, err
	}
	p.moves, p.potentials = solved.Plan, [2][]float64{solved.FromPotentials, solved.ToPotentials}
	for side := range p.movesOf {
		p.movesOf[side] = make([][]int, len(cells[side]))
		for k := range p.moves {
			if i := p.end(k, side); i != origin {
				p.movesOf[side][i] = append(p.movesOf[side][i], k)
			}
		}
	}
	return p, nil
}

func (p *plan) centroids(side int) empirical.Sample {
	s := empirical.Sample{Dim: p.dim}
	for _, c := range p.cells[side] {
		s.Points, s.Weights = append(s.Points, c.centroid...), append(s.Weights, c.mass)
	}
	return s
}

// end returns the cell of one side of a move.
func (p *plan) end(move, side int) int {
	i := [2]int{p.moves[move].From, p.moves[move].To}[side]
	if i == empirical.Origin {
		return origin
	}
	return i
}

// partner returns the point to which a move takes a cell of the given side.
func (p *plan) partner(move, side int) []float64 {
	if i := p.end(move, 1-side); i != origin {
		return p.cells[1-side][i].centroid
	}
	return nil
}

// A piece is some of the mass of a box or of a move.
type piece struct {
	id   int32
	mass float64
	key  float64
}

// arcs carries the plan over to the boxes. Each cell deals its boxes to its moves
// by the way that they boxBound, and each move then pairs what its two cells gave it.
// Every box is used up but for rounding, which cloud.settle mends.
func (p *plan) arcs(ctx context.Context) ([][]arc, error) {
	var dealt [2][][]piece
	for side, cells := range p.cells {
		dealt[side] = make([][]piece, len(p.moves))
		err := each(ctx, len(cells), func() func(int) {
			m := matcher{dim: p.dim, points: [2]func(int32) []float64{p.point, func(move int32) []float64 { return p.partner(int(move), side) }}}
			m.emit = func(box, move int32, mass float64) {
				dealt[side][move] = append(dealt[side][move], piece{id: box, mass: mass})
			}
			var boxes, moves []piece
			return func(i int) {
				boxes, moves = boxes[:0], moves[:0]
				for _, box := range cells[i].boxes {
					boxes = append(boxes, piece{id: box, mass: p.mass(box)})
				}
				for _, move := range p.movesOf[side][i] {
					moves = append(moves, piece{id: int32(move), mass: p.moves[move].Mass})
				}
				m.match(boxes, moves)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	arcs := make([][]arc, len(p.moves))
	return arcs, each(ctx, len(p.moves), func() func(int) {
		var found []arc
		m := matcher{dim: p.dim, points: [2]func(int32) []float64{p.point, p.point}}
		m.emit = func(from, to int32, mass float64) { found = append(found, arc{[2]int32{from, to}, mass}) }
		return func(move int) {
			ends := [2][]piece{dealt[0][move], dealt[1][move]}
			for side := range ends {
				if len(ends[side]) == 0 {
					ends[side] = []piece{{id: origin, mass: p.moves[move].Mass}}
				}
			}
			found = make([]arc, 0, len(ends[0])+len(ends[1]))
			m.match(ends[0], ends[1])
			arcs[move] = found
		}
	})
}

// A matcher pairs two lists of equal mass so as to keep their layout: it sorts both
// along an axis, cuts them at the same mass, and matches the halves.
type matcher struct {
	dim    int
	points [2]func(id int32) []float64
	emit   func(from, to int32, mass float64)
}

func (m *matcher) match(from, to []piece) {
	switch {
	case len(from) == 0 || len(to) == 0:
		return
	case len(to) == 1:
		for _, f := range from {
			m.emit(f.id, to[0].id, f.mass)
		}
		return
	case len(from) == 1:
		for _, t := range to {
			m.emit(from[0].id, t.id, t.mass)
		}
		return
	}
	m.sort([2][]piece{from, to})
	// The cut is between two pieces of to, and inside piece k of from.
	half, k := len(to)/2, 0
	need := total(from) * (total(to[:half]) / total(to))
	for ; k < len(from)-1 && need > from[k].mass; k++ {
		need -= from[k].mass
	}
	shared := from[k]
	from[k].mass = min(need, shared.mass)
	shared.mass -= from[k].mass
	m.match(from[:k+1], to[:half])
	from[k] = shared
	m.match(from[k:], to[half:])
}

func total(pieces []piece) (mass float64) {
	for _, p := range pieces {
		mass += p.mass
	}
	return mass
}

// sort orders both lists along the coordinate in which both are widest.
func (m *matcher) sort(lists [2][]piece) {
	coordinate := func(side int, p piece, k int) float64 {
		if x := m.points[side](p.id); x != nil {
			return x[k]
		}
		return 0
	}
	best, most := 0, 0.0
	for k := range min(m.dim, maxAxes) {
		product := 1.0
		for side, list := range lists {
			low, high := math.Inf(1), math.Inf(-1)
			for i := 0; i < len(list); i += 1 + len(list)/16 {
				x := coordinate(side, list[i], k)
				low, high = min(low, x), max(high, x)
			}
			product *= high - low
		}
		if product > most {
			best, most = k, product
		}
	}
	for side, list := range lists {
		for i := range list {
			list[i].key = coordinate(side, list[i], best)
		}
		slices.SortFunc(list, func(a, b piece) int { return cmp.Compare(a.key, b.key) })
	}
}
