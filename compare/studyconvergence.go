package compare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/truncation"
	"gonum.org/v1/gonum/stat"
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
	IndependentDraws = "independent"
	// CoupledDraws is the same when the two are drawn from the same jumps.
	CoupledDraws = "coupled"
	// PooledJumps is the index from the jumps of draws whose masses sum to Size.
	PooledJumps = "index"
	// FiniteLimit is √r·W₂ between the two Lévy measures, each cut to its
	// r = Size largest jumps and normalised. Its target is W*₂ (Proposition 1).
	FiniteLimit = "limit"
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
	if err := checkStudied(model, "convergence"); err != nil {
		return nil, err
	}
	if err := opt.check(); err != nil {
		return nil, err
	}
	bounds, err := analytic.Distance(ctx, model, model.Comonotone(), 2)
	if err != nil {
		return nil, err
	}
	s := &convergenceStudy{model: model, opt: opt, bounds: bounds}
	points, err := s.distances(ctx)
	if err != nil {
		return nil, err
	}
	if model.IsComonotone() {
		return append(points, skippedSeries("the model is its own comonotone vector, so there is nothing to estimate", CoupledDraws, PooledJumps, FiniteLimit)...), nil
	}
	for _, series := range []func(context.Context) ([]ConvergencePoint, error){s.pooledIndex, s.finiteLimit} {
		more, err := series(ctx)
		if err != nil {
			return nil, err
		}
		points = append(points, more...)
	}
	return points, nil
}

// check also sorts the grids and sets the default.
func (opt *ConvergenceOptions) check() (err error) {
	if opt.Replicates == 0 {
		opt.Replicates = DefaultReplicates
	}
	if opt.Replicates < 2 || opt.Replicates > MaxReplicates {
		return fmt.Errorf("replicates = %d is out of range: it must be from 2 to %d", opt.Replicates, MaxReplicates)
	}
	if opt.Draws, err = studyGrid("draws", opt.Draws, 1, 10_000_000); err != nil {
		return err
	}
	if opt.Pooled, err = studyGrid("pooled mass", opt.Pooled, 1e-9, 1e9); err != nil {
		return err
	}
	opt.Radii, err = studyGrid("r", opt.Radii, 1e-30, 1e30)
	return err
}

type convergenceStudy struct {
	model  crv.Model
	opt    ConvergenceOptions
	bounds analytic.DistanceResult
}

// stage returns the progress function of one of the study's three parts.
func (s *convergenceStudy) stage(part int64) func(done, total int64) {
	if s.model.IsComonotone() {
		return s.opt.Progress
	}
	return studyStage(s.opt.Progress, part, 3)
}

// logNegligible returns the log of the size below which the jumps of a series
// add a negligible variance to each coordinate: in all, a thousandth of W*₂² or,
// if that is zero, a ten-thousandth of the whole.
func (s *convergenceStudy) logNegligible(series *truncation.Series) float64 {
	variance := s.bounds.Cost / float64(s.model.Dim()) / 1e3
	if s.model.IsComonotone() {
		variance = s.model.Marginal().Moment(2) / 1e4
	}
	return series.LogThreshold(math.Log(variance) / 2)
}

// horizon returns how many of the model's jumps are not negligible.
func (s *convergenceStudy) horizon() float64 {
	series := truncation.New(s.model, false)
	return series.Sizes.TailAtLog(s.logNegligible(series))
}

func skippedSeries(why string, series ...string) []ConvergencePoint {
	points := make([]ConvergencePoint, len(series))
	for i, name := range series {
		points[i] = ConvergencePoint{Series: name, Note: why}
	}
	return points
}

// summarise turns each size's replicates into a point. The target may be NaN.
func summarise(series string, sizes []float64, replicates [][]float64, target float64) []ConvergencePoint {
	points := make([]ConvergencePoint, len(sizes))
	var logSizes, logErrors []float64
	for i, values := range replicates {
		slices.Sort(values)
		rmse := math.Sqrt(stat.MomentAbout(2, values, target, nil))
		p := ConvergencePoint{Series: series, Size: &sizes[i], Replicates: len(values), Target: studyValue(target), RMSE: studyValue(rmse)}
		if p.Mean = studyValue(stat.Mean(values, nil)); len(values) > 1 {
			p.Spread = studyValue(stat.StdDev(values, nil))
			outer := len(values) / 10
			p.P10, p.P90 = studyValue(values[outer]), studyValue(values[len(values)-1-outer])
		}
		if points[i] = p; i >= min(len(sizes)/2, len(sizes)-3) && rmse > 0 {
			logSizes, logErrors = append(logSizes, math.Log(sizes[i])), append(logErrors, math.Log(rmse))
		}
	}
	if len(logSizes) > 1 {
		_, slope := stat.LinearRegression(logSizes, logErrors, nil, false)
		for i := range points {
			points[i].Rate = studyValue(slope)
		}
	}
	return points
}
