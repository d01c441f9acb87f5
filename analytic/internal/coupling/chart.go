package coupling

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/lookup"
)

// maxAxes is the most axes of a chart, the arrival time included.
const maxAxes = 12

// A position is an arrival time, and a number in (0, 1) for each other axis.
type position [maxAxes]float64

// A stream gives uniforms in (0, 1). A copy repeats them, and a mirrored copy
// gives one minus each.
type stream struct {
	source rand.PCG
	mirror uint64
}

func (s *stream) next() float64 { return (float64((s.source.Uint64()^s.mirror)>>12) + 0.5) * 0x1p-52 }

// A chart generates a kernel's independent uniforms from a few axes that fix
// most of the sorted jump. Where the order of a run of uniforms does not show in
// that jump, the axes are some of their order statistics. The others are filled
// in between, and the run is shuffled: so the law is right for any choice of runs.
type chart struct {
	runs []run
	axes int // besides time
}

// A run is the uniforms from first on.
type run struct {
	first, length int
	pivots        []pivot
}

// A pivot is the rank-th largest uniform of a run. Over the pivot before it, it
// is a beta variable, whose quantile function is tabulated from each end.
type pivot struct {
	rank, axis   int
	below, above *lookup.Table
}

func newChart(s *component) chart {
	c := chart{runs: findRuns(s)}
	// The extreme uniforms matter most, so the ranks thin out geometrically.
	for last, rank := 0, 1; rank <= s.Uniforms(); last, rank = rank, rank+max(1, 2*(rank-1)/3) {
		for i := range c.runs {
			if r := &c.runs[i]; rank <= r.length && c.axes < maxAxes-1 {
				c.axes++
				a, b := float64(r.length-rank+1), float64(rank-last)
				r.pivots = append(r.pivots, pivot{rank, c.axes, betaQuantile(a, b), betaQuantile(b, a)})
			}
		}
	}
	return c
}

func betaQuantile(a, b float64) *lookup.Table {
	return lookup.Within(func(chance float64) float64 {
		switch {
		case a == 1:
			return -math.Expm1(math.Log1p(-chance) / b)
		case b == 1:
			return math.Pow(chance, 1/a)
		}
		return mathext.InvRegIncBeta(a, b, chance)
	}, 1e-10, 0)
}

// findRuns joins neighbouring uniforms whose exchange leaves the sorted jump as it is.
func findRuns(s *component) (runs []run) {
	exchanger, declared := s.Kernel.(kernel.Exchanger)
	for i := range s.Uniforms() {
		if i == 0 || !declared || !s.withinOneClass(exchanger.Exchanged(i)) {
			runs = append(runs, run{first: i})
		}
		runs[len(runs)-1].length++
	}
	return runs
}

// withinOneClass reports whether some places are given, and sorting undoes any permutation of them.
func (s *component) withinOneClass(places []int) bool {
	return places != nil && slices.ContainsFunc(s.segments, func(g segment) bool {
		return !slices.ContainsFunc(places, func(place int) bool { return !slices.Contains(g.places, place) })
	})
}

// fill sets the uniforms at a point. With no stream, the open ones are evenly spaced.
func (c *chart) fill(point *position, free *stream, uniforms []float64) {
	const belowOne = 1 - 0x1p-53
	for _, r := range c.runs {
		// Ranks count from the end, which leaves a jump nearly sorted.
		open, top := uniforms[r.first:][:r.length], 1.0
		for _, p := range r.pivots {
			var ratio float64
			if v := point[p.axis]; v < 0.5 {
				ratio = p.below.At(v)
			} else {
				ratio = 1 - p.above.At(1-v)
			}
			at, value := r.length-p.rank, min(top*ratio, belowOne)
			spread(open[at+1:], value, min(top, belowOne), free)
			open[at], open, top = value, open[:at], value
		}
		spread(open, 0, top, free)
		if free != nil {
			all := uniforms[r.first:][:r.length]
			for i := len(all) - 1; i > 0; i-- {
				j := int(free.next() * float64(i+1))
				all[i], all[j] = all[j], all[i]
			}
		}
	}
}

func spread(uniforms []float64, low, high float64, free *stream) {
	for i := range uniforms {
		share := float64(i+1) / float64(len(uniforms)+1)
		if free != nil {
			share = free.next()
		}
		uniforms[i] = low + share*(high-low)
	}
}
