package analytic

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/divisible"
)

// TrueDistanceSq returns the ordinary W₂² between the random vector m and the
// comonotone vector with its average marginal: the quantity that Distance bounds
// from both sides. It needs no simulation. With X̄ the average of the coordinates
// and Y one of the comonotone vector's,
//
//	W₂² = Σ(E Xᵢ − E X̄)² + m.Scatter() + d·W₂²(X̄, Y),
//
// and the laws of X̄ and Y come from their Lévy measures by FFT. At masses from
// 0.01 to 1e4 the relative error is usually below 1e-4; the result states it.
func TrueDistanceSq(ctx context.Context, m crv.Model) (Estimate, error) {
	if err := m.Validate(); err != nil {
		return Estimate{}, err
	}
	if err := finiteMoment(m, 2, "distance of order 2"); err != nil {
		return Estimate{}, err
	}
	if m.IsComonotone() {
		return Estimate{}, nil
	}
	t, err := NewTransport(m, m.Comonotone())
	if err != nil {
		return Estimate{}, err
	}
	// In units of one coordinate's deviation, no rate overflows.
	variance := t.target.Moment(2)
	unit := 1 / math.Sqrt(variance)
	value, absErr, err := divisible.CentredCost(ctx, t.average.Stretched(unit), t.target.Stretched(unit))
	if err != nil {
		return Estimate{}, err
	}
	total := t.across().plus(Estimate{value, absErr}.times(float64(t.dim) * variance))
	for i, average := 0, t.target.Moment(1); i < t.dim; i++ {
		gap := m.MarginalOf(i).Moment(1) - average
		if math.Abs(gap) > 1e-13*average { // more than rounding
			total.Value += gap * gap
		}
	}
	if err := total.useful("the true distance", 0); err != nil {
		return Estimate{}, err
	}
	return total, nil
}
