package compare

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/converge"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// The default and the largest number of replicates in StudyConvergence.
const (
	DefaultReplicates = 20
	MaxReplicates     = 10_000
)

// ConvergenceOptions say how StudyConvergence works. The zero value is a good
// default: grids as long as a few seconds allow.
type ConvergenceOptions struct {
	// Draws is the grid of sample sizes, for the two empirical distances.
	Draws []int
	// Pooled is the grid of mass × draws, for the index from pooled jumps.
	Pooled []float64
	// Radii is the grid of r, the number of jumps that Proposition 1 keeps.
	Radii []float64
	// Replicates is the number of replicates at the largest size, or 0 for the default.
	// Smaller sizes share out the same draws among more, up to ten times as many.
	Replicates int
	Seed       uint64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers  int
	Progress func(done, total int64)
}

// The values of ConvergencePoint.Series.
const (
	// IndependentDraws is W₂ between Size draws of the vector and as many of the
	// comonotone vector, made apart. Its target is the true W₂.
	IndependentDraws = converge.Independent
	// CoupledDraws is the same when the two are drawn from the same jumps.
	CoupledDraws = converge.Coupled
	// PooledJumps is the index from the jumps of draws whose masses sum to Size.
	PooledJumps = converge.Pooled
	// FiniteLimit is √r·W₂ between the two Lévy measures, each cut to its
	// r = Size largest jumps and normalised. Its target is W*₂ (Proposition 1).
	FiniteLimit = converge.Limit
)

// A ConvergencePoint sums up the replicates of one Series at one Size: their Mean,
// Spread and outer deciles P10 and P90, their RMSE about the Target, and the Rate at
// which that falls. docs/studies.md describes every field under its JSON key.
type ConvergencePoint = converge.Point

// StudyConvergence shows how four estimates near their targets as their samples
// grow: see IndependentDraws, CoupledDraws, PooledJumps and FiniteLimit.
func StudyConvergence(ctx context.Context, model crv.Model, opt ConvergenceOptions) ([]ConvergencePoint, error) {
	if err := checkStudied(ctx, model, "convergence"); err != nil {
		return nil, err
	}
	checked, err := opt.checked()
	if err != nil {
		return nil, err
	}
	return converge.Study(ctx, model, checked)
}

func (opt ConvergenceOptions) checked() (converge.Options, error) {
	replicates := cmp.Or(opt.Replicates, DefaultReplicates)
	if replicates < 2 || replicates > MaxReplicates {
		return converge.Options{}, fmt.Errorf("replicates = %d is out of range: it must be from 2 to %d", replicates, MaxReplicates)
	}
	draws, errDraws := study.Grid("draws", opt.Draws, 1, 10_000_000)
	pooled, errPooled := study.Grid("pooled mass", opt.Pooled, 1e-9, 1e9)
	radii, errRadii := study.Grid("r", opt.Radii, 1e-30, 1e30)
	return converge.Options{
		Draws: draws, Pooled: pooled, Radii: radii, Replicates: replicates,
		Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress,
	}, cmp.Or(errDraws, errPooled, errRadii, verdict.Workers(opt.Workers))
}
