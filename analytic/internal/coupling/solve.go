package coupling

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
)

var knobs sync.Map //DEBUG
func knob(name string, value float64) float64 { //DEBUG
	if v, ok := knobs.Load(name); ok { return v.(float64) } //DEBUG
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil { value = v } //DEBUG
	knobs.Store(name, value) //DEBUG
	return value //DEBUG
} //DEBUG

const (
	// goal is the width of the bracket, as a share of the cost, at which refinement stops.
	goal = 0.008
	// The first and the last solve have so many cells, on both sides together.
	firstCells, lastCells = 2000, 40_000
	// maxNumbers limits the coordinates of a cloud, and so the time of its jumps.
	maxNumbers = 3e7
)

// A Solution is a coupling of two Lévy measures, with a bracket on the least cost.
type Solution struct {
	// Lower and Upper bracket W*_p^p. Each allows for Quadrature, which estimates
	// the error of its integral; the coupling costs Upper, to within twice that.
	Lower, Upper, Quadrature float64

	*problem
	candidate
}

// A candidate is a pairing with the quadrature of its distances.
type candidate struct {
	*pairing
	nodes [][]node
	cost  estimate
}

// Solve couples two models of one dimension that have moments of the given order.
// floor is a lower bound on the cost that the caller knows. The same input gives
// the same bits.
func Solve(ctx context.Context, a, b crv.Model, order, floor float64) (*Solution, error) {
	p, err := newProblem(a, b, order)
	if err != nil {
		return nil, err
	}
	unit := math.Pow(p.unit, order)
	r := refinement{problem: p, lower: floor / unit, cut: p.cutCost(order)}
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	s := &Solution{min(r.lower, r.upper()) * unit, r.upper() * unit, max(r.best.cost.margin(), r.lowerMargin) * unit, p, r.best}
	if !(s.Upper <= math.MaxFloat64 && s.Lower >= 0) || s.Upper == 0 && r.upper() > 0 {
		return nil, fmt.Errorf("the cost of order %g is beyond floating point: bring the rate or the mass nearer to 1", order)
	}
	return s, nil
}

// A refinement holds the best of each bound so far, in the problem's unit.
type refinement struct {
	*problem
	blocks             []*block
	best               candidate
	cut                float64
	lower, lowerMargin float64
	carriers           []int // the sides on which a potential is worth trying
}

func (r *refinement) upper() float64 { return r.best.cost.high() + r.cut }

func (r *refinement) narrow() bool { return r.upper()-r.lower <= goal*r.upper() }

func (r *refinement) run(ctx context.Context) error {
	r.carriers = slices.DeleteFunc([]int{1, 0}, func(side int) bool { return !r.onRays(side) })
	if len(r.carriers) == 0 {
		r.carriers = []int{1, 0}
	}
	most := lastCells / max(1, float64(r.frame.dim)/4) / max(1, r.order/4)
	for cells := float64(firstCells); ; {
		err := r.level(ctx, int(cells))
		if errors.Is(err, empirical.ErrUncertified) && r.best.pairing != nil {
			return nil // the cost drowns in the rounding of the potentials; what is known still holds
		}
		if err != nil || r.narrow() || 1.5*cells > most {
			return err
		}
		// In three dimensions the width falls as the cells to the power 2/3, at best.
		excess := (1 - r.lower/r.upper()) / (0.85 * goal)
		if cells *= max(2, math.Pow(excess, 1.6)); 2*cells > most {
			cells = most
		}
	}
}

func (p *problem) onRays(side int) bool {
	return !slices.ContainsFunc(p.sides[side], func(s *series) bool { return s.ray == nil })
}

