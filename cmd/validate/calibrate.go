package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
)

func (a *app) calibrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "calibrate MODEL [MODEL]",
		Short: "Find the parameters that give an index, or a number of species",
		Long: `Find the dependence parameter (z, phi, theta, keep, alpha, shape, a, b or sdlog) that
the first model leaves out, so that its index is --index, or that of the second model.

With --species and --observations, find the mass at which one group expects so many
species in so many observations: alone, or together with the dependence parameter.`,
		Example: `  validate calibrate additive:d=3 --index 0.8
  validate calibrate compound:d=3 additive:d=3,z=0.5
  validate calibrate hierarchical:d=3 thinned:d=3,keep=0.5
  validate calibrate hierarchical:d=2 --index 0.5 --species 15 --observations 100
  validate calibrate compound --vary index=0.1:0.9:9`,
		Args: arguments(1, 2),
	}
	indices := between(0, 1)
	index := numberFlag(cmd, "index", 0, indices, "the index to reach, from 0 to 1")
	*index = math.NaN() // 0 is an index that can be asked for
	species := speciesFlags(cmd)
	j := a.jobFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := species.check(); err != nil {
			return err
		}
		if species.isSet() {
			args[0], _ = withStrength(args[0], 1) // any will do, since it is to be found
		}
		return j.runGrid(cmd, args, sweepable{"index", index, indices}, func(p point) (task, error) {
			if species.isSet() && math.IsNaN(p.number) && p.other == "" {
				meta := a.replayMeta(p.set, "calibrate", append([]string{p.model}, species.words()...)...)
				return task{meta: meta, work: func(ctx context.Context, _ int, _ func(done, total int64)) (results.Body, error) {
					return species.calibrateMass(ctx, p)
				}}, p.vet()
			}
			if p.swept { // as in vet
				if _, _, err := p.family(); err != nil {
					return task{}, err
				}
			}
			if math.IsNaN(p.number) == (p.other == "") {
				return task{}, errors.New("give one target: --index, --vary index=VALUES, or a second model whose index to match; or --species")
			}
			target := []string{p.model, p.other}
			if p.other == "" {
				target = []string{p.model, "--index", decimal(p.number)}
			}
			meta := a.replayMeta(p.set, "calibrate", append(target, species.words()...)...)
			return task{meta: meta, work: func(ctx context.Context, _ int, _ func(done, total int64)) (results.Body, error) {
				return p.calibrate(ctx, species)
			}}, nil
		})
	}
	return cmd
}

// family is like models, for a first model with a free parameter.
func (p point) family() (family crv.Family, other crv.Model, err error) {
	if family, err = restrict.ParseFamily(p.model, p.set); err == nil && p.other != "" {
		other, err = restrict.Parse(p.other, p.set)
	}
	return family, other, err
}

func (p point) calibrate(ctx context.Context, species speciesTarget) (results.Body, error) {
	family, other, err := p.family()
	if err != nil {
		return nil, err
	}
	target, name := analytic.IndexResult{Index: p.number}, ""
	if p.other != "" {
		if target, err = analytic.Index(other); err != nil {
			return nil, err
		}
		name = other.String()
	}
	body := &results.Calibration{Parameter: family.Key, Index: target.Index, IndexError: target.Error, Other: name}
	c, err := analytic.CalibrateTo(family, target)
	if errors.Is(err, analytic.ErrUnreachable) && p.swept {
		body.Model, body.Value, body.Error, body.Problem = p.model, math.NaN(), math.NaN(), err.Error()
		return body, nil
	}
	if err != nil {
		return nil, err
	}
	body.Model, body.Calibration = c.Model.String(), c
	if species.isSet() {
		return body, species.match(ctx, c.Model, p.swept, body)
	}
	body.Note, err = p.noteOnMarginals(family, c, other)
	return body, err
}

// noteOnMarginals warns where an equal index does not make the priors differ in their dependence alone.
func (p point) noteOnMarginals(family crv.Family, c analytic.Calibration, other crv.Model) (string, error) {
	const effect = "the index alone is matched, not the law of one coordinate or its number of clusters, which --species sets"
	if p.other != "" {
		if analytic.SameMarginal(c.Model, other) {
			return "", nil
		}
		return "the two models' marginals differ: " + effect, nil
	}
	moves, err := analytic.MarginalMoves(family, c.Value)
	if !moves {
		return "", err
	}
	return "the marginals are not the named measure, and change with " + family.Key + ": " + effect, nil
}
