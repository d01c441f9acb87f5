package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/cuts"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/verdict"
)

// DefaultStudyTolerance is the relative error that StudyTruncation aims at, unless told otherwise.
const DefaultStudyTolerance = 0.01

// TruncationOptions say how StudyTruncation works. The zero value is a good default.
type TruncationOptions struct {
	// Tolerance is the relative error whose level is sought. Zero means DefaultStudyTolerance.
	Tolerance float64
	// Normalize studies the measures divided by their totals. Exact is then the
	// expected share that a cut leaves out, and Tolerance applies to Notice.
	Normalize bool
	// Observations is their number from all the normalised measures together, or 0
	// for one. Giving it implies Normalize.
	Observations int
	// Jumps and Thresholds are the grids. By default each ends just past the
	// tolerance. Given Jumps alone, the thresholds keep as many jumps on average.
	Jumps      []int
	Thresholds []float64
	// Draws is the number of draws, or 0 for as many as a few seconds allow.
	Draws int
	// Level bounds the chance that any point fails falsely. Zero means DefaultLevel.
	Level float64
	Seed  uint64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers  int
	Progress func(done, total int64)
}

// The values of TruncationPoint.Method and TruncationPoint.Remainder.
const (
	LargestJumps   = "largest"
	AboveThreshold = "threshold"
	MeanAdded      = "mean"
	Dropped        = "drop"
)

// A TruncationPoint is the error of one way to cut the series. Errors are
// relative: a coordinate's root mean squared error over Unit or, under Normalize,
// the expected share of its total that is left out, in the worst coordinate. A value that is
// infinite, or was not simulated, is nil.
type TruncationPoint struct {
	Method    string `json:"method"`
	Remainder string `json:"remainder"`
	// Jumps is the number of jumps in a draw, or under a threshold its mean. It is
	// nil only where no level meets the tolerance.
	Jumps     *float64 `json:"jumps"`
	Threshold *float64 `json:"threshold"`
	// Exact is the formula's value.
	Exact *float64 `json:"exact"`
	// Simulated compares each truncated draw with the whole draw from the same
	// jumps. Low and High are its finite-sample margin: if the formula is right,
	// Exact lies between them at every point, except with chance Level.
	Simulated *float64 `json:"simulated"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	// Empirical is W₂ between the truncated and the whole draws, on the same
	// scale. It may pair them better than their jumps do. It uses only the first
	// draws: up to 1000 of a vector.
	Empirical *float64 `json:"empirical"`
	Draws     int      `json:"draws"`
	// Notice is set under Normalize. It bounds the chance that so many Observations
	// notice the cut: the total variation between their laws with and without it.
	// With the remainder's mean added, an observation that falls on that mass must
	// take a fresh value from the base distribution.
	Notice       *float64 `json:"notice,omitempty"`
	Observations int      `json:"observations,omitempty"`
	// Verdict is Fail if Exact is outside the margin, and Inconclusive if the
	// margin reaches down to zero or there is none.
	Verdict Verdict `json:"verdict"`
	// Tolerance is set on the last four points, which are the levels that it needs.
	Tolerance *float64 `json:"tolerance"`
	// Unit names what errors are relative to: a coordinate's standard deviation or,
	// if that is infinite, the size that one of its jumps exceeds on average. Under
	// Normalize it is the total.
	Unit string `json:"unit"`
	Note string `json:"note,omitempty"`
}

// StudyTruncation shows how the error of a draw falls as its series keeps more
// jumps: the largest ones or those above a threshold, with the remainder's mean
// added or the remainder dropped. The last four points are the levels at which
// each of these meets the tolerance.
func StudyTruncation(ctx context.Context, model crv.Model, opt TruncationOptions) ([]TruncationPoint, error) {
	checked, err := opt.checked()
	if err := cmp.Or(err, prepare(ctx, model)); err != nil {
		return nil, err
	}
	all, err := cuts.Study(ctx, model, checked)
	if err != nil {
		return nil, err
	}
	unit := "standard deviation"
	if checked.Observations > 0 {
		unit = "total"
	} else if math.IsInf(model.Marginal().Moment(2), 1) {
		unit = "typical largest jump"
	}
	points := make([]TruncationPoint, len(all))
	for i, c := range all {
		p := TruncationPoint{
			Method: LargestJumps, Remainder: MeanAdded, Jumps: optional(c.Jumps), Exact: optional(c.Exact),
			Simulated: optional(c.Simulated), Low: optional(c.Low), High: optional(c.High), Empirical: optional(c.Empirical),
			Notice: optional(c.Notice), Observations: checked.Observations,
			Draws: c.Draws, Verdict: c.Verdict, Unit: unit, Note: c.Note,
		}
		if c.Method == cuts.Threshold {
			p.Method, p.Threshold = AboveThreshold, optional(c.Level)
		}
		if c.Drop {
			p.Remainder = Dropped
		}
		if c.Needed {
			p.Tolerance = &checked.Tolerance
		}
		points[i] = p
	}
	return points, nil
}

func (opt TruncationOptions) checked() (cuts.Options, error) {
	if opt.Draws < 0 {
		return cuts.Options{}, fmt.Errorf("draws = %d is out of range: it must be at least 1", opt.Draws)
	}
	if opt.Observations < 0 {
		return cuts.Options{}, fmt.Errorf("observations = %d is out of range: it must be at least 1", opt.Observations)
	}
	if opt.Normalize {
		opt.Observations = max(opt.Observations, 1)
	}
	tolerance := cmp.Or(opt.Tolerance, DefaultStudyTolerance)
	level, errLevel := verdict.Level(opt.Level)
	jumps, errJumps := study.Grid("jumps", opt.Jumps, 1, math.MaxInt)
	thresholds, errThresholds := study.Grid("threshold", opt.Thresholds, 1e-300, 1e300)
	return cuts.Options{
		Tolerance: tolerance, Level: level, Jumps: jumps, Thresholds: thresholds,
		Observations: opt.Observations, Draws: opt.Draws, Workers: opt.Workers, Seed: opt.Seed, Progress: opt.Progress,
	}, cmp.Or(errLevel, errJumps, errThresholds, series.CheckTolerance(tolerance), verdict.Workers(opt.Workers))
}
