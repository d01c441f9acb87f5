package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/stream"
)

// maxTerms bounds the measures in all the sets of a model that depends on the location.
// Each can have half a megabyte of tables.
const maxTerms = 2048

// A plan is what a set's cut depends on, beside the set.
type plan struct {
	Truncation
	atoms, normalizing bool
	sets               int // how many different ones the request has
	summed             int // how many a path adds up
}

// A truncated series is a model on one set.
type truncated struct {
	series      *series.Representation
	parts       []part
	cut         cut
	mean        []float64 // by coordinate, of what a threshold leaves out
	counts      []float64 // for each part, of its jumps in a draw
	jumps, work float64   // expected in a draw
	byLaw       bool      // some remainder is drawn from its law
	error       func() series.Error
	// ready finishes the set-up for batches of so many draws.
	ready func(batch int)
}

func truncate(model crv.Model, how plan) (*truncated, error) {
	if how.sets > fewSets && !model.Homogeneous() {
		terms := 0
		for _, p := range series.Parts(model) {
			terms += len(levy.Split(p.Size))
		}
		if most := max(maxTerms/terms, fewSets); how.sets > most {
			return nil, fmt.Errorf("%d sets are too many: the limit for this model, which depends on the location, is %d", how.sets, most)
		}
	}
	s := &truncated{series: series.New(model, how.Drop)}
	s.parts = newParts(s.series.Parts)
	if how.Jumps > 0 {
		return s, s.keepLargest(how)
	}
	return s, s.keepAbove(how, model.Dim())
}

// noJumps is a set on which the model has no mass.
func noJumps() *truncated {
	return &truncated{cut: thresholdCut{}, ready: func(int) {}, error: func() series.Error { return series.Error{} }}
}

// mayLeaveRange reports whether a sum of the kept jumps might underflow or overflow.
func (s *truncated) mayLeaveRange() bool {
	return s.series != nil && (s.series.MayUnderflow(1e-18) || s.series.Sizes.Tail(1e300) > 1e-30)
}

// count records the parts' expected numbers of jumps in one series, and refuses too many.
func (s *truncated) count(how plan, horizon func(part int) float64, advice string) error {
	for i, p := range s.parts {
		jumps := horizon(i) * float64(len(p.Groups))
		s.counts, s.jumps, s.work = append(s.counts, jumps), s.jumps+jumps, s.work+p.work(jumps, how.atoms)
	}
	return stream.CheckDraw(s.jumps, s.work, advice)
}

func (s *truncated) keepLargest(how plan) error {
	n := float64(how.Jumps)
	if err := s.count(how, func(part int) float64 { return s.series.ExpectedJumps(part, n) }, ""); err != nil {
		return err
	}
	s.jumps = n
	s.error = sync.OnceValue(func() series.Error { e, _ := series.LargestJumps(n).Error(s.series); return e })
	s.ready = func(int) { s.cut = newLargestCut(s.series, s.parts, how.Jumps, how.Drop, how.sets) }
	return s.series.CheckJumps(n)
}

func (s *truncated) keepAbove(how plan, dim int) error {
	c, advice := make(thresholdCut, len(s.parts)), ": raise the threshold"
	if how.Threshold > 0 {
		s.setThresholds(c, slices.Repeat([]float64{special.Log(how.Threshold)}, len(c)), how.Drop)
	} else {
		how.Tolerance = cmp.Or(how.Tolerance, DefaultTolerance)
		s.setThresholds(c, s.logThresholds(how), how.Drop)
		if !how.Mean && !how.Drop {
			s.useLaws(c, how)
		}
		advice = fmt.Sprintf(": tolerance %g needs that many; raise it, or give a number of jumps", how.Tolerance)
		if how.Drop {
			advice = fmt.Sprintf(": tolerance %g needs that many when the remainder is dropped; keep its mean by --remainder mean, raise --tolerance, or give --jumps", how.Tolerance)
		}
	}
	s.cut, s.mean = c, make([]float64, dim)
	for i, p := range s.parts {
		mean := math.Exp(c[i].logMean)
		for _, group := range p.Groups {
			for place, coordinate := range group {
				s.mean[coordinate] += p.Factor(place) * mean
			}
		}
	}
	s.error = sync.OnceValue(func() series.Error {
		return s.series.ErrorOf(func(part, k int) float64 { return c[part].missed[k-1] })
	})
	s.ready = func(batch int) { c.ready(s.parts, batch, how.sets) }
	return s.count(how, func(part int) float64 { return c[part].horizon }, advice)
}

// logThresholds returns where a tolerance cuts each part. Totals do not show the sizes,
// so their parts need not be cut at the same one.
func (s *truncated) logThresholds(how plan) []float64 {
	if how.atoms {
		return s.series.LogThresholds(how.Tolerance, how.normalizing)
	}
	return s.series.SplitTolerance(how.Tolerance, how.normalizing, func(int) bool { return true })
}

// setThresholds cuts the parts that have no pooled rest.
func (s *truncated) setThresholds(c thresholdCut, logThresholds []float64, drop bool) {
	for i, logThreshold := range logThresholds {
		if c[i].pooled == nil {
			c[i] = s.thresholdAt(i, logThreshold, drop)
		}
	}
}

func (s *truncated) thresholdAt(part int, logSize float64, drop bool) threshold {
	left := s.series.Below(logSize)
	missed := s.series.Missed(left)
	t := threshold{
		logSize: logSize, horizon: s.parts[part].Size.TailAtLog(logSize),
		logMean: math.Inf(-1), missed: [2]float64{missed(part, 1), missed(part, 2)},
	}
	if !drop {
		t.logMean = left(part, 1)
	}
	return t
}
