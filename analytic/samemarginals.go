package analytic

import (
	"math"

	"github.com/crvsim/crvsim/crv"
)

// SameMarginal reports whether two models have one marginal Lévy measure, mass
// included, however they were built. It compares their Laplace exponents to six digits,
// from the large jumps to the small. Unequal coordinates count by their average.
func SameMarginal(a, b crv.Model) bool {
	shapeA, _, _ := a.RandomMass()
	if shapeB, _, _ := b.RandomMass(); shapeA != shapeB {
		return false
	}
	first, second := a.Marginal(), b.Marginal()
	if crv.Scalar(first).Equal(crv.Scalar(second)) {
		return true
	}
	size := first.Moment(2) / first.Moment(1)
	if !(size > 0 && size <= math.MaxFloat64) {
		size = 1
	}
	for _, lambda := range []float64{1, 0.01, 100, 1e4} {
		x, y := first.LaplaceExponent(lambda/size), second.LaplaceExponent(lambda/size)
		if math.Abs(x-y) > 1e-6*max(x, y) {
			return false
		}
	}
	return true
}

// MarginalMoves reports whether a family's parameter changes the marginal too, near
// a value. It does in hierarchical and scored vectors, which name another measure.
func MarginalMoves(f crv.Family, value float64) (bool, error) {
	other := max(value/2, f.Low)
	if other == value {
		other = min(2*value+nearby, f.High)
	}
	a, err := f.At(value)
	if err != nil {
		return false, err
	}
	b, err := f.At(other)
	if err != nil {
		return false, err
	}
	return !SameMarginal(a, b), nil
}
