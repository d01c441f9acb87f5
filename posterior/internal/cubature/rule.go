package cubature

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/internal/blocks"
)

const (
	// mostNested is the largest dimension of nested rules.
	mostNested = 3
	// replicates is the number of shifts of the low-discrepancy points.
	replicates = 16
	// standardErrors make a stated error: Student's law on 15 degrees exceeds 5 once in 6000 times.
	standardErrors = 5
)

// A Rule is the integral of a density, with weighted points that stand for its law.
type Rule struct {
	// LogIntegral is the logarithm of the integral, and Error bounds the error of that.
	LogIntegral, Error float64
	// Points have Weights that add up to 1.
	Points  [][]float64
	Weights []float64
	// Sampled says that the points are random, and that point k belongs to replicate k mod 16.
	Sampled bool
}

// Integrate returns the density's rule.
func (p *Peak) Integrate(ctx context.Context) (*Rule, error) {
	if len(p.mode) <= mostNested {
		return p.integrateNested(ctx)
	}
	return p.integrateSampled(ctx)
}

// An Integrand adds a weight times its values at a point to some sums.
type Integrand func(z []float64, weight float64, sums []float64)

// Mean returns the means of count functions under the density, and the error of each. For nested
// rules that takes each function to be no rougher than the density. newIntegrand is called once for each worker.
func (r *Rule) Mean(ctx context.Context, count, workers int, newIntegrand func() Integrand) (means, errs []float64, err error) {
	means, errs = make([]float64, count), make([]float64, count)
	products, weightSquares := make([]float64, count), 0.0
	err = blocks.Run(ctx, replicates, workers, func() blocks.Worker {
		integrand, sums := newIntegrand(), make([]float64, count)
		return func(replicate int) func() error {
			clear(sums)
			weight := 0.0
			first, end, stride := r.part(replicate)
			for k := first; k < end && ctx.Err() == nil; k += stride {
				if r.Weights[k] > 0 {
					integrand(r.Points[k], r.Weights[k], sums)
					weight += r.Weights[k]
				}
			}
			return func() error {
				for j, sum := range sums {
					means[j] += sum
					errs[j] += sum * sum
					products[j] += sum * weight
				}
				weightSquares += weight * weight
				return ctx.Err()
			}
		}
	})
	for j, mean := range means {
		variance := (errs[j] - 2*mean*products[j] + mean*mean*weightSquares) * replicates / (replicates - 1)
		errs[j] = 2 * r.Error * math.Abs(mean)
		if r.Sampled {
			errs[j] = standardErrors * math.Sqrt(max(variance, 0))
		}
	}
	return means, errs, err
}

// part returns the indices of a replicate. For nested rules it is a run of neighbours, which share coordinates.
func (r *Rule) part(replicate int) (first, end, stride int) {
	if r.Sampled {
		return replicate, len(r.Points), replicates
	}
	return replicate * len(r.Points) / replicates, (replicate + 1) * len(r.Points) / replicates, 1
}

// setPoints normalizes the weights, which come as logarithms. The lightest become 0.
func (r *Rule) setPoints(points [][]float64, logWeights []float64) {
	const negligible = 1e-10 // of the mean weight
	r.Points, r.Weights = points, logWeights
	total := 0.0
	for k, logWeight := range logWeights {
		r.Weights[k] = math.Exp(logWeight - r.LogIntegral)
		total += r.Weights[k]
	}
	for k := range r.Weights {
		if r.Weights[k] /= total; r.Weights[k]*float64(len(points)) < negligible {
			r.Weights[k] = 0
		}
	}
}
