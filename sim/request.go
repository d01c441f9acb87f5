package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// Limits on a request.
const (
	// MaxWorkPerDraw and MaxWork are in numbers computed: one for each jump on a
	// ray, and about one for each coordinate of any other jump.
	MaxWorkPerDraw = stream.MaxWorkPerDraw
	MaxWork        = stream.MaxWork
	// MaxSets is the largest number of sets, or of steps in a path.
	MaxSets = 1000
	// MaxColumns is the largest number of sets times coordinates.
	MaxColumns = 100_000
	// MaxHeld is the most numbers that Sample, or one draw of atoms, keeps in memory.
	MaxHeld = 1 << 28
)

// DefaultTolerance is the tolerance of the zero Truncation.
const DefaultTolerance = 1e-3

// A Truncation says where to cut the series, and what stands in for the rest. Set
// at most one of Tolerance, Jumps and Threshold. docs/models.md says what a jump's size is.
type Truncation struct {
	// Tolerance chooses the cut. Each coordinate's root mean squared error is then
	// at most this share of its standard deviation and, in all but a share
	// Tolerance² of the draws, of its own value.
	Tolerance float64
	// Jumps keeps the largest jumps: the Ferguson–Klass series.
	Jumps int
	// Threshold keeps the jumps above a size: the truncated Poisson series.
	Threshold float64
	// Mean adds the remainder's mean, and Drop leaves the remainder out. With
	// neither, a Tolerance draws a total's remainder from its own law where that
	// saves jumps, and any other cut adds the mean.
	Mean, Drop bool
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
	case t.Mean && t.Drop:
		return errors.New("add the remainder's mean or drop the remainder, not both")
	case t.Jumps < 0:
		return fmt.Errorf("jumps = %d is out of range: it must be at least 1", t.Jumps)
	case !(t.Threshold >= 0) || math.IsInf(t.Threshold, 1):
		return fmt.Errorf("threshold = %g is out of range: it must be finite and above 0", t.Threshold)
	case t.Tolerance != 0:
		return series.CheckTolerance(t.Tolerance)
	}
	return nil
}

// Check refuses options that are out of range or do not go together, for atoms or
// for evaluations.
func (opt Options) Check(atoms bool) error {
	sets := max(len(opt.Sets), opt.Path)
	switch {
	case opt.Path < 0:
		return fmt.Errorf("path = %d is out of range: it must be at least 1", opt.Path)
	case sets > MaxSets:
		return fmt.Errorf("%d sets are too many: the limit is %d", sets, MaxSets)
	case len(opt.Sets) > 0 && opt.Path > 0:
		return errors.New("ask for sets or for a path, not both")
	case atoms && sets > 0:
		return errors.New("ask for atoms or for sets, not both: the atoms' locations give any set's measure")
	case opt.RemainderRow && (!atoms || opt.Truncation.Drop):
		return errors.New("a row for the remainder needs atoms, and a remainder that is not dropped")
	case !atoms && sets == 0 && opt.Normalize:
		return errors.New("normalized, the whole space always has measure 1: ask for sets or for atoms")
	}
	if _, err := opt.shares(); err != nil {
		return err
	}
	return opt.Truncation.check()
}

func checkRequest(model crv.Model, opt Options) error {
	if err := model.Validate(); err != nil {
		return err
	}
	if err := opt.checkColumns(model); err != nil {
		return err
	}
	if !opt.Normalize && model.Marginal().Tail(1e300) > 1e-12 {
		return fmt.Errorf("the jumps of %s can exceed 1e300: lower the mass, or normalize", model)
	}
	return nil
}

func (opt Options) checkColumns(model crv.Model) error {
	sets := max(len(opt.Sets), opt.Path)
	if sets <= MaxSets && sets*model.Dim() > MaxColumns {
		return fmt.Errorf("%d sets of %d coordinates make %d columns, and the limit is %d", sets, model.Dim(), sets*model.Dim(), MaxColumns)
	}
	return nil
}

// shares returns the shares of the sets to draw.
func (opt Options) shares() ([]float64, error) {
	if len(opt.Sets) == 0 {
		steps := max(opt.Path, 1)
		return slices.Repeat([]float64{1 / float64(steps)}, steps), nil
	}
	rest := 1.0
	for _, share := range opt.Sets {
		if !(share > 0 && share <= 1) {
			return nil, fmt.Errorf("a set's share of %g is out of range: it must be above 0 and at most 1", share)
		}
		rest -= share
	}
	// Thirds and the like come typed to six or seven digits.
	rounding := min(1e-6*float64(len(opt.Sets)), slices.Min(opt.Sets)/100)
	if rest < -rounding {
		return nil, fmt.Errorf("the sets' shares sum to %.7g: disjoint sets have at most 1", 1-rest)
	}
	if opt.Normalize && rest > rounding {
		return append(slices.Clone(opt.Sets), rest), nil
	}
	return opt.Sets, nil
}

// Pieces returns a model for each set of the request, or each step of its path,
// whose total is that set's evaluation. When normalizing, the rest of the locations
// come last. A set on which the model has no mass gets the zero Model.
func (opt Options) Pieces(model crv.Model) ([]crv.Model, error) {
	if err := errors.Join(model.Validate(), opt.Check(false), opt.checkColumns(model)); err != nil {
		return nil, err
	}
	shares, _ := opt.shares()
	pieces := make([]crv.Model, len(shares))
	for i := range shares {
		var err error
		if pieces[i], err = piece(model, shares, i); err != nil && !errors.Is(err, crv.ErrEmpty) {
			return nil, err
		}
	}
	return pieces, nil
}

func piece(model crv.Model, shares []float64, i int) (crv.Model, error) {
	if shares[i] == 1 {
		return model, nil
	}
	// A homogeneous model is the same wherever a set lies. From 0, no share is lost in rounding.
	a, b := model.Set()
	from, to := 0.0, shares[i]*(b-a)
	if !model.Homogeneous() {
		from = a + (b-a)*total(shares[:i])
		to = min(from+to, b)
	}
	on, err := model.On(from, to)
	if err != nil {
		return on, fmt.Errorf("set %d, with share %g: %w", i+1, shares[i], err)
	}
	return on, nil
}
