package compare

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// sampleDistance returns W₂ from the sample to the model's comonotone vector,
// and its bound. They only inform, so one that cannot be had is nil.
func sampleDistance(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (distance, bound *float64) {
	if model.Validate() != nil || math.IsInf(model.Marginal().Moment(2), 1) {
		return nil, nil
	}
	if _, err := model.Total(); err == nil { // without it, the bound would take seconds
		if theory, err := analytic.Distance(ctx, model, model.Comonotone(), 2); err == nil {
			bound = &theory.Bound
		}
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

// sampleReference draws totals that stand for the law of a coordinate. A short
// series costs less than tabulating the law of its remainder.
func sampleReference(ctx context.Context, m crv.Measure, opt SampleOptions) ([]float64, error) {
	const draws, shortSeries, mostJumps = 1 << 16, 100, 3000
	how := sim.Options{Truncation: sim.Truncation{Tolerance: 0.01, Mean: true}, Seed: opt.Seed, FixedSeed: true, Workers: opt.Workers}
	sampler, err := sim.New(crv.Scalar(m), how)
	if err != nil || sampler.JumpsPerDraw() > shortSeries {
		how.Truncation.Mean = false
		sampler, err = sim.New(crv.Scalar(m), how)
	}
	if err != nil {
		return nil, err
	}
	if jumps := sampler.JumpsPerDraw(); jumps > mostJumps {
		return nil, fmt.Errorf("a reference draw would take %.3g jumps, which is too many", jumps)
	}
	return sampler.Sample(ctx, draws)
}