// level improves both bounds with the given number of cells.
func (r *refinement) level(ctx context.Context, cells int) (err error) {
	start := time.Now() //DEBUG
	lap := func(s string) { if knob("TRACE", 0) > 0 { fmt.Printf(" %s %dms", s, time.Since(start).Milliseconds()); start = time.Now() } } //DEBUG
	dim := float64(len(r.classOf))
	count := min(knob("BLOCKS", 1.25)*float64(cells), maxNumbers/perBlock/dim)
	nodes := int(min(8000+float64(cells), maxNumbers/8/dim))
	if r.blocks, err = r.refineBlocks(ctx, r.blocks, int(count)); err != nil {
		return err
	}
	lap("blocks") //DEBUG
	c, err := newCloud(ctx, r.blocks, r.frame)
	if err != nil {
		return err
	}
	lap("cloud") //DEBUG
	smallSq := r.smallSq(c)
	if r.alike {
		both, arcs := r.twins(r.blocks)
		twins, err := newCloud(ctx, both, r.frame)
		if err != nil {
			return err
		}
		if err := r.try(ctx, newPairing(twins, r.order, [][]arc{arcs}, 0.05, smallSq), nodes); err != nil || r.narrow() {
			return err
		}
	}
	solved, err := newPlan(ctx, c, r.order, min(cells, int(4*count)))
	if err != nil {
		return err
	}
	lap("plan") //DEBUG
	arcs, err := solved.arcs(ctx)
	if err != nil {
		return err
	}
	lap("arcs") //DEBUG
	if err := r.try(ctx, newPairing(c, r.order, arcs, 1, smallSq), nodes); err != nil || r.narrow() {
		return err
	}
	lap("try") //DEBUG
	err = r.bound(ctx, solved, nodes/6)
	lap("bound") //DEBUG
	if knob("TRACE", 0) > 0 { var cc float64; for k, m := range solved.moves { cc += m.Mass*power(distanceSq(solved.partner(k,0), solved.partner(k,1)), r.order) }; u := math.Pow(r.unit, r.order); fmt.Printf("\n  cells %d+%d L %.5g C %.5g U %.5g errs %.2g %.2g\n", len(solved.cells[0]), len(solved.cells[1]), r.lower*u, cc*u, r.upper()*u, r.lowerMargin*u, r.best.cost.margin()*u) } //DEBUG
	return err
}

// try keeps a pairing if it is the cheapest so far.
func (r *refinement) try(ctx context.Context, p *pairing, count int) error {
	nodes, err := p.sample(ctx, count, func() integrand {
		return func(_ *band, _ arc, x, y []float64) float64 { return distanceSq(x, y) }
	})
	if err != nil {
		return err
	}
	c := candidate{pairing: p, nodes: nodes}
	for k, b := range p.bands {
		c.cost = c.cost.plus(p.moment(b, nodes[k], r.order))
	}
	if r.best.pairing == nil || c.cost.high() < r.best.cost.high() {
		r.best = c
	}
	return nil
}

// bound raises the lower bound by a potential on each carrier, and keeps the better carrier.
func (r *refinement) bound(ctx context.Context, solved *plan, count int) error {
	if solved.dim > sheetDim && !r.onRays(r.carriers[0]) {
		return nil
	}
	least := math.Inf(1)
	for _, side := range r.carriers {
		g, err := newPotential(ctx, solved, side)
		if err != nil {
			return err
		}
		gap, err := g.gap(ctx, r.best.pairing, count)
		if err != nil {
			return err
		}
		if gap.high() < least {
			least, r.carriers = gap.high(), []int{side}
		}
		if r.raise(gap); r.narrow() {
			break
		}
	}
	return nil
}

// raise takes a gap from the best cost, and allows for the cut by the triangle inequality.
func (r *refinement) raise(gap estimate) {
	dual := r.best.cost.plus(estimate{-gap.value, gap.variance})
	root := func(x float64) float64 { return math.Pow(max(x, 0), 1/r.order) }
	distance := root(dual.low()) - root(r.cutMoment(0, r.order)) - root(r.cutMoment(1, r.order))
	if lower := math.Pow(max(distance, 0), r.order); lower > r.lower {
		r.lower, r.lowerMargin = lower, dual.margin()
	}
}
