package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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
row. A file is CSV or other delimited text, .npy or .npz, and may be packed with
gzip; - is standard input. If both files have the same column names, columns are
matched by name. --columns, --weights, --header and --transpose describe both files,
unless the second has its own --other-columns and so on; --footer only the first.

--plan has the columns from, to and mass, and --potentials has sample, row and
potential. Rows count from 1, and row 0 is the origin of --extended.`,
		Example: `  validate wasserstein a.csv b.npy
  validate wasserstein a.csv b.csv --order 1 --weights w --plan plan.csv
  validate wasserstein jumps1.csv jumps2.csv --extended`,
		Args: arguments(2, 2),
	}
	order := orderFlag(cmd).value
	first, second := readingFlags(cmd), otherReadingFlags(cmd)
	textFlag(cmd, &first.Weights, "weights", "COLUMN", "the column that holds the weights")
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
		from, to, err := a.readPair(ctx, args[0], args[1], *first, *second)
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
			File: args[0], Rows: from.Len(), Columns: from.Columns, Weights: first.Weights,
			OtherFile: args[1], OtherRows: to.Len(), OtherColumns: to.Columns, OtherWeights: inherit(*second, *first).Weights,
		}}})
	}
	return cmd
}

// noWeights, as --other-weights, undoes --weights for the second file.
const noWeights = "none"

func otherReadingFlags(cmd *cobra.Command) *samplefile.Options {
	opt := new(samplefile.Options)
	columnsFlag(cmd, &opt.Columns, "other-columns", "--columns for the second file, in the order of the first file's")
	textFlag(cmd, &opt.Weights, "other-weights", "COLUMN", "--weights for the second file, or "+noWeights)
	headerFlag(cmd, &opt.Header, "other-header", "--header for the second file")
	answerFlag(cmd, &opt.Footer, "other-footer", "--footer for the second file")
	answerFlag(cmd, &opt.Transpose, "other-transpose", "--transpose for the second file")
	return opt
}

// inherit completes the second file's options from the first's. A footer is not
// passed on, since a file without one would silently lose a point.
func inherit(second, first samplefile.Options) samplefile.Options {
	if second.Columns == nil {
		second.Columns = first.Columns
	}
	second.Weights = cmp.Or(second.Weights, first.Weights)
	if second.Weights == noWeights {
		second.Weights = ""
	}
	second.Header, second.Transpose = cmp.Or(second.Header, first.Header), cmp.Or(second.Transpose, first.Transpose)
	return second
}

// readPair reads two samples, with their columns in the same order.
func (a *app) readPair(
	ctx context.Context, path, otherPath string, first, second samplefile.Options,
) (from, to *samplefile.Table, err error) {
	if path == "-" && otherPath == "-" {
		return nil, nil, errors.New("only one of the two files can be standard input")
	}
	if from, err = a.readSample(ctx, path, first); err != nil {
		return nil, nil, err
	}
	if to, err = a.readSample(ctx, otherPath, inherit(second, first)); err != nil {
		if strings.Contains(err.Error(), " --") {
			err = fmt.Errorf("%w\nFor the second file alone, the flags are "+
				"--other-columns, --other-weights, --other-header, --other-footer and --other-transpose", err)
		}
		return nil, nil, err
	}
	switch {
	case from.Dim != to.Dim:
		err = fmt.Errorf("the dimensions differ: %s has d = %d (%s), and %s has d = %d (%s); choose with --columns and --other-columns",
			path, from.Dim, results.ColumnList(from.Columns), otherPath, to.Dim, results.ColumnList(to.Columns))
	case first.Header == samplefile.HeaderYes && second.Header == "" && to.Names != nil &&
		!slices.Equal(from.Names, to.Names) && (mayBePoint(from.Names) || mayBePoint(to.Names)):
		err = fmt.Errorf("--header yes gives %s the names %s, and %s the names %s, which may be a point: "+
			"describe the first file with --header and the second with --other-header",
			path, results.ColumnList(from.Names), otherPath, results.ColumnList(to.Names))
	case second.Columns == nil:
		err = to.AlignTo(from)
	}
	return from, to, err
}

// mayBePoint reports whether names start as numbers do, and are not pandas' 0, 1, ...
func mayBePoint(names []string) bool {
	counting := true
	for j, name := range names {
		if strings.IndexAny(name, "0123456789+-.\u2212") != 0 {
			return false
		}
		counting = counting && name == strconv.Itoa(j)
	}
	return !counting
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
