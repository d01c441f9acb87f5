package tally

import (
	"github.com/crvsim/crvsim/internal/verdict"
)

// EvenCuts returns cuts at equally spaced quantiles of a pilot sample, which make so many cells.
func EvenCuts(pilot []Span, cells int) []float64 {
	chances := make([]float64, cells-1)
	for k := range chances {
		chances[k] = float64(k+1) / float64(cells)
	}
	return cutsAt(pilot, chances)
}

// Kolmogorov returns the edge at which the distribution functions of two samples
// are furthest apart, in margins. It is TwoSample on the intervals that start at edge 0.
func Kolmogorov(sample, reference Below, allowed, level float64) Count {
	var worst Count
	sideLevel := level / float64(2*len(sample))
	for to := 1; to < len(sample); to++ {
		c := compareShares(sample, reference, 0, to, allowed, sideLevel)
		c.To = to
		if to == 1 || c.Excess() > worst.Excess() {
			worst = c
		}
	}
	return worst
}

// KolmogorovEffect returns the Kolmogorov distance, from an edge on, that Kolmogorov
// is sure to catch. A gap between two distribution functions is still there at the
// next edge, less the chance of the cell between and of the spans across the edge.
func KolmogorovEffect(sample, reference Below, from int, allowed, level float64) Effect {
	n, m := sample.Total(), reference.Total()
	var widest float64
	for e := from; e+1 < len(sample); e++ {
		cell := (reference[e+1].High - reference[e].Low) / m
		across := 2 * max(sample[e].Radius(), sample[e+1].Radius()) / n
		widest = max(widest, cell+across)
	}
	noise := shareMargin(0.5, n, m, level/float64(2*len(sample))) + shareMargin(0.5, n, m, verdict.Miss)
	return Effect{Noise: noise, Floor: allowed + widest}
}
