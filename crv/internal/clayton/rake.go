package clayton

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ridge lets a constraint that the others nearly imply go unmet, where meeting
// it would only amplify the error of its target.
const ridge = 1e-11

// rake returns the weights nearest to the given ones, in relative entropy, under
// which every column of features sums to 1 (Deville and Särndal's raking). They
// are the given ones times exp(features·β), with β found by Newton's method.
func rake(weights []float64, features *mat.Dense) []float64 {
	n, k := features.Dims()
	beta, raked := mat.NewVecDense(k, nil), make([]float64, n)
	// tilt sets raked, and returns the convex function that β minimises.
	tilt := func(beta *mat.VecDense) float64 {
		mat.NewVecDense(n, raked).MulVec(features, beta)
		for i, w := range weights {
			raked[i] = w * math.Exp(min(raked[i], 600))
		}
		return floats.Sum(raked) - mat.Sum(beta) + ridge/2*mat.Dot(beta, beta)
	}
	loss := tilt(beta)
	for range 50 {
		step, gain := newtonStep(raked, features, beta)
		if !(gain > 1e-20) {
			break
		}
		var next mat.VecDense
		for length := 1.0; ; length /= 2 {
			next.AddScaledVec(beta, length, step)
			// A tiny gain is lost in the rounding of the loss, and needs no check.
			if now := tilt(&next); now < loss || length*gain < 1e-10 {
				beta, loss = &next, now
				break
			}
		}
		if gain < 1e-14 {
			break
		}
	}
	return raked
}

// newtonStep returns the step for β and twice the fall in the loss that it promises.
func newtonStep(raked []float64, features *mat.Dense, beta *mat.VecDense) (step *mat.VecDense, gain float64) {
	_, k := features.Dims()
	shortfall, hessian := mat.NewVecDense(k, nil), mat.NewSymDense(k, nil)
	for j := range k {
		shortfall.SetVec(j, 1-ridge*beta.AtVec(j))
		hessian.SetSym(j, j, ridge)
	}
	for i, w := range raked {
		row := features.RowView(i)
		shortfall.AddScaledVec(shortfall, -w, row)
		hessian.SymRankOne(hessian, w, row)
	}
	var factor mat.Cholesky
	step = mat.NewVecDense(k, nil)
	if !factor.Factorize(hessian) || factor.SolveVecTo(step, shortfall) != nil {
		return step, 0
	}
	return step, mat.Dot(step, shortfall)
}
