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
	// Methods names the methods to study. Empty means all: Sticks and Finite take most of the time.
	Methods []string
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
	LargestJumps   = cuts.LargestName
	AboveThreshold = cuts.ThresholdName
	Sticks         = cuts.SticksName
	Finite         = cuts.FiniteName
	NoRemainder    = cuts.NoneName
	MeanAdded      = cuts.MeanName
	Dropped        = cuts.DropName
)

// A TruncationPoint is the relative error of one way to cut the series: a Method and a
// Remainder, at a number of Jumps or a Threshold. Exact is the formula's value, and
// Simulated, with its margin from Low to High, gives the Verdict on it. Under Normalize,
// Notice bounds the total variation between the laws of the Observations with and
// without the cut. docs/studies.md describes every field under its JSON key.
type TruncationPoint = cuts.Point

// StudyTruncation shows how the error of a draw falls as its series keeps more
// jumps: the largest ones or those above a threshold, with the remainder's mean
// added or the remainder dropped. Under Normalize it also shows Sticks, the first
// atoms in size-biased order, and the Finite approximation, which has NoRemainder.
// The last points, which have a Tolerance, are the levels at which each of these meets it.
func StudyTruncation(ctx context.Context, model crv.Model, opt TruncationOptions) ([]TruncationPoint, error) {
	checked, err := opt.checked()
	if err := cmp.Or(err, prepare(ctx, model.AtMeanMass())); err != nil {
		return nil, err
	}
	return cuts.Study(ctx, model, checked)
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
		Tolerance: tolerance, Level: level, Jumps: jumps, Thresholds: thresholds, Methods: opt.Methods,
		Observations: opt.Observations, Draws: opt.Draws, Workers: opt.Workers, Seed: opt.Seed, Progress: opt.Progress,
	}, cmp.Or(errLevel, errJumps, errThresholds, series.CheckTolerance(tolerance), verdict.Workers(opt.Workers))
}
