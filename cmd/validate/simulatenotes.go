package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/sim"
)

// truncationNote starts the line after that of the seed. The R and Python packages read both.
const truncationNote = "truncation error (root mean square): "

// This file holds what simulate says on standard error, beside its rows.

// withFlags adds, to the library's refusal of too many jumps, the flags that would keep fewer.
func (s *simulation) withFlags(err error) error {
	var tooMany stream.TooManyJumps
	cut, flags := s.opt.Truncation, "--tolerance and --jumps"
	if s.given.isSet() {
		flags = "--tolerance"
	}
	switch {
	case !errors.As(err, &tooMany):
		return err
	case cut.Jumps > 0:
		flags = "--jumps"
	case cut.Sticks > 0:
		flags = "--sticks"
	case cut.Threshold > 0:
		flags = "--threshold"
	case cut.Drop || s.atoms && !cut.Mean:
		flags = "--remainder mean, " + flags
	}
	return fmt.Errorf("%w (see %s)", err, flags)
}

// warnIfLong says what would shorten a request that will take more than a few seconds.
func (s *simulation) warnIfLong(sampler drawer) {
	const fewJumps = 30                     // on each set: a coarser cut would save little
	const patience, textPerValue = 4, 70e-9 // seconds
	drawing := sampler.Seconds(*s.draws, 0)
	seconds := drawing
	if s.format != "npy" {
		seconds = sampler.Seconds(*s.draws, textPerValue)
	}
	cut, advice := s.opt.Truncation, "a larger --tolerance"
	switch {
	case s.quiet || seconds < patience:
		return
	case seconds > 2*drawing:
		advice = "--out FILE.npy"
	case sampler.JumpsPerDraw() < fewJumps*float64(max(1, len(s.opt.Sets), s.opt.Path)):
		advice = "a smaller -n"
	case cut.Jumps > 0:
		advice = "fewer --jumps"
	case cut.Sticks > 0:
		advice = "fewer --sticks"
	case cut.Threshold > 0:
		advice = "a larger --threshold"
	case s.atoms && !cut.Mean:
		advice = "--remainder mean, or a larger --tolerance,"
	case !s.atoms && (cut.Mean || cut.Drop):
		advice = "--remainder law, or a larger --tolerance,"
	}
	s.say("this will take about %v, at %s jumps a draw; %s would shorten it", roughly(seconds), jumpsPerDraw(sampler), advice)
}

// roughly keeps two digits of a time.
func roughly(seconds float64) time.Duration {
	unit := max(1, math.Pow(10, math.Floor(math.Log10(seconds))-1))
	return time.Duration(math.Round(seconds/unit)*unit) * time.Second
}

func jumpsPerDraw(sampler rowSource) string {
	jumps := sampler.JumpsPerDraw()
	if jumps < 1 {
		return strconv.FormatFloat(jumps, 'g', 2, 64)
	}
	return strconv.FormatFloat(math.Round(jumps*10)/10, 'f', -1, 64)
}

// describe reports what the rows cannot hold: their origin and their error.
func (s *simulation) describe(model crv.Model, sampler drawer) {
	if s.quiet {
		return
	}
	remainder, bound := "mean added", ""
	totals, _ := sampler.(*sim.Sampler)
	switch {
	case s.opt.RemainderRow:
		remainder = "mean in the rows at location -1"
	case s.opt.Truncation.Last:
		remainder, bound = "given to the last stick", "at most "
	case s.atoms || s.opt.Truncation.Drop:
		remainder = "dropped"
	case totals.ByLaw():
		remainder, bound = "drawn from its law", "at most "
	}
	scale := "the standard deviation"
	if math.IsInf(model.Marginal().Moment(2), 1) {
		scale = "a typical largest jump"
	}
	if s.opt.Truncation.Last {
		scale += ", on any set"
	}
	if s.opt.Normalize {
		scale += ", before normalizing"
	}
	name := model.String()
	if s.set != "" {
		name += " on " + s.set
	}
	s.say("%s, seed %d: %s jumps a draw, remainder %s", name, sampler.Seed(), jumpsPerDraw(sampler), remainder)
	s.say("%s%s%.2g of %s", truncationNote, bound, sampler.RelativeError(), scale)
	if atoms, ok := sampler.(*sim.AtomSampler); ok && !s.opt.RemainderRow {
		s.warnIfCoarse(atoms)
	}
}
