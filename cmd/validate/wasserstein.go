package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
)

func (a *app) wassersteinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wasserstein FILE FILE",
		Short: "Compute the exact Wasserstein distance between two samples",
		Long: `Compute the exact Wasserstein distance between two samples, with a point in each
row. A file is CSV or other delimited text, or .npy; - is standard input. If both
files have the same column names, columns are matched by name.

--plan has the columns from, to and mass, and --potentials has sample, row and
potential. Rows count from 1, and row 0 is the origin of --extended.`,
		Example: `  validate wasserstein a.csv b.npy
  validate wasserstein a.csv b.csv --order 1 --weights w --plan plan.csv
  validate wasserstein jumps1.csv jumps2.csv --extended`,
		Args: arguments(2, 2),
	}
	order := orderFlag(cmd).value
	reading := readingFlags(cmd)
	textFlag(cmd, &reading.weights, "weights", "COLUMN", "the column that holds the weights, in both files")
	extended := cmd.Flags().Bool("extended", false, "keep the masses as they are, and let the origin give and take mass")
	var planPath, potentialsPath string
	textFlag(cmd, &planPath, "plan", "FILE", "write the optimal plan to this CSV or .npy file")
	textFlag(cmd, &potentialsPath, "potentials", "FILE", "write the Kantorovich potentials to this CSV or .npy file")
	a.resultFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		d, err := a.newDelivery(args...)
		if err != nil {
			return err
		}
		defer d.abort()
		plan, errPlan := d.add(planPath)
		potentials, errPotentials := d.add(potentialsPath)
		if err := errors.Join(errPlan, errPotentials); err != nil {
			return err
		}
		from, to, err := a.readPair(ctx, args[0], args[1], reading)
		if err != nil {
			return err
		}
		r, err := empirical.Wasserstein(ctx, sampleOf(from), sampleOf(to), empirical.Options{
			Order: *order, Extended: *extended, Plan: plan != nil || potentials != nil, Workers: a.workers, Progress: a.progress.update,
		})
		if err != nil {
			return err
		}
		if err := errors.Join(writePlan(plan, r), writePotentials(potentials, r)); err != nil {
			return err
		}
		return d.send(ctx, []results.Record{{Meta: a.meta("wasserstein"), Body: &results.Wasserstein{
			Result: r, Order: *order, Reservoir: *extended, Dim: from.Dim,
			File: args[0], Rows: from.Len(), OtherFile: args[1], OtherRows: to.Len(),
		}}})
	}
	return cmd
}

// readPair reads two samples, with their columns in the same order.
func (a *app) readPair(ctx context.Context, first, second string, r *reading) (from, to *samplefile.Table, err error) {
	if first == "-" && second == "-" {
		return nil, nil, errors.New("only one of the two files can be standard input")
	}
	if from, err = a.readSample(ctx, first, r); err != nil {
		return nil, nil, err
	}
	if to, err = a.readSample(ctx, second, r); err != nil {
		return nil, nil, err
	}
	if from.Dim != to.Dim {
		return nil, nil, fmt.Errorf("the dimensions differ: %s has %s, and %s has %s; choose with --columns",
			first, describeColumns(from), second, describeColumns(to))
	}
	return from, to, matchColumns(from, to)
}

func describeColumns(t *samplefile.Table) string {
	if t.Names == nil {
		return fmt.Sprintf("d = %d", t.Dim)
	}
	return fmt.Sprintf("d = %d (%.80s)", t.Dim, strings.Join(t.Names, ", "))
}

// matchColumns puts the columns of to in the order of from, if they have the same
// names. Files with unrelated names are matched by position.
func matchColumns(from, to *samplefile.Table) error {
	if from.Names == nil || to.Names == nil || slices.Equal(from.Names, to.Names) {
		return nil
	}
	position := map[string]int{}
	for i, name := range to.Names {
		position[name] = i
	}
	if len(position) < to.Dim || !slices.Equal(slices.Sorted(slices.Values(from.Names)), slices.Sorted(slices.Values(to.Names))) {
		for i, name := range from.Names {
			if j, shared := position[name]; shared && to.Names[i] != name {
				return fmt.Errorf("%.40q is coordinate %d of the first file and %d of the second, but the other names do not pair up: "+
					"give the columns the same names in both, or choose with --columns", name, i+1, j+1)
			}
		}
		return nil
	}
	source, old := make([]int, to.Dim), make([]float64, to.Dim)
	for i, name := range from.Names {
		source[i] = position[name]
	}
	for row := range slices.Chunk(to.Values, to.Dim) {
		copy(old, row)
		for i, j := range source {
			row[i] = old[j]
		}
	}
	return nil
}

func writePlan(t *target, r empirical.Result) error {
	number := func(row int) float64 {
		if row == empirical.Origin {
			return 0
		}
		return float64(row + 1)
	}
	return writeRows(t, []string{"from", "to", "mass"}, len(r.Plan), func(i int, rows []float64) []float64 {
		return append(rows, number(r.Plan[i].From), number(r.Plan[i].To), r.Plan[i].Mass)
	})
}

func writePotentials(t *target, r empirical.Result) error {
	first := len(r.FromPotentials)
	return writeRows(t, []string{"sample", "row", "potential"}, first+len(r.ToPotentials), func(i int, rows []float64) []float64 {
		if i < first {
			return append(rows, 1, float64(i+1), r.FromPotentials[i])
		}
		return append(rows, 2, float64(i-first+1), r.ToPotentials[i-first])
	})
}

// writeRows writes a table of numbers, as CSV or .npy by the target's ending.
func writeRows(t *target, names []string, count int, appendRow func(i int, rows []float64) []float64) error {
	return t.write(func(w io.Writer) error {
		encoder, err := samplefile.NewEncoder(samplefile.FormatOf(t.path), names)
		if err != nil {
			return err
		}
		const blockRows = 4096
		var rows []float64
		_, err = w.Write(encoder.Header(int64(count)))
		for start := 0; start < count && err == nil; start += blockRows {
			rows = rows[:0]
			for i := start; i < min(start+blockRows, count); i++ {
				rows = appendRow(i, rows)
			}
			_, err = w.Write(encoder.Append(nil, rows))
		}
		return err
	})
}
