package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/internal/stream"
)

// Limits on the work of a request, in numbers computed: one for each jump on a
// ray, and about one for each coordinate of a compound or Clayton jump.
const (
	MaxWorkPerDraw = stream.MaxWorkPerDraw
	MaxWork        = stream.MaxWork
)

// DefaultTolerance is the tolerance of the zero Truncation.
const DefaultTolerance = 1e-3

// A Truncation says where to cut the series. Set at most one of Tolerance,
// Jumps and Threshold. A jump's size is the common value of its coordinates in
// an independent, comonotone, additive or block vector, their sum in a compound
// vector, and the largest in a Clayton vector.
type Truncation struct {
	// Tolerance chooses a threshold. Each coordinate's root mean squared error
	// is then at most this share of its standard deviation and, in all but a
	// share Tolerance² of the draws, of its own value.
	Tolerance float64
	// Jumps keeps the largest jumps: the Ferguson–Klass series.
	Jumps int
	// Threshold keeps the jumps above a size: the truncated Poisson series.
	Threshold float64
	// Drop leaves out the remainder. By default its mean is added.
	Drop bool
}

func (t Truncation) check() error {
	given := 0
	for _, set := range []bool{t.Tolerance != 0, t.Jumps != 0, t.Threshold != 0} {
		if set {
			given++
		}
	}
	switch {
	case given > 1:
		return errors.New("give at most one of tolerance, jumps and threshold")
	case t.Jumps < 0:
		return fmt.Errorf("jumps = %d is out of range: it must be at least 1", t.Jumps)
	case !(t.Threshold >= 0) || math.IsInf(t.Threshold, 1):
		return fmt.Errorf("threshold = %g is out of range: it must be finite and above 0", t.Threshold)
	case t.Tolerance != 0:
		return truncation.CheckTolerance(t.Tolerance)
	}
	return nil
}

// A truncated series is a model on one set, ready to draw.
type truncated struct {
	series       *truncation.Series
	parts        []part
	cut          cut
	largest      int     // the number of jumps kept, or 0 under a threshold
	logThreshold float64 // if largest is 0
	jumps, work  float64 // expected in a draw
}

// logThresholdFor keeps the promise of Truncation.Tolerance. For normalizing, a
// draw that the series misses altogether must be far rarer than that asks.
func logThresholdFor(series *truncation.Series, tolerance float64, normalizing bool) float64 {
	rare := tolerance * tolerance
	if normalizing {
		rare = min(rare, 1e-18)
	}
	return series.LogThreshold(math.Log(tolerance) + min(math.Log(series.Spread()), series.LogSmallDraw(rare)))
}

func truncate(model crv.Model, t Truncation, normalizing bool) (*truncated, error) {
	s := &truncated{series: truncation.New(model, t.Drop), largest: t.Jumps}
	s.parts = newParts(s.series.Parts)
	if t.Jumps > 0 {
		s.jumps = float64(t.Jumps)
		for _, p := range s.parts {
			s.work = max(s.work, s.jumps*float64(1+p.Uniforms()))
		}
		if err := cmp.Or(stream.CheckDraw(s.jumps, s.work, ""), s.series.CheckJumps(s.jumps)); err != nil {
			return nil, err
		}
		s.cut = newLargestCut(s.series, t.Jumps, t.Drop)
		return s, nil
	}
	s.logThreshold = math.Log(t.Threshold)
	advice := ": raise the threshold"
	if t.Threshold == 0 {
		tolerance := cmp.Or(t.Tolerance, DefaultTolerance)
		s.logThreshold = logThresholdFor(s.series, tolerance, normalizing)
		advice = fmt.Sprintf(": tolerance %g needs that many; raise it, or give a number of jumps", tolerance)
		if t.Drop {
			advice = fmt.Sprintf(": tolerance %g needs that many when the remainder is dropped; raise it, or give a number of jumps", tolerance)
		}
	}
	c := newThresholdCut(s.parts, func(*part) float64 { return s.logThreshold }, t.Drop)
	s.jumps, s.work = c.load(s.parts)
	if err := stream.CheckDraw(s.jumps, s.work, advice); err != nil {
		return nil, err
	}
	s.cut = c.ready()
	return s, nil
}

func (s *truncated) meanSquaredError() float64 {
	if s.largest > 0 {
		value, _ := s.series.JumpsError(float64(s.largest))
		return value
	}
	return s.series.ThresholdError(s.logThreshold)
}
