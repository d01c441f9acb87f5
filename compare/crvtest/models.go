package crvtest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/randmodel"
	"github.com/crvsim/crvsim/sim"
)

// Ends draws random models from the whole documented ranges, and often from their very ends.
func Ends() Option { return func(s *settings) { s.models.Ends = true } }

// Dim gives random models d coordinates.
func Dim(d int) Option { return func(s *settings) { s.models.Dim = d } }

// EqualMarginals gives all coordinates of a random model the same law, as the index needs.
func EqualMarginals() Option { return func(s *settings) { s.models.EqualMarginals = true } }

// Homogeneous keeps random models from depending on the location.
func Homogeneous() Option { return func(s *settings) { s.models.Homogeneous = true } }

// RandomModel returns the model that a seed names. Over the seeds, they cover the whole model
// language: every marginal and dependence, sums, scales, typed densities and formulas in x.
// Each has finite moments up to order 8. It is an error only if Dim is out of range.
func RandomModel(seed uint64, options ...Option) (crv.Model, error) {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s.model(randmodel.NewSource(seed))
}

// model draws until the string is a model: at the ends, settings that are each in range can be refused together.
func (s settings) model(source randmodel.Source) (model crv.Model, err error) {
	const tries = 100
	if s.models.Dim < 0 || s.models.Dim > crv.MaxDim {
		return model, fmt.Errorf("the dimension is %d; it must be from 1 to %d", s.models.Dim, crv.MaxDim)
	}
	for try := range tries {
		model, err = crv.Parse(randmodel.Draw(source.Sub(fmt.Sprint(try)), s.models).String())
		if err == nil {
			break
		}
	}
	return model, err
}

// Models fails the test if property returns an error, or panics, for any of 100 random models;
// see RandomModel. The failure shows the simplest model found that fails too.
func Models(t testing.TB, property func(crv.Model) error, options ...Option) {
	t.Helper()
	const usualModels = 100
	s := configure(t, options)
	count := cmp.Or(s.draws, usualModels)
	if count < 1 {
		t.Fatalf("crvtest: the number of models is %d; it must be at least 1", count)
	}
	var failure string
	fails := func(source randmodel.Source) bool {
		model, err := s.model(source)
		if err != nil {
			t.Fatalf("crvtest: %v", err)
		}
		if err := recovering(property, model); err != nil {
			failure = fmt.Sprintf("crvtest: the property fails for %s\n%v", model, err)
			return true
		}
		return false
	}
	seeds := sim.NewSource(s.Seed, 0)
	for range count {
		source := randmodel.NewSource(seeds.Uint64())
		if fails(source) {
			randmodel.Shrink(source, fails)
			t.Errorf("%s\n%s", failure, replay(t, s.Seed))
			return
		}
	}
}

// recovering turns a panic of the property into its error.
func recovering(property func(crv.Model) error, model crv.Model) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return property(model)
}
