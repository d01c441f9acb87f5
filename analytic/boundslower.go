package analytic

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/gelbrich"
	"github.com/crvsim/crvsim/internal/series"
)

// meanGap returns ‖Δm‖. Means that differ by rounding alone are equal.
func meanGap(a, b crv.Model) float64 {
	gap := 0.0
	for _, class := range series.Classes(a, b) {
		meanA, meanB := a.MarginalOf(class[0]).Moment(1), b.MarginalOf(class[0]).Moment(1)
		if math.Abs(meanA-meanB) > 10*rounding*meanA {
			gap = math.Hypot(gap, math.Sqrt(float64(len(class)))*(meanA-meanB))
		}
	}
	return gap
}

// setLower sets the lower bound on W_p: the gap in the means, and from order 2 on,
// since W_p grows with p, Gelbrich's bound on W₂.
func (r *DistanceResult) setLower(a, b crv.Model) error {
	r.Lower = r.MeanGap
	if r.Order < 2 {
		return nil
	}
	classes := gelbrich.Classes(a, b, series.Classes(a, b))
	distance, err := gelbrich.Distance(gelbrich.OfLaw(a, classes), gelbrich.OfLaw(b, classes))
	// It is the root of a difference of variances, so what is within their rounding bounds nothing.
	if distance*distance > 10*rounding*float64(a.Dim())*a.Marginal().Moment(2) {
		r.Lower = math.Hypot(r.MeanGap, distance)
	}
	return err
}
