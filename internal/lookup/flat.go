package lookup

import (
	"math"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/vec"
)

var flatGrid = poly.NewGrid(vec.Terms)

// Flat returns the table in the form that vector instructions can use, with cells
// from low to high and at most finest, a power of two, to an octave. That form is
// built at once, and may double the error.
func (t *Table) Flat(low, high float64, finest int) *vec.Table {
	return flat{[]func(float64) float64{t.At}, t.allowed}.table(low, high, finest, t.At)
}

// FlatQuantiles is Flat for a table of a quantile function by [FromEnd]. The
// result takes the uniform number itself.
func (t *Table) FlatQuantiles() *vec.Table { return Quantiles(t.At, t.allowed) }

// FromEnd is u below 1/2 and u − 1 above, by arithmetic: a branch would be a coin toss.
func FromEnd(u float64) float64 { return u - float64(int(2*u)) }

// Quantiles tabulates u ↦ quantile(FromEnd(u)) on (0, 1).
func Quantiles(quantile func(fromEnd float64) float64, allowed Allowance) *vec.Table {
	const rare, finest = 0x1p-14, 512
	sides := []func(float64) float64{quantile, func(x float64) float64 { return quantile(-x) }}
	return flat{sides, allowed}.table(rare, 0.5, finest, func(u float64) float64 { return quantile(FromEnd(u)) })
}

// flat fits the cells of a vec.Table, whose sides have a function each.
type flat struct {
	sides   []func(float64) float64
	allowed Allowance
}

func (f flat) table(low, high float64, finest int, outside func(float64) float64) *vec.Table {
	const maxMissed = 0.02
	perOctave := min(16, finest)
	for perOctave < finest && f.missed(low, high, perOctave) > maxMissed {
		perOctave *= 2
	}
	return vec.NewTable(low, high, perOctave, len(f.sides) > 1, f.fit, outside)
}

// missed estimates the fraction of the arguments whose cells would fail, from a few
// cells in each of the highest octaves. It weighs a lower octave by more than its
// probability, since a few misses there are enough to slow a sum.
func (f flat) missed(low, high float64, perOctave int) (fraction float64) {
	const trials = 24
	for side := range f.sides {
		for i := range trials {
			x := high * math.Exp2(-(float64(i)+0.3)/4)
			_, exponent := math.Frexp(x)
			width := math.Ldexp(0.5, exponent) / float64(perOctave)
			from := width * math.Floor(x/width)
			if x > low && math.IsNaN(f.fit(from, from+width, side == 1).Coef[0]) {
				fraction += math.Sqrt(x/high) / trials
			}
		}
	}
	return fraction
}

func (f flat) fit(from, to float64, upper bool) vec.Cell {
	exact, half := f.sides[0], (to-from)/2
	if upper {
		exact = f.sides[1]
	}
	var values [vec.Terms]float64
	for j, u := range flatGrid.Nodes {
		values[j] = exact(from + half + half*u)
	}
	c := vec.Cell{Start: from}
	interpolate(flatGrid, values[:], c.Coef[:])
	// From powers of the place in [−1, 1] to powers of the distance from the start.
	for i := range vec.Terms - 1 {
		for k := vec.Terms - 2; k >= i; k-- {
			c.Coef[k] -= c.Coef[k+1]
		}
	}
	scale := 1.0
	for k := range c.Coef {
		c.Coef[k] *= scale
		scale /= half
	}
	// The error of interpolation on these nodes peaks at the ends and the middle. The end
	// itself may lie in another octave, which a lazy table would have to build.
	allowed := min(f.allowed(values[0]), f.allowed(values[vec.Terms-1]))
	for _, x := range [3]float64{from, from + half, math.Nextafter(to, from)} {
		if !(math.Abs(c.At(x)-exact(x)) <= allowed) {
			return vec.NoCell
		}
	}
	return c
}
