package randmodel

import (
	"math"
	"slices"
)

// Accuracy bounds the relative rounding error of the moments.
const Accuracy = 3e-13

// From returns the model whose moments are those of the locations from x to 1.
func (m Model) From(x float64) Model {
	m.from = x
	return m
}

// Moment returns ∫ sᵢᵖ dν for coordinate i, counted from 0, or NaN if it has no closed form.
// Orders 1 and 2 are the coordinate's mean and variance.
func (m Model) Moment(i int, p float64) float64 {
	return m.integrate(func(t term, x float64) float64 {
		if !t.covers(i) {
			return 0
		}
		return math.Pow(t.factors[i-t.first], p) * t.dependence.moment(t.measure, p, x)
	})
}

// Covariance returns that of coordinates i and j, or NaN if it has no closed form.
func (m Model) Covariance(i, j int) float64 {
	if i == j {
		return m.Moment(i, 2)
	}
	return m.integrate(func(t term, x float64) float64 {
		if !t.covers(i) || !t.covers(j) {
			return 0
		}
		return t.factors[i-t.first] * t.factors[j-t.first] * t.dependence.cross(t.measure, i-t.first, j-t.first, x)
	})
}

// NormMoment brackets ∫ ‖s‖ᵖ dν. The two ends are equal where it has a closed form, as at
// order 2, on rays and in one dimension. Elsewhere they follow from the coordinates' moments,
// since ‖s‖ᵖ lies between Σ sᵢᵖ and d^(p/2−1) times that; they are NaN if those are.
func (m Model) NormMoment(p float64) (low, high float64) {
	end := func(pick func(a, b float64) float64) float64 {
		return m.integrate(func(t term, x float64) float64 {
			exact := t.dependence.norm(t.measure, t.factors, p, x)
			if !math.IsNaN(exact) {
				return exact
			}
			ratio := math.Pow(float64(len(t.factors)), p/2-1)
			return pick(1, ratio) * sumOfPowers(t.factors, p) * t.dependence.moment(t.measure, p, x)
		})
	}
	return end(math.Min), end(math.Max)
}

func (t term) covers(i int) bool { return i >= t.first && i < t.first+len(t.factors) }

// integrate sums ∫ mass(x)·f(x) dx over the terms.
func (m Model) integrate(f func(t term, x float64) float64) (sum float64) {
	for _, t := range m.terms {
		ends := slices.Concat([]float64{m.from, 1}, t.mass.breaks, t.measure.breaks, t.dependence.breaks)
		ends = slices.DeleteFunc(ends, func(x float64) bool { return x < m.from })
		slices.Sort(ends)
		for k := 1; k < len(ends); k++ {
			sum += tanhSinh(func(x float64) float64 { return t.mass.at(x) * f(t, x) }, ends[k-1], ends[k])
		}
	}
	return sum
}

// tanhSinh integrates a function that is smooth inside (a, b), by the double exponential rule
// of Takahasi and Mori. It may be unbounded at 0.
func tanhSinh(f func(float64) float64, a, b float64) (sum float64) {
	const step, steps = 1.0 / 64, 340 // the last node is within 1e-137 of its end
	for k := -steps; k <= steps; k++ {
		t := float64(k) * step
		u := math.Pi / 2 * math.Sinh(t)
		weight := math.Pi / 4 * math.Cosh(t) / (math.Cosh(u) * math.Cosh(u))
		sum += weight * f(a+(b-a)/(1+math.Exp(-2*u)))
	}
	return sum * step * (b - a)
}
