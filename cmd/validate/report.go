package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/report"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

const htmlFormat = "html"

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Make one HTML page, or one merged table, from result files",
		Long: `Read results that were written as JSON or CSV (- is standard input), and put the
shards of each sweep together. The page holds each job's plot, its table and the
command that reproduces it, and needs no other file. As a table, JSON or CSV, merged
shards are the same bytes as one whole run.

If shards are missing they are named, and the exit status is 2; --partial reports
what there is. Otherwise the exit status is that of the results.`,
		Example: `  validate report run.json truncation.csv --out report.html
  validate report shard-*.json --out sweep.csv --plot sweep.svg`,
		Args: arguments(1, math.MaxInt),
	}
	choiceFlag(cmd, &a.format, "format", []string{htmlFormat, "table", "json", "csv", "junit"},
		"what to write (default: by the ending of --out, else html; a table on a terminal)")
	textFlag(cmd, &a.out, "out", "FILE", "write to this file, not to standard output")
	a.plotFlag(cmd)
	a.workFlags(cmd)
	partial := cmd.Flags().Bool("partial", false, "report the results there are, though some are missing")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ending := strings.ToLower(filepath.Ext(a.out))
		if a.format == "" && !slices.Contains([]string{".html", ".htm", ".xml"}, ending) {
			if err := a.checkEnding(); err != nil {
				return err
			}
		}
		a.format = a.reportFormat()
		d, err := a.newDelivery(paths...)
		if err != nil {
			return err
		}
		defer d.abort()
		d.figure = figureOfOneJob
		found, err := await(cmd.Context(), func() (report.Page, error) { return a.gather(paths) })
		if err != nil {
			return err
		}
		if len(found.Gaps) > 0 && !*partial {
			return fmt.Errorf("%s\nRun what is missing, or give --partial to report the rest", strings.Join(found.Gaps, "\n"))
		}
		for _, gap := range found.Gaps {
			a.say("validate: %s", gap)
		}
		if a.format != htmlFormat {
			return d.send(cmd.Context(), found.Records)
		}
		if err := d.write(found.Write); err != nil {
			return err
		}
		return d.finish(cmd.Context(), found.Records)
	}
	return cmd
}

func (a *app) reportFormat() string {
	byEnding := results.FormatOf(a.out)
	switch {
	case a.format != "":
		return a.format
	case byEnding != results.Table, strings.EqualFold(filepath.Ext(a.out), ".txt"), a.out == "" && isTerminal(a.screen()):
		return string(byEnding)
	}
	return htmlFormat
}

// screen is standard output itself.
func (a *app) screen() io.Writer { return a.stdout.(standardOutput).w }

// gather reads and merges result files. A file that a killed run left is a gap, not an error.
func (a *app) gather(paths []string) (page report.Page, err error) {
	var all []results.Record
	for _, path := range paths {
		var records []results.Record
		if path == "-" {
			records, err = results.Read(a.stdin, "standard input")
		} else {
			records, err = results.ReadFile(path)
		}
		if errors.Is(err, results.ErrTorn) {
			page.Gaps = append(page.Gaps, err.Error())
		} else if err != nil {
			return page, err
		}
		all = append(all, records...)
	}
	if page.Records, err = results.Merge(all); errors.Is(err, results.ErrIncomplete) {
		page.Gaps, err = append(page.Gaps, strings.Split(err.Error(), "\n")...), nil
	}
	if err == nil && len(all) == 0 {
		err = errors.New(strings.Join(append(page.Gaps, "the files hold no results"), "\n"))
	}
	return page, err
}

func figureOfOneJob(records []results.Record) (chart.Figure, error) {
	if jobs := results.Jobs(records); len(jobs) > 1 {
		return chart.Figure{}, fmt.Errorf("--plot draws the results of one command, and these are of %d: the HTML page has a plot of each",
			len(jobs))
	}
	return report.Figure(records)
}
