package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/report"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// A delivery takes results to where --out, --format and --plot ask.
type delivery struct {
	targets
	app        *app
	format     results.Format
	out, plot  *target // nil without the flag
	plotFormat chart.Format
	// figure makes the plot. It starts as report.Figure.
	figure func([]results.Record) (chart.Figure, error)
}

// deliver checks the outputs, does the work, and writes the records that it
// returns. Inputs are files that no output may replace.
func (a *app) deliver(ctx context.Context, work func() ([]results.Record, error), inputs ...string) error {
	d, err := a.newDelivery(inputs...)
	if err != nil {
		return err
	}
	defer d.abort()
	records, err := await(ctx, work)
	if err != nil {
		return err
	}
	return d.send(ctx, records)
}

// newDelivery checks the outputs. The caller defers abort.
func (a *app) newDelivery(inputs ...string) (d *delivery, err error) {
	d = &delivery{app: a, format: results.Format(a.format), figure: report.Figure}
	d.inputs = slices.Concat(a.inputs, inputs)
	if a.format == "" {
		d.format = results.FormatOf(a.out)
		if err := a.checkEnding(); err != nil {
			return nil, err
		}
	}
	if a.plot != "" {
		if d.plotFormat, err = chart.FormatOf(a.plot); err != nil {
			return nil, err
		}
	}
	if d.plot, err = d.add(a.plot); err == nil && a.out != "-" {
		d.out, err = d.add(a.out)
	}
	if err != nil {
		d.abort()
		return nil, err
	}
	return d, nil
}

// foreignEndings promise a kind of file that no --format gives by itself.
var foreignEndings = strings.Fields(".html .htm .svg .png .pdf .npy .npz .gz .zip " +
	".parquet .feather .xlsx .xls .mat .rds .h5 .yaml .yml .toml")

// checkEnding refuses an --out whose name would belie its content.
func (a *app) checkEnding() error {
	ending := strings.ToLower(filepath.Ext(a.out))
	switch {
	case results.FormatOf(a.out) == results.JUnit && !givesVerdicts(a.name):
		return fmt.Errorf("%s asks for JUnit, which holds the verdicts of run and check: give --out another ending", a.out)
	case slices.Contains(foreignEndings, ending):
		return fmt.Errorf("%s does not write %s files to --out: give it another ending, such as .csv, or say what to write with --format",
			a.name, ending)
	}
	return nil
}

// write fills --out, or else standard output.
func (d *delivery) write(fill func(io.Writer) error) error {
	if d.out == nil {
		return fill(d.app.stdout)
	}
	return d.out.write(fill)
}

// send writes the records and finishes.
func (d *delivery) send(ctx context.Context, records []results.Record) error {
	d.app.progress.stop()
	if err := d.write(func(w io.Writer) error { return results.Write(w, d.format, records) }); err != nil {
		return err
	}
	return d.finish(ctx, records)
}

// finish draws the plot, puts all files in place, and sets the exit status.
func (d *delivery) finish(ctx context.Context, records []results.Record) error {
	err := d.plot.write(func(w io.Writer) error {
		figure, err := d.figure(records)
		if err != nil {
			return err
		}
		return figure.Write(w, d.plotFormat)
	})
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	d.app.verdict = results.Verdict(records)
	if report.Failed(records) { // as a study can
		d.app.verdict = compare.Fail
	}
	return d.commit()
}

// await returns what work does, or returns at once when ctx ends: not all of the
// library's set-up can be cancelled. The work must not write to an output file.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
