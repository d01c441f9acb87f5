package sim

import (
	"errors"
	"fmt"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// Limits on a request.
const (
	// MaxWorkPerDraw and MaxWork are in numbers computed: one for each jump on a
	// ray, and about one for each coordinate of any other jump.
	MaxWorkPerDraw = stream.MaxWorkPerDraw
	MaxWork        = stream.MaxWork
	// MaxSets is the largest number of sets, or of steps in a path, unless they are equal and the model is homogeneous.
	MaxSets = layout.MaxSets
	// MaxColumns is the largest number of sets times coordinates.
	MaxColumns = layout.MaxColumns
	// MaxHeld is the most numbers that Sample, or one draw of atoms, keeps in memory.
	MaxHeld = 1 << 28
)

// DefaultTolerance is the tolerance of the zero Truncation.
const DefaultTolerance = series.DefaultTolerance

// A Truncation says where to cut the series, and what stands in for the rest. Set
// at most one of Tolerance, Jumps, Threshold and Sticks. docs/models.md says what a jump's size is.
type Truncation struct {
	// Tolerance chooses the cut. Each coordinate's root mean squared error is then
	// at most this share of its standard deviation and, in all but a share
	// Tolerance² of the draws, of its own value.
	Tolerance float64
	// Jumps keeps the largest jumps: the Ferguson–Klass series.
	Jumps int
	// Threshold keeps the jumps above a size: the truncated Poisson series.
	Threshold float64
	// Sticks keeps the first atoms in size-biased order: stick-breaking. It is for atoms only.
	// Unless the remainder is replaced by its mean, Options.Normalize divides by the whole total, so
	// the weights are the true ones and sum to less than 1.
	Sticks int
	// Mean adds the remainder's mean, and Drop leaves the remainder out. With
	// neither, a Tolerance draws a total's remainder from its own law where that
	// saves jumps, and any other cut adds the mean.
	Mean, Drop bool
	// Last adds the remainder itself to the last of the Sticks, as when the last break is 1.
	Last bool
}

// Options say how to draw. The zero value is a sound default.
type Options struct {
	Truncation Truncation
	// Sets asks for the joint evaluations on consecutive intervals of the model's
	// locations, with these shares of their length, which sum to at most 1. A row
	// then holds the first set's coordinates, then the second's, and so on. Each
	// set is truncated on its own.
	Sets []float64
	// Path asks for the running sums over so many equal Sets.
	Path int
	// Normalize divides each coordinate by its total over all the locations. It
	// needs Sets, a Path or atoms.
	Normalize bool
	// RemainderRow gives atoms the mean of the jumps left out, which they otherwise drop.
	RemainderRow bool
	// Seed names the random streams. If it is 0, the sampler takes a fresh one, which
	// its Seed method returns.
	Seed uint64
	// FixedSeed makes 0 a Seed like any other.
	FixedSeed bool
	// Workers is the number of cores to use, or 0 for all. It changes no result.
	Workers int
	// Progress, if set, is told the number of draws made, one call at a time.
	Progress func(done, total int64)
}

// Check refuses options that are out of range or do not go together, for atoms or
// for evaluations.
func (opt Options) Check(atoms bool) error {
	if err := opt.layout(atoms).Check(); err != nil {
		return err
	}
	if opt.Truncation.Sticks > 0 && !atoms {
		return errors.New("sticks need atoms")
	}
	if opt.RemainderRow && (!atoms || opt.Truncation.Drop || opt.Truncation.Last) {
		return errors.New("a row for the remainder needs atoms, and a remainder that is not dropped or given to the last stick")
	}
	return series.Truncation(opt.Truncation).Check()
}

func (opt Options) layout(atoms bool) layout.Row {
	return layout.Row{Sets: opt.Sets, Path: opt.Path, Atoms: atoms, Normalize: opt.Normalize}
}

// request returns the options in the terms of the internal packages, for so many different sets.
func (opt Options) request(atoms bool, sets int) request {
	return request{Truncation: series.Truncation(opt.Truncation), layout: opt.layout(atoms), sets: sets}
}

func (opt Options) schedule() stream.Schedule {
	return stream.Schedule{Seed: stream.ChooseSeed(opt.Seed, opt.FixedSeed), Workers: opt.Workers, Progress: opt.Progress}
}

// checkRequest refuses a model that cannot be drawn with the options.
func checkRequest(model crv.Model, opt Options) error {
	if err := model.AtMeanMass().Validate(); err != nil {
		return err
	}
	if err := opt.layout(false).CheckWidth(model); err != nil {
		return err
	}
	if !opt.Normalize && model.Marginal().Tail(1e300) > 1e-12 {
		return fmt.Errorf("the jumps of %s can exceed 1e300: lower the mass, or normalize", model)
	}
	return nil
}
