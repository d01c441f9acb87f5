package cuts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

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

func newFormula(ctx context.Context, model crv.Model, added *series.Representation, opt Options) (formula, error) {
	if opt.Observations == 0 {
		return errorFormula{added, series.New(model, true)}, nil
	}
	coordinates, err := share.Coordinates(model)
	if err != nil {
		return nil, err
	}
	ranked := shareFormula{added, coordinates, float64(opt.Observations), model.IsComonotone(), commonBase(model, added)}
	sticks := ranked
	sticks.coordinates = nil
	for _, c := range coordinates {
		sticks.coordinates = append(sticks.coordinates, c.Sticks())
	}
	finite := lazy(sync.OnceValue(func() formula { return newFiniteFormula(ctx, model, coordinates, opt) }))
	return byMethod{Largest: &ranked, Threshold: &ranked, Sticks: &sticks, Finite: finite}, nil
}

// A lazy formula is made on first use, while other workers serve the other methods.
type lazy func() formula

func (f lazy) fill(c *Cut) error { return f().fill(c) }

func (f lazy) levelFor(way Way, tolerance float64) (float64, error) {
	return f().levelFor(way, tolerance)
}

// byMethod has a formula for each method.
type byMethod map[Method]formula

func (f byMethod) fill(c *Cut) error { return f[c.Method].fill(c) }

func (f byMethod) levelFor(way Way, tolerance float64) (float64, error) {
	return f[way.Method].levelFor(way, tolerance)
}

// errorFormula gives the root mean squared error of a total, over all the
// coordinates together. Its levels bring each of them within the tolerance.
type errorFormula struct{ added, dropped *series.Representation }

func (f errorFormula) seriesOf(way Way) *series.Representation {
	if way.Drop {
		return f.dropped
	}
	return f.added
}

func (f errorFormula) fill(c *Cut) error {
	const negligible = 1e-200 // its square would underflow
	exact, err := c.ranked().At(c.Level).Error(f.seriesOf(c.Way))
	if err != nil {
		return err
	}
	c.Exact, c.meanSquared = f.added.Relative(exact.MeanSquared), exact.MeanSquared
	if math.IsInf(c.Exact, 1) {
		return errors.New("the mean squared error is infinite")
	}
	if c.meanSquared < negligible {
		c.Note = "an error of next to nothing is not simulated"
	}
	return nil
}

func (f errorFormula) levelFor(way Way, tolerance float64) (float64, error) {
	return way.ranked().levelWithin(f.seriesOf(way), tolerance)
}

// shareFormula gives the share that a normalised measure loses, and a bound on the total
// variation between the laws of the observations with and without the cut.
type shareFormula struct {
	series       *series.Representation
	coordinates  []*share.Coordinate
	observations float64
	oneMeasure   bool // all the coordinates are the same
	commonBase   bool // the jumps left out lie as the base distribution does
}

// stop says where the cut ends the series.
func (c *Cut) stop() share.Stop { return share.Stop{Jumps: c.Jumps, Threshold: c.Method.stopsAtTime()} }

func (f *shareFormula) fill(c *Cut) (err error) {
	stop := c.stop()
	if c.Method == Largest {
		err = f.series.CheckJumps(c.Jumps)
	}
	if err != nil || c.Jumps > math.Exp(share.LatestLogTime) {
		return cmp.Or(err, errors.New("there is no formula for so many jumps"))
	}
	dropped, worst, err := f.worst(stop, (*share.Coordinate).Dropped)
	if err != nil {
		return err
	}
	c.Exact, c.coordinate = dropped, worst
	if dropped < share.Least {
		c.Exact, c.Note = 0, fmt.Sprintf("a share below %g is shown as 0, and is not simulated", share.Least)
	}
	c.Notice, err = f.totalVariation(stop, c.Drop)
	c.Notice = min(c.Notice, 1)
	return err
}

type coordinateFormula = func(*share.Coordinate, share.Stop) (float64, error)

// worst returns the largest value among the coordinates.
func (f *shareFormula) worst(stop share.Stop, of coordinateFormula) (largest float64, worst *share.Coordinate, err error) {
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

// totalVariation bounds the total variation between the laws of the observations with
// and without the cut. It may exceed 1. docs/methods/studies.md has the proofs.
func (f *shareFormula) totalVariation(stop share.Stop, drop bool) (float64, error) {
	of, n := (*share.Coordinate).RelativeVariance, f.observations
	if drop {
		of = (*share.Coordinate).Dropped
	}
	value, _, err := f.worst(stop, of)
	if err != nil {
		return math.NaN(), err
	}
	value = max(value*(1+share.Accuracy), share.Least*share.Accuracy)
	switch {
	case !drop && f.commonBase:
		return n * n * value, nil
	case !drop: // the jumps left out must first be moved, which only an observation on one can tell
		moved, err := f.totalVariation(stop, true)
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
		bound, failure := f.totalVariation(share.Stop{Jumps: math.Exp(logJumps), Threshold: way.Method.stopsAtTime()}, way.Drop)
		if math.IsInf(bound, 1) {
			failure = errors.New("there is no bound where a coordinate's total is so often near zero: drop the remainder")
		}
		err = cmp.Or(err, failure)
		if err != nil {
			return 0
		}
		// The root needs few digits, but must lie on the safe side.
		return math.Floor(1e4 * math.Log(tolerance/bound))
	}
	least := 0.0 // one jump
	if way.Method.stopsAtTime() {
		least = -20 // next to none, on average
	}
	logJumps := roots.Crossing(slack, 2, least, share.LatestLogTime)
	switch {
	case err != nil:
		return 0, err
	case logJumps == share.LatestLogTime:
		return 0, errors.New("that takes more than 1e200 jumps")
	}
	return way.Method.levelKeeping(f.series.Sizes, math.Exp(logJumps))
}
