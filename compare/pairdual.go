package compare

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A pairView maps a row to a few features and stretches no distance, so the
// distance between the laws of the features is at most that between the vectors.
type pairView struct {
	width int
	apply func(row, features []float64)
}

// pairViews returns the views that are tried on rows of d coordinates.
func pairViews(a, b []float64, d int) []pairView {
	views := []pairView{{2, func(row, features []float64) {
		// The position along the diagonal, and the distance from it.
		mean := stat.Mean(row, nil)
		var across float64
		for _, x := range row {
			across += (x - mean) * (x - mean)
		}
		features[0], features[1] = mean*math.Sqrt(float64(d)), math.Sqrt(across)
	}}}
	if d > pairViewDim {
		return views
	}
	views = append(views, pairView{d, func(row, features []float64) {
		copy(features, row)
		slices.Sort(features)
	}})

	// The axes along which the covariances differ see unlike groupings.
	var first, second mat.SymDense
	stat.CovarianceMatrix(&first, mat.NewDense(len(a)/d, d, a), nil)
	stat.CovarianceMatrix(&second, mat.NewDense(len(b)/d, d, b), nil)
	second.ScaleSym(-1, &second)
	first.AddSym(&first, &second)
	var eigen mat.EigenSym
	if !eigen.Factorize(&first, true) {
		return views
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	axes := mat.DenseCopyOf(vectors.T())
	return append(views, pairView{d, func(row, features []float64) {
		for k := range features {
			features[k] = floats.Dot(axes.RawRowView(k), row)
		}
	}})
}

// pairViewDim is the largest dimension in which views of all d features are tried.
const pairViewDim = 16

// sortedFeatures returns each feature of the rows, in rising order.
func (v pairView) sortedFeatures(rows []float64, d int) [][]float64 {
	columns, features := make([][]float64, v.width), make([]float64, v.width)
	for row := range slices.Chunk(rows, d) {
		v.apply(row, features)
		for k, x := range features {
			columns[k] = append(columns[k], x)
		}
	}
	for _, column := range columns {
		slices.Sort(column)
	}
	return columns
}

// A staircase is a pair of Kantorovich potentials on the line, with
// f(s) + g(t) ≤ |s − t|^p for all s and t. Equality holds on a rising path that
// goes right from (s[k], t[k]) to (s[k+1], t[k]), and then up. Both potentials
// are constant outside the range of the knots, which is the same for the two.
type staircase struct {
	order float64
	s, t  []float64 // knots
	f, g  []float64 // potentials at the knots
}

// newStaircase follows the quantiles of two sorted samples of one size, more
// closely in the tails.
func newStaircase(a, b []float64, order float64) staircase {
	n := len(a)
	lowest, highest := min(a[0], b[0]), max(a[n-1], b[n-1])
	c := staircase{order, []float64{lowest}, []float64{lowest}, []float64{0}, []float64{0}}
	step := func(s, t float64) {
		last := len(c.s) - 1
		f := c.cost(s, c.t[last]) - c.g[last]
		c.s, c.t, c.f, c.g = append(c.s, s), append(c.t, t), append(c.f, f), append(c.g, c.cost(s, t)-f)
	}
	for rank := 0; rank < n; rank += max(1, min(rank, n-rank)/32) {
		step(a[rank], b[rank])
	}
	step(highest, highest)
	return c
}

func (c staircase) cost(s, t float64) float64 { return math.Pow(math.Abs(s-t), c.order) }

// locate clamps x to the knots, and returns it with the start of its interval.
func (staircase) locate(knots []float64, x float64) (float64, int) {
	x = min(max(x, knots[0]), knots[len(knots)-1])
	return x, max(0, sort.SearchFloat64s(knots, x)-1)
}

// value returns f(s) + g(t).
func (c staircase) value(s, t float64) float64 {
	s, i := c.locate(c.s, s)
	t, j := c.locate(c.t, t)
	return c.cost(s, c.t[i]) - c.g[i] + c.cost(c.s[j+1], t) - c.f[j+1]
}

// floor returns the least that value can be.
func (c staircase) floor() float64 {
	f, g := math.Inf(1), math.Inf(1)
	for k := range len(c.s) - 1 {
		f = min(f, c.cost(min(max(c.t[k], c.s[k]), c.s[k+1]), c.t[k])-c.g[k])
		g = min(g, c.cost(c.s[k+1], min(max(c.s[k+1], c.t[k]), c.t[k+1]))-c.f[k+1])
	}
	return f + g
}

// A pairDual is a function F(x) + G(y) that never exceeds ‖x − y‖^p, fitted to
// pilot draws. Its mean over fresh draws is at most W_p^p, with no upward bias.
type pairDual struct {
	dim     int
	view    pairView
	stairs  []staircase
	weights []float64
	// What the pilot says of the function: its mean and its standard deviation.
	centre, spread float64
}

// newPairDual fits each view to the pilot rows, and keeps the one that gives most.
func newPairDual(a, b []float64, d int, order float64) pairDual {
	var best pairDual
	for i, view := range pairViews(a, b, d) {
		if dual := fitPairDual(view, a, b, d, order); i == 0 || dual.centre > best.centre {
			best = dual
		}
	}
	return best
}

func fitPairDual(view pairView, a, b []float64, d int, order float64) pairDual {
	dual := pairDual{dim: d, view: view}
	from, to := view.sortedFeatures(a, d), view.sortedFeatures(b, d)
	for k := range view.width {
		dual.stairs = append(dual.stairs, newStaircase(from[k], to[k], order))
		dual.weights = append(dual.weights, floats.Distance(from[k], to[k], order))
	}
	// ‖z‖^p ≥ Σ w[k]·|z[k]|^p holds with all weights 1 from order 2 on. Below it,
	// by Hölder's inequality, it holds with the (2 − p)th powers of a unit vector.
	length := max(floats.Norm(dual.weights, 2), math.SmallestNonzeroFloat64)
	for k, w := range dual.weights {
		dual.weights[k] = math.Pow(w/length, max(0, 2-order))
	}
	dual.centre, dual.spread = stat.MeanStdDev(dual.values(a, b), nil)
	return dual
}

// values returns F(x) + G(y) for each row x of a and the same row y of b.
func (p pairDual) values(a, b []float64) []float64 {
	values := make([]float64, len(a)/p.dim)
	s, t := make([]float64, p.view.width), make([]float64, p.view.width)
	for i := range values {
		p.view.apply(a[i*p.dim:(i+1)*p.dim], s)
		p.view.apply(b[i*p.dim:(i+1)*p.dim], t)
		for k, stairs := range p.stairs {
			values[i] += p.weights[k] * stairs.value(s[k], t[k])
		}
	}
	return values
}

// estimate returns the mean of the function over fresh rows, which exceeds
// W_p^p by more than the margin with chance at most level.
//
// With ξ = (value − centre)/depth ≥ −1, 0 < λ < 1 and ψ = −log(1 − λ) − λ, we
// have exp(λξ − ψξ²) ≤ 1 + λξ, and Markov's inequality gives a margin in which
// the variance is the one observed. The pilot alone chooses λ.
func (p pairDual) estimate(a, b []float64, level float64) (mean, margin float64) {
	depth := p.centre
	for k, stairs := range p.stairs {
		depth -= p.weights[k] * stairs.floor()
	}
	values := p.values(a, b)
	n, exponent := float64(len(values)), -math.Log(level)
	if depth <= 0 {
		return 0, 0 // the pilot saw no difference, and nothing is claimed
	}
	lambda := min(0.75, 1/(1+p.spread/depth*math.Sqrt(n/(2*exponent))))
	var squares float64
	for _, v := range values {
		xi := (v - p.centre) / depth
		squares += xi * xi
	}
	return stat.Mean(values, nil), depth * (exponent - (math.Log1p(-lambda)+lambda)*squares) / (lambda * n)
}
