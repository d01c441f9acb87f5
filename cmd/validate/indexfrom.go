package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
)

// indexFrom gives the index command its second form, which reads atoms in place of a model.
func (a *app) indexFrom(cmd *cobra.Command) {
	cmd.Long += `

With --from there is no model: the index is estimated from a file of atoms, with a
95% interval. A row is an atom: its draw, its location, and its jump in each
coordinate, as simulate --atoms writes them.`
	cmd.Example += "\n  validate index --from atoms.csv"
	var file string
	textFlag(cmd, &file, "from", "FILE", "estimate the index from the atoms in this file; - is standard input")
	reading := readingFlags(cmd)
	thin := wholeFlag(cmd, "thin", "", 1, 1, math.MaxInt32, "with --from, keep one draw in so many, as for a Markov chain")
	modelArgs, ofModel := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case file == "":
			return errors.Join(modelArgs(cmd, args), refuse(cmd, "needs --from", "columns", "header", "footer", "transpose", "thin"))
		case len(args) > 0:
			return errors.New("give a model or --from, not both: to hold atoms against a model, use check --atoms")
		}
		return refuse(cmd, "needs a model, and --from has none", "vary", "shard", "resume", "plot", "set")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if file == "" {
			return ofModel(cmd, args)
		}
		return a.deliver(cmd.Context(), func() ([]results.Record, error) {
			body, err := a.indexOfFile(cmd.Context(), file, *reading, *thin)
			return []results.Record{{Meta: a.meta(results.IndexFromKind), Body: body}}, err
		}, file)
	}
}

func (a *app) indexOfFile(
	ctx context.Context, file string, reading samplefile.Options, thin int,
) (body *results.IndexFrom, err error) {
	reading.Atoms = true
	table, err := a.readSample(ctx, file, reading)
	if err != nil {
		return nil, err
	}
	atoms, err := table.Atoms(samplefile.AtomOptions{Listed: len(reading.Columns) > 0})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	body = &results.IndexFrom{File: file, Columns: atoms.Columns[atoms.Dim-atoms.Coordinates():]}
	if body.IndexEstimate, err = indexOfAtoms(ctx, atoms, thin); err != nil {
		return nil, fmt.Errorf("%s, with the jumps in columns %s: %w", file, results.ColumnList(body.Columns), err)
	}
	return body, nil
}

// indexOfAtoms estimates the index from one draw in thin.
func indexOfAtoms(ctx context.Context, atoms samplefile.AtomTable, thin int) (empirical.IndexEstimate, error) {
	if atoms.Coordinates() < 2 {
		return empirical.IndexEstimate{}, errors.New("a row must hold a draw, a location and at least two coordinates")
	}
	draws, err := atoms.Draws()
	if err != nil {
		return empirical.IndexEstimate{}, err
	}
	var kept []empirical.Draw
	for run := range slices.Chunk(draws, thin) {
		kept = append(kept, empirical.Draw{Jumps: run[0].Jumps, Remainder: run[0].Remainder})
	}
	return empirical.IndexFrom(ctx, atoms.Coordinates(), kept)
}
