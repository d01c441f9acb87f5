package cumul

import (
	"math"
	"sort"

	"github.com/crvsim/crvsim/internal/poly"
)

// A Density is a non-negative function on the real line, whose features lie
// within a few hundred units of the origin or grow wider with their distance.
type Density struct {
	// Log is the logarithm of the density; −Inf where it is zero.
	Log func(y float64) float64
	// Floor is the size below which the integral counts as zero. The default
	// is the end of the float64 range; a higher floor builds faster.
	Floor float64
	// Noise is the density's relative error, if it is above rounding.
	Noise float64
	// SmoothError is a further relative error, which is smooth and so cannot upset the table.
	SmoothError float64
	// Irregular says that the density may have narrow bumps, gaps or steps.
	Irregular bool
	// Breaks, if set, lists all the places where it has a step, and may list any others.
	// No panel crosses one.
	Breaks []float64
	// LocalNoise, if set, is a further relative error at y. Accuracy leaves it out: it
	// must amount to a rounding of the quantity that y stands for, or be counted in SmoothError.
	LocalNoise func(y float64) float64
}

// Above tabulates y ↦ ∫ from y to +∞.
func (d Density) Above() *Table { return build(d, -1) }

// Below tabulates y ↦ ∫ from −∞ to y.
func (d Density) Below() *Table { return build(d, 1) }

// A Table is a cumulative integral. It is safe for concurrent use.
//
// It works in the coordinate z = sign·y, in which the integral rises. Past
// its last edge the log-density goes on as a straight line.
type Table struct {
	sign              float64
	edges, sums       []float64
	panels            []panel
	endDensity, slope float64
	accuracy          float64
}

// In a panel, u runs from −1 to 1, and the integral is base + u·rise(u).
type panel struct {
	base          float64
	rise, density poly.Polynomial // density is the derivative in u
}

// At returns the integral at y.
func (t *Table) At(y float64) float64 {
	z, last := t.sign*y, len(t.panels)
	switch {
	case z <= t.edges[0]:
		return t.sums[0]
	case z < t.edges[last]:
		i := sort.SearchFloat64s(t.edges, z) - 1
		half := (t.edges[i+1] - t.edges[i]) / 2
		u := (z - (t.edges[i] + half)) / half
		p := &t.panels[i]
		return min(max(p.base+u*p.rise.At(u), t.sums[i]), t.sums[i+1])
	case t.endDensity == 0 && !math.IsNaN(z):
		return t.sums[last]
	case t.slope == 0:
		return t.sums[last] + t.endDensity*(z-t.edges[last])
	}
	return t.sums[last] + t.endDensity*math.Expm1(t.slope*(z-t.edges[last]))/t.slope
}

// Total returns the integral over the whole line, which may be +Inf.
func (t *Table) Total() float64 { return t.At(math.Inf(int(t.sign))) }

// Accuracy estimates the relative error of At.
func (t *Table) Accuracy() float64 { return t.accuracy }

// Edges returns the ends of the panels, in increasing order, over the stretch
// where the integral is above the given value.
func (t *Table) Edges(above float64) []float64 {
	first := max(sort.SearchFloat64s(t.sums, above)-1, 0)
	var edges []float64
	for _, z := range t.edges[first:] {
		edges = append(edges, t.sign*z)
	}
	sort.Float64s(edges)
	return edges
}

// Invert returns the y at which the integral equals value. It is infinite for
// a value of zero, and for one that the integral never reaches.
func (t *Table) Invert(value float64) float64 {
	last := len(t.panels)
	switch {
	case value <= t.sums[0]:
		return math.Inf(-int(t.sign))
	case value < t.sums[last]:
		i := sort.SearchFloat64s(t.sums, value) - 1
		half := (t.edges[i+1] - t.edges[i]) / 2
		return t.sign * (t.edges[i] + half + half*t.panels[i].solve(value, t.sums[i], t.sums[i+1]))
	case value >= t.Total():
		return math.Inf(int(t.sign))
	}
	beyond := (value - t.sums[last]) / t.endDensity
	if t.slope != 0 {
		beyond = math.Log1p(t.slope*beyond) / t.slope
	}
	return t.sign * (t.edges[last] + beyond)
}

// solve finds the u at which the integral, which runs from first to last, is value.
func (p *panel) solve(value, first, last float64) float64 {
	// Start from the exponential density that has the integral's three known values.
	fraction := (value - first) / (last - first)
	u := 2*fraction - 1
	ratio := (last - p.base) / (p.base - first)
	if ratio > 1.01 && ratio < 100 {
		u = math.Log(1+fraction*(ratio*ratio-1))/math.Log(ratio) - 1
	}
	low, high := -1.0, 1.0
	for range 64 {
		miss := p.base - value + u*p.rise.At(u)
		if miss > 0 {
			high = u
		} else {
			low = u
		}
		step := miss / p.density.At(u)
		if math.Abs(step) < 1e-9 {
			return u - step // Newton's next error is the square of this step
		}
		u -= step
		if !(u > low && u < high) {
			u = (low + high) / 2
		}
	}
	return u
}
