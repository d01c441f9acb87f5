package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/internal/stream"
)

// A truncated series is a model on one set, ready to draw.
type truncated struct {
	series       *truncation.Series
	parts        []part
	cut          cut
	largest      int     // the number of jumps kept, or 0 under a threshold
	logThreshold float64 // if largest is 0
	jumps, work  float64 // expected in a draw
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
		s.logThreshold = slices.Min(s.series.LogThresholds(tolerance, normalizing))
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
		e, _ := s.series.Largest(float64(s.largest))
		return e.MeanSquared
	}
	return s.series.ThresholdError(s.logThreshold)
}
