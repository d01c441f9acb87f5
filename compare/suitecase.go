package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// A Case is a model or a pair to validate or, if File is set, a sample to check
// against a model. With no File, Atoms, Sets or Path asks for such draws to be made and
// checked. With Given or Counts, it is the posterior that is validated or checked against.
// Zero values mean that the suite's options apply.
//
// A field's key is its name in a suite file, and its flag in the validate command.
// Some apply only to certain kinds of case: a run, the check of a file, a simulation,
// or the run of a posterior.
type Case struct {
	Name  string `key:"name,label"`
	Model string `key:"model,argument"`
	Other string `key:"other,argument" only:"run"`
	File  string `key:"file,argument" only:"check"`
	// Set is the locations on which both models are evaluated, as A:B.
	Set string `key:"set"`
	// Jumps or Threshold is where the series is cut.
	Jumps     int     `key:"jumps"`
	Threshold float64 `key:"threshold"`

	Order      float64  `key:"order" only:"run"`
	Resolution float64  `key:"resolution" only:"run posterior"`
	Claim      *float64 `key:"claim" only:"run"`
	Draws      int      `key:"n" only:"run simulate posterior"`

	Reference Reference `key:"reference,label" only:"run"`
	// Means are known from elsewhere: those of a row's columns or, for atoms, of each
	// coordinate's Σ location·jump.
	Means []float64 `key:"means,label" only:"simulate"`

	// Given is the file of a table of counts, and Counts such a table, with a row for each species.
	Given    string    `key:"given" only:"check posterior"`
	Counts   [][]int   `key:"counts,label" only:"check posterior" zero:"allowed"`
	Exposure []float64 `key:"exposure" only:"check posterior" zero:"allowed"`
	// Chances are predictive chances known from elsewhere, to six decimals: a row for each
	// species, and a last for a new one.
	Chances [][]float64 `key:"chances,label" only:"posterior" zero:"allowed"`

	GivenColumns   []string `key:"given-columns" only:"check posterior"`
	GivenHeader    string   `key:"given-header" only:"check posterior"`
	GivenFooter    *bool    `key:"given-footer" only:"check posterior"`
	GivenTranspose *bool    `key:"given-transpose" only:"check posterior"`
	GivenLong      *bool    `key:"given-long" only:"check posterior"`

	Columns   []string `key:"columns" only:"check"`
	Header    string   `key:"header" only:"check"`
	Footer    *bool    `key:"footer" only:"check"`
	Transpose *bool    `key:"transpose" only:"check"`

	Thin      int       `key:"thin" only:"check" word:"auto"`
	Sets      []float64 `key:"sets" only:"check simulate"`
	Path      int       `key:"path" only:"check simulate"`
	Atoms     bool      `key:"atoms" only:"check simulate"`
	Wide      bool      `key:"wide" only:"check"`
	Sticks    int       `key:"sticks" only:"check simulate"`
	Normalize bool      `key:"normalize" only:"check simulate"`
	Tolerance float64   `key:"tolerance" only:"check simulate"`
	// Remainder is "law", "mean", "drop" or "last".
	Remainder string `key:"remainder" only:"check simulate"`
}

// CaseResult is the outcome of a case. One of its fields is set.
type CaseResult struct {
	Run    *RunResult
	Sample *SampleResult
}

// Verdict returns the verdict of the case.
func (r CaseResult) Verdict() Verdict {
	if r.Run != nil {
		return r.Run.Verdict
	}
	return r.Sample.Verdict
}

// Run runs the case. opt.Level is this case's part of the suite's significance level, and
// the case's own settings replace those of opt.
func (c Case) Run(ctx context.Context, opt RunOptions) (CaseResult, error) {
	model, other, err := c.models()
	if err != nil {
		return CaseResult{}, err
	}
	data, err := c.data(ctx, model)
	if err != nil {
		return CaseResult{}, err
	}
	switch {
	case c.File != "":
		result, err := c.checkFile(ctx, model, data, opt)
		return CaseResult{Sample: &result}, err
	case data != nil:
		result, err := runPosterior(ctx, model, *data, c.Chances, c.over(opt))
		return CaseResult{Sample: &result}, err
	case c.Simulates():
		result, err := c.checkDraws(ctx, model, opt)
		return CaseResult{Sample: &result}, err
	}
	result, err := Run(ctx, model, other, c.over(opt))
	return CaseResult{Run: &result}, err
}

func (c Case) sampleOptions(run RunOptions) (SampleOptions, error) {
	if !slices.Contains([]string{"", "law", "mean", "drop", "last"}, c.Remainder) {
		return SampleOptions{}, fmt.Errorf("remainder = %q: it must be law, mean, drop or last", c.Remainder)
	}
	return SampleOptions{
		Level: run.Level, Seed: run.Seed, Workers: run.Workers,
		Thin: c.Thin, Sets: c.Sets, Path: c.Path, Atoms: c.Atoms, Wide: c.Wide, Normalize: c.Normalize,
		Truncation: sim.Truncation{
			Tolerance: c.Tolerance, Jumps: c.Jumps, Threshold: c.Threshold, Sticks: c.Sticks,
			Mean: c.Remainder == "mean", Drop: c.Remainder == "drop", Last: c.Remainder == "last",
		},
	}, nil
}

func (c Case) checkFile(ctx context.Context, model crv.Model, data *posterior.Data, run RunOptions) (SampleResult, error) {
	opt, err := c.sampleOptions(run)
	if err != nil {
		return SampleResult{}, err
	}
	opt.Given = data
	reading := samplefile.Options{Columns: c.Columns, Header: samplefile.Header(c.Header), Footer: c.Footer, Transpose: c.Transpose}
	table, err := samplefile.ReadFile(ctx, c.File, opt.Reading(model, reading))
	if err != nil {
		return SampleResult{}, err
	}
	return CheckTable(ctx, model, table, opt)
}

func (c Case) models() (model, other crv.Model, err error) {
	if model, err = restrict.Parse(c.Model, c.Set); err == nil && c.Other != "" {
		other, err = restrict.Parse(c.Other, c.Set)
	}
	return model, other, err
}

func (c Case) over(opt RunOptions) RunOptions {
	opt.Order, opt.Resolution = cmp.Or(c.Order, opt.Order), cmp.Or(c.Resolution, opt.Resolution)
	opt.Claim, opt.Draws = cmp.Or(c.Claim, opt.Claim), cmp.Or(c.Draws, opt.Draws)
	opt.Reference = cmp.Or(c.Reference, opt.Reference)
	if c.Jumps != 0 || c.Threshold != 0 {
		opt.Jumps, opt.Threshold = c.Jumps, c.Threshold
	}
	return opt
}
