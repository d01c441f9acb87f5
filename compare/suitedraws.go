package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// DefaultCaseDraws is how many draws a case makes of atoms, sets or a path, unless it says.
const DefaultCaseDraws = 5000

// Simulates reports whether the case makes draws of atoms, sets or a path and checks them.
func (c Case) Simulates() bool {
	return c.File == "" && !c.HasData() && (c.Atoms || c.Path > 0 || len(c.Sets) > 0)
}

// validateDraws checks the settings of a case that simulates.
func (c Case) validateDraws(model crv.Model) error {
	opt, err := c.sampleOptions(RunOptions{})
	if err != nil {
		return err
	}
	row := layout.Row{Sets: c.Sets, Path: c.Path}
	if err := cmp.Or(opt.drawing().Check(c.Atoms), row.CheckModels()); err != nil || c.Means == nil {
		return err
	}
	columns := row.Width(model.Dim())
	switch {
	case len(c.Means) != columns:
		return fmt.Errorf("means has %d values, and this case needs %d", len(c.Means), columns)
	case slices.Contains(c.Means, math.Inf(1)):
		return errors.New("means must be finite")
	case c.Jumps > 0 || c.Threshold > 0 || c.Sticks > 0 || c.Atoms && opt.Truncation.Mean:
		return errors.New("means are those of the whole model: they do not go with jumps, threshold, sticks or a row for the remainder")
	case !c.Normalize && math.IsInf(model.Marginal().Moment(2), 1):
		return errors.New("means need a finite variance, or normalize")
	}
	return nil
}

// drawing returns the options by which package sim makes such a sample.
func (opt SampleOptions) drawing() sim.Options {
	return sim.Options{
		Truncation: opt.Truncation, Sets: opt.Sets, Path: opt.Path, Normalize: opt.Normalize,
		RemainderRow: opt.atoms() && opt.Truncation.Mean, Seed: opt.Seed, FixedSeed: true, Workers: opt.Workers,
	}
}

// checkDraws simulates the case and checks the draws. Half of the level goes to any means.
func (c Case) checkDraws(ctx context.Context, model crv.Model, run RunOptions) (SampleResult, error) {
	level, err := verdict.Level(run.Level)
	if err = cmp.Or(err, c.validateDraws(model)); err != nil {
		return SampleResult{}, err
	}
	opt, _ := c.sampleOptions(run)
	if c.Means != nil {
		opt.Level = level / 2
	}
	draw := drawRows
	if c.Atoms {
		draw = drawAtoms
	}
	sample, rows, err := draw(ctx, model, opt.drawing(), cmp.Or(c.Draws, DefaultCaseDraws))
	if err != nil {
		return SampleResult{}, err
	}
	result, err := CheckSample(ctx, model, sample, opt)
	if err != nil || c.Means == nil {
		return result, err
	}
	check := c.meansCheck(model, rows, level/2)
	result.add(check, "the draws do not have the case's means, in "+check.Note)
	result.Level = level
	return result, nil
}

// drawRows returns n draws as a sample to check, and as the rows whose means a case gives.
func drawRows(ctx context.Context, model crv.Model, opt sim.Options, n int) (sample empirical.Sample, rows []float64, err error) {
	sampler, err := sim.New(model, opt)
	if err != nil {
		return sample, nil, err
	}
	rows, err = sampler.Sample(ctx, n)
	return empirical.Sample{Dim: sampler.Width(), Points: rows}, rows, err
}

// drawAtoms is drawRows for atoms. A draw's row holds each coordinate's Σ location·jump.
func drawAtoms(ctx context.Context, model crv.Model, opt sim.Options, n int) (sample empirical.Sample, rows []float64, err error) {
	sampler, err := sim.NewAtoms(model, nil, opt)
	if err != nil {
		return sample, nil, err
	}
	draws, err := sampler.Sample(ctx, n)
	if err != nil {
		return sample, nil, err
	}
	dim := model.Dim()
	sample.Dim, rows = dim+2, make([]float64, n*dim)
	add := func(draw int, location float64, jump []float64) {
		sample.Points = append(append(sample.Points, float64(draw+1), location), jump...)
	}
	for i, atoms := range draws {
		for a, location := range atoms.Locations {
			jump := atoms.Jumps[a*dim:][:dim]
			add(i, location, jump)
			for j, value := range jump {
				rows[i*dim+j] += location * value
			}
		}
		if opt.RemainderRow {
			add(i, sim.RemainderLocation, atoms.Remainder)
		}
	}
	return sample, rows, nil
}

// meansCheck holds each column against its known mean, and returns the one furthest out.
func (c Case) meansCheck(model crv.Model, rows []float64, level float64) (worst Check) {
	columns, tolerance := len(c.Means), cmp.Or(c.Tolerance, sim.DefaultTolerance)
	furthest := math.Inf(-1)
	for column, mean := range c.Means {
		// A weight lies in [0, 1], and a cut moves both its terms by the tolerance.
		deviation, bias := 0.5, 2*tolerance
		if !c.Normalize {
			// No column varies more than its coordinate's total. A path adds up its steps' errors.
			coordinate := column % model.Dim()
			deviation = math.Sqrt(model.Covariance(coordinate, coordinate))
			bias = tolerance * deviation * math.Sqrt(float64(max(1, c.Path)))
		}
		n := len(rows) / columns
		test, scores := catoni.New(mean, (deviation+bias)*(deviation+bias), n, level/float64(2*columns)), 0.0
		for draw := range n {
			scores += test.Score(rows[draw*columns+column])
		}
		check := verdict.Judge("reference means", test.Estimate(scores), mean, test.Margin()+bias, TwoSided)
		out := math.Abs(check.Estimate-mean) / check.Margin
		if out > furthest || math.IsNaN(out) {
			check.Note = fmt.Sprintf("column %d", column+1)
			worst, furthest = check, out
		}
	}
	return worst
}
