package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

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

// A ConvergencePoint sums up the replicates of one estimate at one size. A
// series that makes no sense for the model, or is too costly, has one point with
// no replicates, whose Note says why.
type ConvergencePoint struct {
	Series     string   `json:"series"`
	Size       *float64 `json:"size"`
	Replicates int      `json:"replicates"`
	// Mean and Spread are the mean and standard deviation of the replicates, and
	// P10 and P90 their outer deciles. None is a confidence interval for Target.
	Mean   *float64 `json:"mean"`
	Spread *float64 `json:"spread"`
	P10    *float64 `json:"p10"`
	P90    *float64 `json:"p90"`
	// Target is the limit, and RMSE the replicates' root mean squared distance from it.
	Target *float64 `json:"target"`
	RMSE   *float64 `json:"rmse"`
	// Rate is the slope of log RMSE against log Size, fitted over the larger half
	// of the series' sizes.
	Rate *float64 `json:"rate"`
	// Lower and Bound are the analytic bounds on the true W₂, and AboveBound is the
	// share of the replicates that exceed Bound.
	Lower      *float64 `json:"lower"`
	Bound      *float64 `json:"bound"`
	AboveBound *float64 `json:"above_bound"`
	Note       string   `json:"note,omitempty"`
}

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
	all, err := converge.Study(ctx, model, checked)
	if err != nil {
		return nil, err
	}
	var points []ConvergencePoint
	for _, series := range all {
		points = append(points, summarise(series)...)
	}
	return points, nil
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
		Draws: draws, Pooled: pooled, Radii: radii, Replicates: replicates, Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress,
	}, cmp.Or(errDraws, errPooled, errRadii, verdict.Workers(opt.Workers))
}

// summarise turns each size's replicates into a point.
func summarise(s converge.Series) []ConvergencePoint {
	if len(s.Sizes) == 0 {
		return []ConvergencePoint{{Series: s.Name, Note: s.Note}}
	}
	points := make([]ConvergencePoint, len(s.Sizes))
	for i, values := range s.Replicates {
		p := ConvergencePoint{
			Series: s.Name, Size: &s.Sizes[i], Replicates: len(values), Mean: optional(stat.Mean(values, nil)),
			Target: optional(s.Target), RMSE: optional(s.RMSE(i)), Rate: optional(s.Rate()), Note: s.Note,
		}
		if outer := len(values) / 10; len(values) > 1 {
			p.Spread, p.P10, p.P90 = optional(stat.StdDev(values, nil)), &values[outer], &values[len(values)-1-outer]
		}
		if s.Bounds != nil {
			within, _ := slices.BinarySearch(values, math.Nextafter(s.Bounds.Bound, math.Inf(1)))
			p.Lower, p.Bound, p.AboveBound = &s.Bounds.Lower, &s.Bounds.Bound, optional(float64(len(values)-within)/float64(len(values)))
		}
		points[i] = p
	}
	return points
}
