package main

import (
	"fmt"

	"github.com/crvsim/crvsim/sim"
)

// admitRows stops the default cut from writing far more atoms than a user can have
// expected. It only warns where their number comes from that of the draws.
func (s *simulation) admitRows(sampler rowSource) error {
	const manyRows, longDraw = 1e7, 1000
	cut, rows := s.opt.Truncation, float64(*s.draws)*sampler.JumpsPerDraw()
	if !s.atoms || cut.Tolerance > 0 || cut.Jumps > 0 || cut.Sticks > 0 || cut.Threshold > 0 || rows <= manyRows {
		return nil
	}
	advice := "--jumps, --threshold or a larger --tolerance"
	if s.given.isSet() {
		advice = "a larger --tolerance"
	}
	if !cut.Mean {
		advice = "--remainder mean, " + advice
	}
	size := fmt.Sprintf("the default cut makes %.0f million rows, at %s atoms a draw: for fewer, give %s",
		rows/1e6, jumpsPerDraw(sampler), advice)
	if sampler.JumpsPerDraw() > longDraw {
		return fmt.Errorf("%s; for them all, give --tolerance %g", size, sim.DefaultTolerance)
	}
	if !s.quiet {
		s.say("warning: %s", size)
	}
	return nil
}

// warnIfCoarse says when the atoms lack enough of the mass to change what is computed from them.
func (s *simulation) warnIfCoarse(sampler *sim.AtomSampler) {
	const misleading = 0.005 // five clusters in a thousand observations
	share := sampler.ShareLeftOut()
	if !(share > misleading) {
		return
	}
	if s.opt.Truncation.Last {
		s.say("warning: %.3g%% of the mass moves to the last stick, so clusters are too few: give more --sticks", 100*share)
		return
	}
	advice := "a smaller --tolerance"
	if s.opt.Truncation.Sticks > 0 {
		advice = "more --sticks"
	} else if s.opt.Truncation.Jumps > 0 {
		advice = "more --jumps"
	} else if s.opt.Truncation.Threshold > 0 {
		advice = "a smaller --threshold"
	}
	s.say("warning: the cut leaves out %.3g%% of the mass, so totals are too small and clusters too few: give %s, or --remainder mean",
		100*share, advice)
}

// knownRows returns about how many rows will be written, or 0 if that is left to chance.
func (s *simulation) knownRows(sampler rowSource) int64 {
	switch {
	case !s.ragged():
		return int64(*s.draws)
	case s.opt.Truncation.Jumps > 0 || s.opt.Truncation.Sticks > 0:
		return int64(float64(*s.draws) * sampler.JumpsPerDraw())
	}
	return 0
}
