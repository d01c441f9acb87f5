package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// A truncated series is a model on one set, cut to finitely many jumps and ready to draw.
type truncated struct {
	series      *series.Representation // nil if the set has no mass
	parts       []series.Part
	cut         cut
	sizes       []sizeLookup // for each part
	mean        []float64    // by coordinate, of the remainder, if it is the same in every draw
	jumps, work float64      // expected in a draw
	mostJumps   float64      // expected in a draw whose random mass is as large as may happen, or else 0
	byLaw       bool         // some remainder is drawn from its law
	error       func() series.Error
}

// A cut draws which jumps a series.Approximation keeps.
type cut interface {
	// expectedJumps returns those of one of a part's series.
	expectedJumps(part int) float64
	// error compares a draw with the whole vector.
	error() series.Error
	// shareLeftOut is that of AtomSampler.ShareLeftOut.
	shareLeftOut() float64
	// prepare finishes the set-up, once the work is known to be within reason, for batches
	// of so many draws in a request of so many different sets.
	prepare(batch, sets int) []sizeLookup
	// draw sets the drawer's windows.
	draw(d *drawer)
	// logMean returns the logarithm of the mean that stands in for a part's later jumps in
	// one draw of the batch, also where that mean underflows.
	logMean(d *drawer, part, draw int) float64
}

// A request is what a set's cut depends on, beside the set.
type request struct {
	series.Truncation
	layout layout.Row
	sets   int // how many different ones are drawn
}

// truncate cuts a model's series. It refuses a cut that keeps too many jumps.
func truncate(model crv.Model, r request) (*truncated, error) {
	s := &truncated{series: series.New(model, r.Drop)}
	s.parts = s.series.Parts
	exact := newExactCut(s.parts, r)
	if exact == nil {
		return s, s.cutSeries(model, r)
	}
	if !s.series.Factor.Random() && exact.tablesMayPay(r.sets) {
		if err := s.cutSeries(model, r); err == nil && s.jumps*gammasPerJump <= exact.cost() {
			return s, nil
		}
	}
	return s, s.setExactCut(exact, r)
}

// cutSeries sets the cut that the request names.
func (s *truncated) cutSeries(model crv.Model, r request) error {
	if !model.Homogeneous() {
		if err := s.checkSets(r.sets); err != nil {
			return err
		}
	}
	switch a := r.Approximation().(type) {
	case series.LargestJumps:
		err := s.setCut(&largestCut{commonStop: commonStop{series: s.series, drop: r.Drop}, n: r.Jumps}, r, "")
		s.jumps = a.Jumps(s.series)
		return cmp.Or(err, s.series.CheckJumps(s.jumps))
	case series.Sticks:
		err := s.setCut(newSticksCut(s.series, r), r, "")
		s.jumps = a.Jumps(s.series)
		return err
	case series.Tolerance:
		r.Tolerance = float64(a)
		if s.series.Factor.Random() {
			return s.setMixedPoissonCut(s.series.StopsWithin(r.Tolerance, r.layout.Normalize), r, toleranceAdvice(r))
		}
		return s.setThresholdCut(cutWithin(s.series, r), r, toleranceAdvice(r))
	case series.Threshold:
		const advice = "raise the threshold"
		if s.series.Factor.Random() {
			return s.setMixedPoissonCut(s.series.StopsAbove(r.Threshold), r, advice)
		}
		c := newThresholdCut(s.series, a.LogThresholds(s.series, 0), r.Drop)
		return s.setThresholdCut(c, r, advice)
	default:
		return fmt.Errorf("there is no sampler for the approximation %T", a)
	}
}

// noJumps is a set on which the model has no mass.
func noJumps() *truncated {
	return &truncated{cut: &thresholdCut{}, error: func() series.Error { return series.Error{} }}
}

// maxTerms bounds the measures in all the sets of a model that depends on the location.
// Each can have half a megabyte of tables.
const maxTerms = 2048

func (s *truncated) checkSets(sets int) error {
	if sets <= fewSets {
		return nil
	}
	terms := 0
	for _, p := range s.parts {
		terms += len(levy.Split(p.Size))
	}
	if most := max(maxTerms/terms, fewSets); sets > most {
		return fmt.Errorf("%d sets are too many: the limit for this model, which depends on the location, is %d", sets, most)
	}
	return nil
}

// fewerJumps says which options would shorten any series that a tolerance has cut.
const fewerJumps = "raise the tolerance, or give a number of jumps"

func toleranceAdvice(r request) string {
	if r.Drop {
		return fmt.Sprintf("tolerance %g needs that many when the remainder is dropped; keep its mean, %s", r.Tolerance, fewerJumps)
	}
	return fmt.Sprintf("tolerance %g needs that many; %s", r.Tolerance, fewerJumps)
}

func (s *truncated) setThresholdCut(c *thresholdCut, r request, advice string) error {
	s.mean, c.atoms = c.mean(), r.layout.Atoms
	s.byLaw = slices.ContainsFunc(c.parts, func(t threshold) bool { return t.remainder != nil })
	return s.setCut(c, r, advice)
}

// setCut counts a cut's jumps and work, and refuses too many with the advice.
func (s *truncated) setCut(c cut, r request, advice string) error {
	s.cut, s.error = c, sync.OnceValue(c.error)
	for i := range s.parts {
		jumps := s.jumpsOf(i)
		s.jumps += jumps
		s.work += work(&s.parts[i], jumps, r.layout.Atoms)
	}
	return stream.CheckDraw(s.jumps, s.work, advice)
}

// jumpsOf returns the expected number of jumps in all of a part's series.
func (s *truncated) jumpsOf(part int) float64 {
	return s.cut.expectedJumps(part) * float64(len(s.parts[part].Groups))
}

// work returns the numbers computed for so many of a part's jumps, in a total or as atoms.
func work(p *series.Part, jumps float64, atoms bool) float64 {
	if p.ClosedUnderConvolution() && !atoms { // the kernel is used once, on the sum of the sizes
		return jumps + float64(len(p.Groups)*(1+p.Uniforms()))
	}
	return jumps*float64(1+p.Uniforms()) + float64(len(p.Groups)-1)
}

// prepare is that of the cut.
func (s *truncated) prepare(batch, sets int) { s.sizes = s.cut.prepare(batch, sets) }

// Sums that leave the range of float64 with less than these chances need no logarithms.
const underflowChance, overflowChance = 1e-18, 1e-30

// mayUnderflow reports whether a sum of the kept jumps might underflow.
func (s *truncated) mayUnderflow() bool {
	mayBeTiny := slices.ContainsFunc(s.parts, func(p series.Part) bool { return !p.OnRay() || !hasNoTinyJumps(p.Size) })
	return mayBeTiny && s.series.MayUnderflow(underflowChance)
}

// mayOverflow is mayUnderflow for the other end of float64.
func (s *truncated) mayOverflow() bool {
	return s.series != nil && s.series.Sizes.Tail(1e300) > overflowChance
}

// hasNoTinyJumps reports whether the jumps are finitely many, and next to none is near the lower
// end of float64. Their sum may then be 0, but does not underflow.
func hasNoTinyJumps(sizes crv.Measure) bool {
	const tiny, nextToNone = 1e-200, 1e-12
	activity := sizes.Activity()
	return !math.IsInf(activity, 1) && sizes.Tail(tiny) >= activity*(1-nextToNone)
}
