package analytic

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/crvsim/crvsim/crv"
)

// meanGap returns ‖Δm‖. Means that differ by rounding alone are equal.
func meanGap(a, b crv.Model) float64 {
	meanA, meanB := a.Marginal().Moment(1), b.Marginal().Moment(1)
	gap := math.Abs(meanA - meanB)
	if gap <= 10*rounding*meanA {
		return 0
	}
	return math.Sqrt(float64(a.Dim())) * gap
}

// setLower sets the lower bound on W_p. At order 2 it is Gelbrich's: the
// distance between Gaussian vectors with the same means and covariances.
func (r *DistanceResult) setLower(a, b crv.Model) error {
	r.Lower = r.MeanGap
	if r.Order != 2 {
		return nil
	}
	distance, err := buresDistance(a, b)
	r.Lower = math.Hypot(r.MeanGap, distance)
	return err
}

// buresDistance returns the root of tr A + tr B − 2 tr (A^½ B A^½)^½ for the
// covariances A and B of two vectors.
func buresDistance(a, b crv.Model) (float64, error) {
	if a.IsComonotone() || b.IsComonotone() || isExchangeable(a) && isExchangeable(b) {
		// Only the variances along the diagonal and across it matter.
		along := func(m crv.Model) float64 {
			return math.Sqrt(float64(m.Dim())*m.Covariance(0, 0) - m.Scatter())
		}
		return math.Hypot(along(a)-along(b), math.Sqrt(a.Scatter())-math.Sqrt(b.Scatter())), nil
	}
	rootA, okA := covarianceRoot(a)
	rootB, okB := covarianceRoot(b)
	var product mat.Dense
	product.Mul(rootA.T(), rootB)
	var svd mat.SVD
	if !okA || !okB || !svd.Factorize(&product, mat.SVDNone) {
		return 0, errors.New("the lower bound cannot be computed: a covariance matrix could not be factorised")
	}
	d := float64(a.Dim())
	traces := d * (a.Covariance(0, 0) + b.Covariance(0, 0))
	// Taking off the rounding keeps a lower bound below the truth.
	return math.Sqrt(max(traces*(1-4*d*rounding)-2*floats.SumCompensated(svd.Values(nil)), 0)), nil
}

// isExchangeable reports whether all pairs of coordinates have one covariance
// because each part treats the coordinates all together or each alone.
func isExchangeable(m crv.Model) bool {
	for _, part := range m.Parts() {
		for _, group := range part.Groups {
			if len(group) != m.Dim() && len(group) != 1 || len(group)*len(part.Groups) != m.Dim() {
				return false
			}
		}
	}
	return true
}

// covarianceRoot returns R with R·Rᵀ the covariance of m, which may be singular.
func covarianceRoot(m crv.Model) (root *mat.Dense, ok bool) {
	d := m.Dim()
	covariance := mat.NewSymDense(d, nil)
	for i := range d {
		for j := range i + 1 {
			covariance.SetSym(i, j, m.Covariance(i, j))
		}
	}
	root = mat.NewDense(d, d, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return root, false
	}
	eigen.VectorsTo(root)
	values := eigen.Values(nil)
	root.Apply(func(_, j int, x float64) float64 { return x * math.Sqrt(max(values[j], 0)) }, root)
	return root, true
}
