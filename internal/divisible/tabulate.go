package divisible

import (
	"math"
	"slices"
)

// Tabulate returns the quantiles of the sum of the jumps up to largest, with their
// error, which is taken as the whole difference from lattices half as fine, plus the
// ripple of any comb that those cannot show. fraction is for Error.Exceedance.
//
// excess gives an error as a multiple of what can be accepted. The windows that err
// most are refined until that is at most 1, and ok is false if it cannot get there.
func Tabulate(m Measure, largest, fraction float64, excess func(Error) float64) (q *Quantiles, e Error, ok bool) {
	t := newTabulation(newCut(m, largest))
	if !t.isFeasible() {
		return nil, Error{}, false
	}
	for before := math.Inf(1); ; {
		fine, coarse := t.quantiles(1), t.quantiles(2)
		if fine == nil || coarse == nil {
			return nil, Error{}, false
		}
		errs, ripples := make([]Error, len(t.cells)), t.ripples(2)
		fine.against(coarse, fraction, func(size float64) (*Error, float64) {
			k := t.windowOf(size)
			return &errs[k], ripples[k]
		})
		e, excesses := Error{}, make([]float64, len(errs))
		for k, own := range errs {
			e.W1 += own.W1
			e.W2 = math.Hypot(e.W2, own.W2)
			e.Kolmogorov = max(e.Kolmogorov, own.Kolmogorov)
			e.Exceedance += own.Exceedance
			e.LogShift = max(e.LogShift, own.LogShift)
			excesses[k] = excess(own)
		}
		now := excess(e)
		if now <= 1 {
			return fine, e, true
		}
		// Give up if twice the last gain, kept up to the finest lattice, would not do. The
		// Exceedance falls by steps, so if only that is left its last gain says nothing.
		doublings, smooth := t.refine(excesses), e
		smooth.Exceedance = 0
		if !(now*math.Pow(now/before/2, doublings) <= 1 || doublings > 0 && excess(smooth) <= 1) {
			return nil, Error{}, false
		}
		before = now
	}
}

// maxWindows bounds the work on a law that spans hundreds of decades. It also keeps
// the squares of the sizes within the range of float64.
const maxWindows = 128

// A tabulation keeps a measure's windows from one refinement to the next.
type tabulation struct {
	*cut
	low, width float64 // of the first window
	zero       float64 // the chance of no jump
	cells      []int   // by window
	lattices   map[int]*lattice
	windows    map[[2]int][]point // by number and cells
	jumps      *histogram
}

func newTabulation(c *cut) *tabulation {
	low := lowerEnd(c)
	return &tabulation{
		cut: c, low: low, width: widest(c, low), zero: math.Exp(-c.Tail(0)),
		lattices: map[int]*lattice{}, windows: map[[2]int][]point{}, jumps: newHistogram(c, c.largest),
	}
}

// firstCells is where a window's refinement starts. The further in, the nearer the law is
// to a power of the size, and the fewer cells it needs.
func firstCells(k int) int {
	switch {
	case k < 2:
		return 512
	case k < 8:
		return 128
	}
	return 64
}

// isFeasible reports whether the windows will come to an end. A sum is below a size
// only if no jump is above it.
func (t *tabulation) isFeasible() bool {
	least := t.width * math.Pow(zoom, -maxWindows)
	return t.low > 0 || !(givenJump(math.Exp(-t.Tail(least)), t.zero) > rarest) || limitingPower(t, least) > 0
}

// quantiles uses lattices that are so many times coarser than the windows' own. It
// returns nil if the lower end takes too many windows.
func (t *tabulation) quantiles(coarser int) *Quantiles {
	windows, power := 0, 0.0
	points := join(t.width, func(k int, width float64) ([]point, int) {
		if k == len(t.cells) {
			t.cells = append(t.cells, firstCells(k))
		}
		cells := t.cells[k] / coarser
		if t.lattices[cells] == nil {
			t.lattices[cells] = newLattice(cells)
		}
		key := [2]int{k, cells}
		if t.windows[key] == nil {
			t.windows[key] = t.lattices[cells].window(t.cut, t.low, width)
		}
		return t.windows[key], cells
	}, func(lowest point) bool {
		windows++
		if t.low == 0 {
			power = limitingPower(t, lowest.size)
		}
		return !(givenJump(lowest.below, t.zero) > rarest) || power > 0 || windows > maxWindows
	})
	if windows > maxWindows {
		return nil
	}
	return newQuantiles(points, t.low, t.zero, power)
}

// ripples returns each window's ripple on lattices so many times coarser than its own.
func (t *tabulation) ripples(coarser int) []float64 {
	ripples, width := make([]float64, len(t.cells)), t.width
	for k, cells := range t.cells {
		ripples[k] = t.jumps.ripple(width, cells/coarser)
		width /= zoom
	}
	return ripples
}

// windowOf returns the number of the window that serves a size, or of the nearest.
func (t *tabulation) windowOf(size float64) int {
	const octaves = 3 // in a zoom
	_, exponent := math.Frexp(max((size-t.low)/t.width, tiniest))
	return min(max(-exponent/octaves, 0), len(t.cells)-1)
}

// refine doubles the cells of the windows whose errors count. It returns how many
// doublings the worst of them had left.
func (t *tabulation) refine(excesses []float64) (doublings float64) {
	worst := slices.Max(excesses)
	for k, excess := range excesses {
		if excess == worst {
			doublings = math.Log2(finest / float64(t.cells[k]))
		}
		if excess >= min(0.2, worst/2) {
			t.cells[k] = min(2*t.cells[k], finest)
		}
	}
	return doublings
}
