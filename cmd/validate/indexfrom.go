package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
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

func (a *app) indexOfFile(ctx context.Context, file string, reading samplefile.Options, thin int) (body *results.IndexFrom, err error) {
	reading.Atoms = true
	table, err := a.readSample(ctx, file, reading)
	if err != nil {
		return nil, err
	}
	first, err := firstJump(table, len(reading.Columns) > 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	body = &results.IndexFrom{File: file, Columns: table.Columns[first:]}
	draws, err := drawsOf(table, first, thin)
	if err == nil {
		body.IndexEstimate, err = empirical.IndexFrom(ctx, table.Dim-first, draws)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, with the jumps in columns %s: %w", file, results.ColumnList(body.Columns), err)
	}
	return body, nil
}

// firstJump returns the column at which the jumps start: the second holds the
// locations if it is so named or, with no names, if it looks like them. Where name
// and looks disagree, only columns that the user listed settle it.
func firstJump(table *samplefile.Table, listed bool) (int, error) {
	if table.Dim < 2 {
		return table.Dim, nil
	}
	// Locations spread over (0, 1), but for a remainder's mark. Jumps crowd towards 0.
	small, outside := 0, false
	for row := range slices.Chunk(table.Values, table.Dim) {
		if x := row[1]; x != sim.RemainderLocation {
			outside = outside || x <= 0 || x > 1
			if x < 0.01 {
				small++
			}
		}
	}
	spread, named := !outside && small <= 2+table.Len()/20, len(table.Names) > 1
	switch {
	case named && strings.EqualFold(table.Names[1], "location") || !named && spread:
		return 2, nil
	case listed || named && !spread:
		return 1, nil
	}
	return 0, fmt.Errorf("column %s may hold locations or jumps: name it location in a header, or list the draw's column and then the jumps' with --columns", table.Columns[1])
}

// drawsOf sorts a table's rows into draws, in the order of their numbers, and keeps
// one in thin. The jumps start at the column first.
func drawsOf(table *samplefile.Table, first, thin int) (draws []empirical.Draw, err error) {
	if table.Dim-first < 2 {
		return nil, errors.New("a row must hold a draw, a location and at least two coordinates")
	}
	place, last := map[float64]int{}, math.NaN()
	var draw *empirical.Draw
	for row := range slices.Chunk(table.Values, table.Dim) {
		if row[0] != last {
			if last = row[0]; last != math.Trunc(last) {
				return nil, fmt.Errorf("column %s holds %g, which is no number of a draw: name the draw's column first in --columns", table.Columns[0], last)
			}
			if _, seen := place[last]; !seen {
				room := 0
				if len(draws) > 0 { // draws are mostly of one length
					room = len(draws[len(draws)-1].Jumps)
				}
				place[last], draws = len(draws), append(draws, empirical.Draw{Jumps: make([]float64, 0, room)})
			}
			draw = &draws[place[last]]
		}
		if first == 2 && row[1] == sim.RemainderLocation {
			draw.Remainder = row[first:]
		} else {
			draw.Jumps = append(draw.Jumps, row[first:]...)
		}
	}
	var kept []empirical.Draw
	for k, number := range slices.Sorted(maps.Keys(place)) {
		if k%thin == 0 {
			kept = append(kept, draws[place[number]])
		}
	}
	return kept, nil
}
