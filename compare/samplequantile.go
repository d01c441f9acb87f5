package compare

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/radix"
	"github.com/crvsim/crvsim/sim"
)

// Quantiles holds the data of a quantile plot for each coordinate.
type Quantiles struct {
	// Probabilities rise from near 0 to near 1, closer together in the tails.
	Probabilities []float64 `json:"probabilities"`
	// Model holds the marginal's quantile at each probability.
	Model []float64 `json:"model"`
	// Sample holds the quantiles of each coordinate: Sample[i][k] goes with Model[k].
	Sample [][]float64 `json:"sample"`
}

// SampleQuantiles sets the quantiles of each coordinate of sample against those
// of the model's marginal. The model's are good enough for a plot, not for a
// table: they come from up to 65,536 draws, seeded by opt.Seed, or from a
// Cornish–Fisher expansion when the marginal is nearly normal.
func SampleQuantiles(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (Quantiles, error) {
	const points = 101
	if err := sampleFits(model, sample); err != nil {
		return Quantiles{}, err
	}
	reference, err := sampleReference(ctx, model.Marginal(), opt)
	if err != nil {
		return Quantiles{}, fmt.Errorf("the quantiles of %s: %w", model, err)
	}
	// Stop short of the last ten values, where a quantile is mostly noise.
	outermost := distuv.UnitNormal.Quantile(min(0.1, 10/float64(min(sample.Len(), len(reference)))))
	q := Quantiles{Probabilities: make([]float64, points)}
	for k := range points {
		q.Probabilities[k] = distuv.UnitNormal.CDF(outermost * (1 - 2*float64(k)/(points-1)))
	}
	pick := func(sorted []float64) []float64 {
		quantiles := make([]float64, points)
		for k, p := range q.Probabilities {
			quantiles[k] = sorted[int(p*float64(len(sorted)))]
		}
		return quantiles
	}
	q.Model = pick(reference)
	for i := range sample.Dim {
		if err := ctx.Err(); err != nil {
			return Quantiles{}, err
		}
		q.Sample = append(q.Sample, pick(radix.Sorted(audit.Column(sample, i))))
	}
	return q, nil
}

// sampleReference returns sorted values that stand for the law of a coordinate.
// A series needs jumps in proportion to the mass, so large masses, where the law
// is nearly normal, take the expansion.
func sampleReference(ctx context.Context, m crv.Measure, opt SampleOptions) ([]float64, error) {
	const (
		mostDraws, leastDraws = 1 << 16, 1 << 10
		jumpBudget            = 2e7
		nearlyNormal          = 0.4 // the skewness of a gamma law of mass 25
	)
	variance := m.Moment(2)
	deviation := math.Sqrt(variance)
	skewness, kurtosis := m.Moment(3)/variance/deviation, m.Moment(4)/variance/variance
	if skewness < nearlyNormal && kurtosis < 2*nearlyNormal*nearlyNormal {
		mean, values := m.Moment(1), make([]float64, mostDraws)
		for k := range values {
			z := distuv.UnitNormal.Quantile((float64(k) + 0.5) / mostDraws)
			z += skewness*(z*z-1)/6 + kurtosis*z*(z*z-3)/24 - skewness*skewness*z*(2*z*z-5)/36
			values[k] = max(0, mean+deviation*z)
		}
		return radix.Sorted(values), nil
	}
	sampler, err := sim.New(crv.Scalar(m), sim.Options{Truncation: sim.Truncation{Tolerance: 0.01}, Seed: opt.Seed, Workers: opt.Workers})
	if err != nil {
		return nil, err
	}
	jumps := sampler.JumpsPerDraw()
	if leastDraws*jumps > 10*jumpBudget {
		return nil, fmt.Errorf("a reference draw would take %.3g jumps, which is too many", jumps)
	}
	values, err := sampler.Sample(ctx, int(max(leastDraws, min(mostDraws, jumpBudget/jumps))))
	return radix.Sorted(values), err
}

// sampleDistance returns W₂ from the sample to the model's comonotone vector,
// and its bound. They only inform, so one that cannot be had is nil.
func sampleDistance(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (distance, bound *float64) {
	if !law.HasVariance(model) {
		return nil, nil
	}
	if theory, err := analytic.Distance(ctx, model, model.Comonotone(), 2); err == nil && theory.HasBound {
		bound = &theory.Bound
	}
	reference, err := sampleReference(ctx, model.Marginal(), opt)
	if err != nil {
		return nil, bound
	}
	// ‖x − y·1‖² = ‖x − x̄·1‖² + d(x̄ − y)², so the means of the rows are all that
	// is transported, and the reference needs no copy for each coordinate.
	d, means := sample.Dim, make([]float64, sample.Len())
	var scatter float64
	for k := range means {
		row := sample.Points[k*d:][:d]
		means[k] = stat.Mean(row, nil)
		for _, x := range row {
			scatter += (x - means[k]) * (x - means[k])
		}
	}
	line, err := empirical.Wasserstein(ctx, empirical.Sample{Dim: 1, Points: means}, empirical.Sample{Dim: 1, Points: reference},
		empirical.Options{Workers: opt.Workers})
	if value := math.Sqrt(scatter/float64(len(means)) + float64(d)*line.Cost); err == nil && value < math.Inf(1) {
		distance = &value
	}
	return distance, bound
}
