package clayton

import (
	"math"
	"slices"
)

// Where the marginal's jumps concentrate at the end of their support, the sums do at its
// multiples, and their tail is nearly a staircase. Splits would find the steps, but the
// sampled tail is too slow for so many. So each step gets one panel, whose nodes close
// in on it from both sides, from stepWidth down to stepCore.
const (
	stepWidth, stepCore = 0.02, 1e-7
	// Beyond so many multiples, each step is too low to matter.
	maxSteps = 16
)

// steps returns the sums at which the tail all but jumps.
func (c *Copula) steps() []float64 {
	// A kink is nearly an atom if this fraction of the jumps above half its size lie this near below it.
	const near, fraction = 1e-3, 0.02
	nearAtoms := slices.DeleteFunc(slices.Clone(c.kinks), func(kink float64) bool {
		return !(c.marginal.Tail(kink*(1-near))-c.marginal.Tail(kink) > fraction*c.marginal.Tail(kink/2))
	})
	if len(nearAtoms) > 1 {
		return sumsOf(nearAtoms, 3)
	}
	return sumsOf(nearAtoms, min(c.dim, maxSteps))
}

// withSteps returns the breaks, with the ends of each step's panel in place of those inside it.
func (f *fitter) withSteps(breaks, sizes []float64) []float64 {
	first, last := breaks[0], breaks[len(breaks)-1]
	for _, size := range sizes {
		y := f.coordinate(size)
		if !(y-stepWidth > first && y+stepWidth < last) {
			continue
		}
		f.steps, first = append(f.steps, y), y+stepWidth
		breaks = slices.DeleteFunc(breaks, func(b float64) bool { return math.Abs(b-y) < stepWidth })
		breaks = append(breaks, y-stepWidth, y+stepWidth)
	}
	slices.Sort(breaks)
	return slices.Compact(breaks)
}

// closeInOnStep moves a panel's inner nodes towards the step that it holds, if there is one.
func (f *fitter) closeInOnStep(nodes []float64) bool {
	last := len(nodes) - 1
	i := slices.IndexFunc(f.steps, func(y float64) bool { return nodes[0] < y && y < nodes[last] })
	if i < 0 {
		return false
	}
	for j := 1; j <= last/2; j++ {
		distance := stepWidth * math.Pow(stepCore/stepWidth, float64(j)/float64(last/2))
		nodes[j], nodes[last-j] = f.steps[i]-distance, f.steps[i]+distance
	}
	return true
}
