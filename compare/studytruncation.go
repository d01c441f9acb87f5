package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/truncation"
)

// DefaultStudyTolerance is the relative error that StudyTruncation aims at, unless told otherwise.
const DefaultStudyTolerance = 0.01

// TruncationOptions say how StudyTruncation works. The zero value is a good default.
type TruncationOptions struct {
	// Tolerance is the relative error whose level is sought. Zero means DefaultStudyTolerance.
	Tolerance float64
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
// relative: a coordinate's root mean squared error over Unit. A value that is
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
	// Verdict is Fail if Exact is outside the margin, and Inconclusive if the
	// margin reaches down to zero or there is none.
	Verdict Verdict `json:"verdict"`
	// Tolerance is set on the last four points, which are the levels that it needs.
	Tolerance *float64 `json:"tolerance"`
	// Unit names what errors are relative to: a coordinate's standard deviation or,
	// if that is infinite, the size that one of its jumps exceeds on average.
	Unit string `json:"unit"`
	Note string `json:"note,omitempty"`
}

// StudyTruncation shows how the error of a draw falls as its series keeps more
// jumps: the largest ones or those above a threshold, with the remainder's mean
// added or the remainder dropped. The last four points are the levels at which
// each of these meets the tolerance.
func StudyTruncation(ctx context.Context, model crv.Model, opt TruncationOptions) ([]TruncationPoint, error) {
	if model.Dim() == 0 {
		return nil, errNothingToStudy
	}
	opt.Tolerance, opt.Level = cmp.Or(opt.Tolerance, DefaultStudyTolerance), cmp.Or(opt.Level, DefaultLevel)
	if err := opt.check(); err != nil {
		return nil, err
	}
	cuts, err := opt.exactCuts(ctx, model)
	if err != nil {
		return nil, err
	}
	if err := simulateCuts(ctx, model, cuts, opt); err != nil {
		return nil, err
	}
	unit := "standard deviation"
	if math.IsInf(model.Marginal().Moment(2), 1) {
		unit = "typical largest jump"
	}
	points := make([]TruncationPoint, len(cuts))
	for i, c := range cuts {
		c.Unit = unit
		points[i] = c.TruncationPoint
	}
	return points, nil
}

// exactCuts returns the grid of each of the four ways, and then the level that each needs.
func (opt TruncationOptions) exactCuts(ctx context.Context, model crv.Model) ([]studiedCut, error) {
	added, errAdded := analytic.NewTruncation(model, false)
	dropped, errDropped := analytic.NewTruncation(model, true)
	if err := cmp.Or(errAdded, errDropped); err != nil {
		return nil, err
	}
	ways := []cutWay{
		{added, LargestJumps, MeanAdded}, {dropped, LargestJumps, Dropped},
		{added, AboveThreshold, MeanAdded}, {dropped, AboveThreshold, Dropped},
	}
	needs := make([]studiedCut, len(ways))
	errNeeds := studyEach(ctx, len(ways), opt.Workers, nil, func(w int) error {
		needs[w] = ways[w].needed(opt.Tolerance)
		return nil
	})
	var grid []studiedCut
	var wayOf []cutWay
	for w, way := range ways {
		// Both remainders share the grid of the mean added: dropping can need 1e21 jumps.
		for _, level := range opt.levels(way, needs[w-w%2]) {
			grid, wayOf = append(grid, studiedCut{level: level}), append(wayOf, way)
		}
	}
	errGrid := studyEach(ctx, len(grid), opt.Workers, nil, func(i int) error {
		grid[i] = wayOf[i].at(grid[i].level)
		return nil
	})
	return append(grid, needs...), cmp.Or(errNeeds, errGrid)
}

// check also sorts the grids.
func (opt *TruncationOptions) check() (err error) {
	switch {
	case opt.Draws < 0:
		return fmt.Errorf("draws = %d is out of range: it must be at least 1", opt.Draws)
	case !(opt.Level > 0 && opt.Level < 1):
		return fmt.Errorf("level = %g is out of range: it must be above 0 and below 1", opt.Level)
	}
	if opt.Jumps, err = studyGrid("jumps", opt.Jumps, 1, math.MaxInt); err != nil {
		return err
	}
	if opt.Thresholds, err = studyGrid("threshold", opt.Thresholds, 1e-300, 1e300); err != nil {
		return err
	}
	slices.Reverse(opt.Thresholds)
	return truncation.CheckTolerance(opt.Tolerance)
}

// levels returns the grid of one method, from few jumps to many.
func (opt TruncationOptions) levels(way cutWay, need studiedCut) []float64 {
	const points = 10
	var jumps []float64
	for _, n := range opt.Jumps {
		jumps = append(jumps, float64(n))
	}
	top := 1000.0
	if need.Jumps != nil && *need.Jumps > 0 {
		top = *need.Jumps
	}
	switch {
	case way.method == LargestJumps && len(jumps) > 0:
		return jumps
	case way.method == LargestJumps:
		return roundSteps(fineSteps, 1, max(1.2*top, 3), points)
	case len(opt.Thresholds) > 0:
		return opt.Thresholds
	case len(jumps) == 0:
		jumps = roundSteps(fineSteps, 0, top, points)
	}
	var thresholds []float64
	for _, n := range jumps {
		// There is none if it underflows, or if the model has too few jumps.
		if threshold := way.formula.ThresholdKeeping(n); threshold > 1e-300 && threshold < 1e300 {
			thresholds = append(thresholds, threshold)
		}
	}
	return slices.Compact(thresholds)
}

// A cutWay is one of the four ways to truncate.
type cutWay struct {
	formula           analytic.Truncation
	method, remainder string
}

// A studiedCut is a point with what its simulation needs.
type studiedCut struct {
	TruncationPoint
	level       float64 // the number of jumps, or the threshold
	meanSquared float64
}

func (w cutWay) at(level float64) studiedCut {
	c := studiedCut{level: level, TruncationPoint: TruncationPoint{Method: w.method, Remainder: w.remainder, Verdict: Inconclusive}}
	errorAt := w.formula.Largest
	if w.method == AboveThreshold {
		errorAt, c.Threshold = w.formula.Above, &level
	}
	exact, err := errorAt(level)
	if err != nil {
		c.Jumps, c.Note = &level, err.Error()
		return c
	}
	c.Jumps, c.Exact, c.meanSquared = studyValue(exact.Jumps), studyValue(exact.Relative), exact.MeanSquared
	if c.Exact == nil {
		c.Note = "the mean squared error is infinite"
	}
	return c
}

// needed returns the level that meets the tolerance. A threshold is rounded down to three digits.
func (w cutWay) needed(tolerance float64) studiedCut {
	levelFor := w.formula.JumpsFor
	if w.method == AboveThreshold {
		levelFor = w.formula.ThresholdFor
	}
	level, err := levelFor(tolerance)
	if err != nil {
		return studiedCut{TruncationPoint: TruncationPoint{
			Method: w.method, Remainder: w.remainder, Verdict: Inconclusive, Tolerance: &tolerance, Note: err.Error(),
		}}
	}
	if w.method == AboveThreshold {
		power := int(math.Floor(math.Log10(level))) - 2
		level, _ = strconv.ParseFloat(fmt.Sprintf("%.0fe%d", math.Floor(level/math.Pow10(power)), power), 64)
	}
	c := w.at(level)
	c.Tolerance = &tolerance
	return c
}
