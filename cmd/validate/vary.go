package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/sweep"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
)

// A point is a command's input, with the settings of one point of the grid in place.
type point struct {
	model, other string // other is empty if there is no second model
	set          string // of locations, or empty for all
	// number is the value of the command's sweepable flag.
	number float64
	cases  int  // in the whole grid
	swept  bool // by --vary
	// models parses the strings. With no second, it is the zero Model.
	models func() (model, other crv.Model, err error)
}

// A sweepable is the one flag of a command that --vary can set, such as --order.
type sweepable struct {
	name    string
	value   *float64
	allowed span
}

// otherPrefix marks a varied key as one of the second model.
const otherPrefix = "other."

// runGrid checks the input at every point of --vary, and only then runs them all.
// With no --vary, there is one point.
func (j *job) runGrid(cmd *cobra.Command, args []string, flag sweepable, prepare func(point) (task, error)) error {
	grid, err := sweep.Grid(*j.vary)
	if err != nil {
		return err
	}
	for _, s := range grid[0] {
		if s.Key != flag.name && s.Key != sweep.SetKey {
			continue
		}
		if err := refuse(cmd, "is also set by --vary: give one or the other", s.Key); err != nil {
			return err
		}
	}
	tasks := make([]task, len(grid))
	err = sweep.Run(cmd.Context(), len(grid), j.app.workers, func(_ context.Context, i int) (t task, err error) {
		p, err := locate(args, j.app.set, flag, grid[i])
		p.cases, p.swept = len(grid), len(*j.vary) > 0
		if err == nil {
			p.models = p.parser()
			t, err = prepare(p)
		}
		t.meta.Vary = grid[i]
		if err != nil && len(grid[i]) > 0 {
			err = fmt.Errorf("at --vary %s: %w", grid[i], err)
		}
		return t, err
	}, func(i int, t task) error {
		tasks[i] = t
		return nil
	})
	if err != nil {
		return err
	}
	if len(*j.vary) == 0 {
		return j.runAlone(cmd, tasks[0])
	}
	return j.runAll(cmd.Context(), tasks)
}

// locate applies a grid point's settings to the arguments. A key goes to the
// first model, and other.KEY to the second. The dimension d goes to both.
func locate(args []string, set string, flag sweepable, settings results.Settings) (p point, err error) {
	p.model, p.set = args[0], set
	if len(args) > 1 {
		p.other = args[1]
		if p.other == "" {
			return p, errors.New("the second model is empty")
		}
	}
	if flag.value != nil {
		p.number = *flag.value
	}
	for _, s := range settings {
		key, second := strings.CutPrefix(s.Key, otherPrefix)
		switch {
		case s.Key == flag.name:
			p.number, err = flag.allowed.parse(s.Value)
		case s.Key == sweep.SetKey:
			p.set, err = parseSet(s.Value)
		case second && p.other == "":
			err = fmt.Errorf("%s needs a second model", s.Key)
		case second:
			p.other, err = crv.Set(p.other, key, s.Value)
		default:
			p.model, err = crv.Set(p.model, key, s.Value)
			if other, unfit := crv.Set(p.other, key, s.Value); key == "d" && unfit == nil {
				p.other = other
			}
		}
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

// keptModels is the size of the largest grid that keeps its models from vet until
// they run. The tables of a larger one could fill the memory, so it parses twice.
const keptModels = 64

// parser returns the function for p.models.
func (p point) parser() func() (model, other crv.Model, err error) {
	both := func() (models [2]crv.Model, err error) {
		if models[0], err = restrict.Parse(p.model, p.set); err == nil && p.other != "" {
			models[1], err = restrict.Parse(p.other, p.set)
		}
		return models, err
	}
	if p.cases <= keptModels {
		both = sync.OnceValues(both)
	}
	return func() (model, other crv.Model, err error) {
		models, err := both()
		return models[0], models[1], err
	}
}

// vet finds a bad model in a sweep before any case runs. A lone case finds its own.
func (p point) vet() (err error) {
	if p.swept {
		_, _, err = p.models()
	}
	return err
}

// replayMeta starts the record of a task that the words would do alone, on a set of
// locations.
func (a *app) replayMeta(set, kind string, words ...string) results.Meta {
	meta := a.meta(kind)
	meta.Set = set
	if set != "" {
		words = append(words, "--set", set)
	}
	given := slices.DeleteFunc(words, func(word string) bool { return word == "" })
	meta.Replay = shellLine(append([]string{"validate", kind}, given...)...)
	return meta
}
