package laplace

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// FromExponent builds the battery of any rows of numbers that are not negative, from
// exponent(λ) = −log E exp(−λ·row). With no Lévy measure it knows no symmetry of the columns,
// and no comonotone counterpart, so it states no detectable error in a correlation.
func FromExponent(
	ctx context.Context, layout Layout, exponent func(lambda []float64) float64, allowance func(column int) Allowance,
) (*Battery, error) {
	b, width := &Battery{Layout: layout}, layout.Width()
	ofColumns := func(i, j int, first, second float64) float64 {
		lambda := make([]float64, width)
		lambda[i] += first
		lambda[j] += second
		return b.guard(ctx, func() float64 { return exponent(lambda) })
	}
	for c := range width {
		// The exponent of a mixture can grow as slowly as log log λ. But a λ far past
		// the reciprocal of the allowance sees nothing, and may overflow.
		const pastAllowance = 1e6
		var most limits
		allowed := allowance(c)
		for r := range most {
			most[r] = pastAllowance / (allowed.Cut + allowed.Absolute)
		}
		ofColumn := func(lambda float64) float64 { return ofColumns(c, c, lambda, 0) }
		b.marginals = append(b.marginals, b.marginalWith(ctx, ofColumn, most, allowed))
	}
	if width > 1 {
		b.addTotal(func(lambda float64) float64 {
			return b.guard(ctx, func() float64 { return exponent(floats.ScaleTo(make([]float64, width), lambda, b.weights)) })
		})
	}
	for i, j := range layout.Pairs {
		pair := Pair{I: i, J: j, class: new(class)}
		ofPair := func(first, second float64) float64 { return ofColumns(i, j, first, second) }
		for r := range lambdaRules {
			pair.class.joints[r] = newJoint(b.marginals[i], b.marginals[j], r, ofPair)
		}
		b.Pairs = append(b.Pairs, pair)
	}
	return b, b.fault
}
