package cubature

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A Peak is a Density with its mode, and the normal law that fits it there.
type Peak struct {
	Density
	mode []float64
	top  float64 // the log-density at the mode
	// factor is the lower Cholesky factor of the normal law's covariance.
	factor *mat.TriDense
	// valley is how far the log-density falls on the way to another mode that matters, or 0.
	valley float64
}

var errSeparateModes = errors.New("its density has modes that lie too far apart")

// FindPeak climbs from the density's Start. It looks for other modes along the diagonal and,
// in few dimensions, along each axis.
func FindPeak(ctx context.Context, d Density) (*Peak, error) {
	const mostRestarts = 5
	functions, p := newPool(ctx, d), &Peak{Density: d, mode: slices.Clone(d.Start)}
	for range mostRestarts {
		if err := p.climb(functions); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		higher := p.scan(functions)
		if higher == nil {
			return p, ctx.Err()
		}
		p.mode = higher
	}
	return nil, errSeparateModes
}

// climb is Newton's method. It takes differences along a basis in which the last Hessian was
// the identity, so that a ridge costs no digits.
func (p *Peak) climb(functions *pool) error {
	const mostSteps, firstScale, settled = 200, 0.01, 1e-3
	dim, f := len(p.mode), functions.function(0)
	basis, gradient := mat.NewDense(dim, dim, nil), mat.NewVecDense(dim, nil)
	for i := range dim {
		basis.Set(i, i, firstScale)
	}
	for range mostSteps {
		p.top = f.Gradient(p.mode, gradient.RawVector().Data)
		if math.IsNaN(p.top+mat.Sum(gradient)) || math.IsInf(p.top, 0) {
			return ErrRange
		}
		stretch, ok := p.whiten(functions, basis, gradient)
		if !ok {
			return ErrRange
		}
		var slope, step mat.VecDense
		slope.MulVec(basis.T(), gradient)
		step.MulVec(basis, &slope)
		if gain := p.searchLine(f, step.RawVector().Data); gain < settled+p.Noise && stretch < 2 {
			break
		}
	}
	// basis·basisᵀ is the covariance, and an LQ factorization gives its root without squaring it.
	var lq mat.LQ
	var lower mat.Dense
	lq.Factorize(basis)
	lq.LTo(&lower)
	p.factor = mat.NewTriDense(dim, mat.Lower, nil)
	for j := range dim {
		for i := j; i < dim; i++ {
			p.factor.SetTri(i, j, lower.At(i, j)*math.Copysign(1, lower.At(j, j)))
		}
	}
	return nil
}

// whiten changes the basis to one in which the Hessian is minus the identity. It returns the
// largest factor by which it stretched or shrank a direction.
func (p *Peak) whiten(functions *pool, basis *mat.Dense, gradient *mat.VecDense) (stretch float64, ok bool) {
	const difference, mostStretch, longest = 0.02, 30, 8
	dim := len(p.mode)
	changes := mat.NewDense(dim, dim, nil) // of the gradient, along each direction in turn
	functions.each(dim, 2, func(f Function, k int) {
		z, change := slices.Clone(p.mode), changes.RawRowView(k)
		for i := range z {
			z[i] += difference * basis.At(i, k)
		}
		f.Gradient(z, change)
		for i := range change {
			change[i] = (change[i] - gradient.AtVec(i)) / difference
		}
	})
	var hessian, directions mat.Dense
	hessian.Mul(changes, basis)
	symmetric := mat.NewSymDense(dim, nil)
	for i := range dim {
		for j := range i + 1 {
			symmetric.SetSym(i, j, (hessian.At(i, j)+hessian.At(j, i))/2)
		}
	}
	var eigen mat.EigenSym
	if sum := mat.Sum(symmetric); math.IsNaN(sum) || math.IsInf(sum, 0) || !eigen.Factorize(symmetric, true) {
		return 0, false
	}
	eigen.VectorsTo(&directions)
	basis.Mul(basis, &directions)
	for k, curvature := range eigen.Values(nil) {
		column := basis.ColView(k).(*mat.VecDense)
		scale := min(1/math.Sqrt(math.Abs(curvature)), mostStretch, longest/mat.Norm(column, math.Inf(1)))
		column.ScaleVec(scale, column)
		stretch = max(stretch, scale, 1/scale)
	}
	return stretch, true
}

// searchLine moves the mode by a multiple of the step, and returns the gain.
func (p *Peak) searchLine(f Function, step []float64) (gain float64) {
	const mostHalvings, mostDoublings, longest = 30, 10, 50.0
	start, before := slices.Clone(p.mode), p.top
	z := make([]float64, len(step))
	improves := func(length float64) bool {
		for i := range z {
			z[i] = start[i] + length*step[i]
		}
		value := f.Log(z)
		if !(value > p.top) {
			return false
		}
		p.top = value
		copy(p.mode, z)
		return true
	}
	length := min(1, longest/max(slices.Max(step), -slices.Min(step)))
	if improves(length) {
		for k := 1; k <= mostDoublings && improves(math.Ldexp(length, k)); k++ {
		}
	} else {
		for k := 1; k <= mostHalvings && !improves(math.Ldexp(length, -k)); k++ {
		}
	}
	return p.top - before
}

// scan returns a point that is higher than the mode, if it finds one. Otherwise it sets the valley.
func (p *Peak) scan(functions *pool) (higher []float64) {
	const matters = 20
	dim, distances := len(p.mode), p.scanDistances()
	steps := len(distances)
	directions := [][]float64{slices.Repeat([]float64{1}, dim)}
	for i := 0; i < dim && 1 < dim && dim <= mostNested; i++ {
		directions = append(directions, make([]float64, dim))
		directions[i+1][i] = 1
	}
	points, values := make([][]float64, 2*len(directions)*steps), make([]float64, 2*len(directions)*steps)
	functions.each(len(points), 1, func(f Function, k int) {
		ray := k / steps
		distance := distances[k%steps] * float64(1-2*(ray%2))
		points[k] = slices.Clone(p.mode)
		for i, along := range directions[ray/2] {
			points[k][i] += distance * along
		}
		values[k] = orNothing(f.Log(points[k]))
	})
	if best := slices.Index(values, slices.Max(values)); values[best] > p.top+1 {
		return points[best]
	}
	p.valley = 0
	for ray := range slices.Chunk(values, steps) {
		lowest := p.top
		for _, value := range ray {
			if value > lowest+1 && value > p.top-matters {
				p.valley = max(p.valley, p.top-lowest)
			}
			lowest = min(lowest, value)
		}
	}
	return nil
}

// scanDistances returns distances that grow apart, but nearby do not step over a spike.
func (p *Peak) scanDistances() (distances []float64) {
	const firstStep, growth, farthest, leastStep = 0.4, 0.08, 45, 1e-3
	for distance := 0.0; distance < farthest; {
		step := firstStep + growth*distance
		if distance < 2*spikeRange {
			step = max(min(step, spikeStep*p.Finest), leastStep)
		}
		distance += step
		distances = append(distances, distance)
	}
	return distances
}
