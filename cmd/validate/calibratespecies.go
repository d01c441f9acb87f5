package main

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/posterior"
)

// A speciesTarget is --species with --observations. Both are 0 if they were not given.
type speciesTarget struct {
	species      *float64
	observations *int
}

func speciesFlags(cmd *cobra.Command) speciesTarget {
	return speciesTarget{
		numberFlag(cmd, "species", 0, positive, "set the mass, so that one group expects this many species in --observations"),
		wholeFlag(cmd, "observations", "", 0, 2, posterior.MaxCalibrated, "the number of observations for --species"),
	}
}

func (s speciesTarget) isSet() bool { return *s.species > 0 }

func (s speciesTarget) check() error {
	switch {
	case s.isSet() != (*s.observations > 0):
		return errors.New("--species and --observations go together: give both, as in --species 15 --observations 100")
	case s.isSet() && !(*s.species > 1 && *s.species < float64(*s.observations)):
		return errors.New("--species must be above 1, and below --observations")
	}
	return nil
}

// words spells the flags, for a command that replays a case.
func (s speciesTarget) words() []string {
	if !s.isSet() {
		return nil
	}
	return []string{"--species", decimal(*s.species), "--observations", strconv.Itoa(*s.observations)}
}

// match gives the record the model with the mass that meets the target.
func (s speciesTarget) match(ctx context.Context, model crv.Model, swept bool, body *results.Calibration) error {
	body.Species, body.Observations = *s.species, *s.observations
	c, err := posterior.CalibrateSpecies(ctx, model, *s.species, *s.observations)
	if errors.Is(err, posterior.ErrUnreachable) && swept {
		body.Model, body.Problem = model.String(), err.Error()
		return nil
	}
	body.Model, body.Mass, body.MassError = c.Model.String(), c.Mass, c.Error
	return err
}

// withStrength gives a Pitman–Yor process its strength, which is its mean mass. It returns any
// other model as it is.
func withStrength(model string, theta float64) (text string, isPitmanYor bool) {
	tree, err := syntax.Parse(model)
	if err != nil || len(tree) != 1 {
		return model, false
	}
	term := tree[0]
	names := func(s syntax.Setting) bool { return s.Value == "pitman-yor" }
	if term.Name != "pitman-yor" && !slices.ContainsFunc(term.Settings, names) {
		return model, false
	}
	term.Settings = slices.DeleteFunc(term.Settings, func(s syntax.Setting) bool { return s.Key == "theta" })
	return term.With("theta", syntax.Number(theta)).String(), true
}

// calibrateMass is calibrate with no index: the mass is then the parameter.
func (s speciesTarget) calibrateMass(ctx context.Context, p point) (results.Body, error) {
	model, _, err := p.models()
	if err != nil {
		return nil, err
	}
	body := &results.Calibration{Parameter: "mass", Index: math.NaN(), IndexError: math.NaN()}
	err = s.match(ctx, model, p.swept, body)
	body.Value, body.Error = body.Mass, body.MassError
	if body.Problem != "" {
		body.Value, body.Error = math.NaN(), math.NaN()
	} else if text, ok := withStrength(p.model, body.Mass); ok {
		body.Parameter, body.Model = "theta", text
	}
	return body, err
}
