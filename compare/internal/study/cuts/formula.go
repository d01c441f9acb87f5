package cuts

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study/share"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// A formula gives the exact values of cuts.
type formula interface {
	// fill sets the values of a cut whose way and level are set.
	fill(c *Cut) error
	// levelFor returns the level that just meets the tolerance.
	levelFor(way Way, tolerance float64) (float64, error)
}

func newFormula(model crv.Model, series *series.Representation, opt Options) (formula, error) {
	if opt.Observations > 0 {
		coordinates, err := share.Coordinates(model)
		return &shareFormula{series, coordinates, float64(opt.Observations), model.IsComonotone(), commonBase(model, series)}, err
	}
	added, errAdded := analytic.NewTruncation(model, false)
	dropped, errDropped := analytic.NewTruncation(model, true)
	return errorFormula{series, map[bool]analytic.Truncation{false: added, true: dropped}}, cmp.Or(errAdded, errDropped)
}

// errorFormula gives the root mean squared error of a total, over all the
// coordinates together. Its levels bring each of them within the tolerance.
type errorFormula struct {
	series *series.Representation
	byDrop map[bool]analytic.Truncation
}

func (f errorFormula) fill(c *Cut) error {
	errorAt := f.byDrop[c.Drop].Largest
	if c.Threshold {
		errorAt = f.byDrop[c.Drop].Above
	}
	exact, err := errorAt(c.Level)
	if err != nil {
		return err
	}
	if c.Exact, c.meanSquared = f.series.Relative(exact.MeanSquared), exact.MeanSquared; math.IsInf(c.Exact, 1) {
		return errors.New("the mean squared error is infinite")
	}
	if c.meanSquared < 1e-200 {
		c.Note = "an error of next to nothing is not simulated"
	}
	return nil
}

func (f errorFormula) levelFor(way Way, tolerance float64) (float64, error) {
	if way.Threshold {
		return f.byDrop[way.Drop].ThresholdFor(tolerance)
	}
	return f.byDrop[way.Drop].JumpsFor(tolerance)
}

// shareFormula gives the share that a normalised measure loses, and what observations notice of it.
type shareFormula struct {
	series       *series.Representation
	coordinates  []*share.Coordinate
	observations float64
	oneMeasure   bool // all the coordinates are the same
	commonBase   bool // the jumps left out lie as the base distribution does
}

func (f *shareFormula) fill(c *Cut) (err error) {
	stop := share.Stop{Jumps: c.Jumps, Threshold: c.Threshold}
	if !c.Threshold {
		err = f.series.CheckJumps(c.Jumps)
	}
	if err != nil || c.Jumps > math.Exp(share.LatestLogTime) {
		return cmp.Or(err, errors.New("there is no formula for so many jumps"))
	}
	dropped, worst, err := f.worst(stop, (*share.Coordinate).Dropped)
	if err != nil {
		return err
	}
	if c.Exact, c.coordinate = dropped, worst; dropped < share.Least {
		c.Exact, c.Note = 0, fmt.Sprintf("a share below %g is shown as 0, and is not simulated", share.Least)
	}
	c.Notice, err = f.notice(stop, c.Drop)
	c.Notice = min(c.Notice, 1)
	return err
}

// worst returns the largest value among the coordinates.
func (f *shareFormula) worst(stop share.Stop, of func(*share.Coordinate, share.Stop) (float64, error)) (largest float64, worst *share.Coordinate, err error) {
	for _, c := range f.coordinates {
		value, err := of(c, stop)
		if err != nil {
			return 0, nil, err
		}
		if value >= largest {
			largest, worst = value, c
		}
	}
	return largest, worst, nil
}

// notice bounds the total variation between the laws of the observations with
// and without the cut. It may exceed 1. docs/methods/studies.md has the proofs.
func (f *shareFormula) notice(stop share.Stop, drop bool) (float64, error) {
	of, n := (*share.Coordinate).RelativeVariance, f.observations
	if drop {
		of = (*share.Coordinate).Dropped
	}
	value, _, err := f.worst(stop, of)
	if err != nil {
		return math.NaN(), err
	}
	switch value = max(value*(1+share.Accuracy), share.Least*share.Accuracy); {
	case !drop && f.commonBase:
		return n * n * value, nil
	case !drop: // the jumps left out must first be moved, which only an observation on one can notice
		moved, err := f.notice(stop, true)
		return n*n*value + moved, err
	case f.oneMeasure:
		return -math.Expm1(n * math.Log1p(-min(value, 1))), nil
	}
	return n * value, nil
}

func (f *shareFormula) levelFor(way Way, tolerance float64) (level float64, err error) {
	if tolerance/f.observations < share.Least {
		return 0, fmt.Errorf("that takes a share below %g, which is too small to compute", share.Least)
	}
	slack := func(logJumps float64) float64 {
		notice, failure := f.notice(share.Stop{Jumps: math.Exp(logJumps), Threshold: way.Threshold}, way.Drop)
		if math.IsInf(notice, 1) {
			failure = errors.New("there is no bound where a coordinate's total is so often near zero: drop the remainder")
		}
		if err = cmp.Or(err, failure); err != nil {
			return 0
		}
		// The root needs few digits, but must lie on the safe side.
		return math.Floor(1e4 * math.Log(tolerance/notice))
	}
	least := map[bool]float64{false: 0, true: -20}[way.Threshold]
	logJumps := roots.Crossing(slack, 2, least, share.LatestLogTime)
	switch {
	case err != nil:
		return 0, err
	case logJumps == share.LatestLogTime:
		return 0, errors.New("that takes more than 1e200 jumps")
	case !way.Threshold:
		return math.Ceil(math.Exp(logJumps)), nil
	}
	if level = f.series.Sizes.InverseTail(math.Exp(logJumps)); !(level > 1e-300) {
		return 0, errors.New("that takes a threshold below 1e-300")
	}
	return level, nil
}
