// Package gelbrich bounds W₂ from below by means and covariances: it is at least
// the distance between Gaussian vectors that have the same ones.
//
// The coordinates come in classes. A vector splits into the sums of its classes
// and, orthogonal to those, each class's deviations from its average. Only the
// sums need a covariance matrix, and nothing is lost by that if each class's
// coordinates are exchangeable, or if there is one class and one vector lies on
// the diagonal.
package gelbrich

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Summary holds what the bound needs of a centred vector.
type Summary struct {
	// along is the covariance of the classes' sums, each over the root of its length.
	along *mat.SymDense
	// across is each class's mean squared distance from its own diagonal.
	across []float64
}

// A Law gives the second moments of a vector. Scatter is the mean squared
// distance of the centred vector from the diagonal.
type Law interface {
	Dim() int
	Covariance(i, j int) float64
	Scatter() float64
}

// Classes returns the fewest classes that lose nothing for two laws, given those
// within which both are exchangeable.
func Classes(a, b Law, exchangeable [][]int) [][]int {
	if a.Scatter() == 0 || b.Scatter() == 0 {
		return [][]int{slices.Concat(exchangeable...)}
	}
	return exchangeable
}

func newSummary(classes int) Summary {
	return Summary{mat.NewSymDense(classes, nil), make([]float64, classes)}
}

// OfLaw summarises a law. If there are several classes, each must be exchangeable.
func OfLaw(law Law, classes [][]int) Summary {
	s := newSummary(len(classes))
	if len(classes) == 1 {
		// The scatter keeps its digits near complete dependence.
		variances := make([]float64, law.Dim())
		for i := range variances {
			variances[i] = law.Covariance(i, i)
		}
		s.across[0] = law.Scatter()
		s.along.SetSym(0, 0, floats.SumCompensated(variances)-s.across[0])
		return s
	}
	for c, class := range classes {
		first, n := class[0], float64(len(class))
		variance, shared := law.Covariance(first, first), law.Covariance(first, class[len(class)-1])
		s.along.SetSym(c, c, variance+(n-1)*shared)
		s.across[c] = (n - 1) * max(variance-shared, 0)
		for e, other := range classes[:c] {
			s.along.SetSym(c, e, math.Sqrt(n*float64(len(other)))*law.Covariance(first, other[0]))
		}
	}
	return s
}

// OfRows summarises the empirical law of rows that have the given mean.
func OfRows(rows, mean []float64, classes [][]int) Summary {
	s, n := newSummary(len(classes)), len(rows)/len(mean)
	sums := make([]float64, 0, n*len(classes))
	for row := range slices.Chunk(rows, len(mean)) {
		for c, class := range classes {
			sum, length := 0.0, float64(len(class))
			for _, i := range class {
				sum += row[i] - mean[i]
			}
			for _, i := range class {
				deviation := row[i] - mean[i] - sum/length
				s.across[c] += deviation * deviation / float64(n)
			}
			sums = append(sums, sum/math.Sqrt(length))
		}
	}
	s.along.SymOuterK(1/float64(n), mat.NewDense(n, len(classes), sums).T())
	return s
}

// Distance returns the bound on W₂ between two centred vectors, summarised by the
// same classes. It is a metric on summaries.
func Distance(a, b Summary) (float64, error) {
	distance, err := bures(a.along, b.along)
	for c := range a.across {
		distance = math.Hypot(distance, math.Sqrt(a.across[c])-math.Sqrt(b.across[c]))
	}
	return distance, err
}

// bures returns the root of tr A + tr B − 2 tr (A^½ B A^½)^½.
func bures(a, b *mat.SymDense) (float64, error) {
	size := a.SymmetricDim()
	if size == 1 {
		return math.Abs(math.Sqrt(a.At(0, 0)) - math.Sqrt(b.At(0, 0))), nil
	}
	rootA, okA := root(a)
	rootB, okB := root(b)
	var product mat.Dense
	product.Mul(rootA.T(), rootB)
	var svd mat.SVD
	if !okA || !okB || !svd.Factorize(&product, mat.SVDNone) {
		return 0, errors.New("the lower bound cannot be computed: a covariance matrix could not be factorised")
	}
	// Taking off the rounding keeps a lower bound below the truth.
	traces := (a.Trace() + b.Trace()) * (1 - 4e-15*float64(size))
	return math.Sqrt(max(traces-2*floats.SumCompensated(svd.Values(nil)), 0)), nil
}

// root returns R with R·Rᵀ the covariance, which may be singular.
func root(covariance *mat.SymDense) (r *mat.Dense, ok bool) {
	size := covariance.SymmetricDim()
	r = mat.NewDense(size, size, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return r, false
	}
	eigen.VectorsTo(r)
	values := eigen.Values(nil)
	r.Apply(func(_, j int, x float64) float64 { return x * math.Sqrt(max(values[j], 0)) }, r)
	return r, true
}
