package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/report"
	"github.com/crvsim/crvsim/compare"
)

func (a *app) figuresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "figures [FOLDER]",
		Short: "Draw the index paper's figures, with their data",
		Long: `Draw Figures 1 to 3 of "A Wasserstein index of dependence for random measures", and
the index of block models. Each goes into the folder (default: figures) as an image
and as CSV. The folder is made if need be.`,
		Example: `  validate figures
  validate figures paper/img --format pdf`,
		Args: arguments(0, 1),
	}
	folder, format := "figures", string(chart.SVG)
	textFlag(cmd, &folder, "out", "FOLDER", "the folder, if not given as an argument")
	choiceFlag(cmd, &format, "format", []string{string(chart.SVG), string(chart.PNG), string(chart.PDF)}, "kind of image")
	a.workFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			if err := refuse(cmd, "names a second folder", "out"); err != nil {
				return err
			}
			folder = args[0]
		}
		return a.writeFigures(cmd.Context(), folder, chart.Format(format))
	}
	return cmd
}

// writeFigures writes all the files or none, and lists them.
func (a *app) writeFigures(ctx context.Context, folder string, format chart.Format) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %q: %w", folder, err)
	}
	figures, err := compare.PaperFigures(ctx, a.workers)
	if err != nil {
		return err
	}
	var files targets
	defer files.abort()
	write := func(name string, fill func(io.Writer) error) error {
		file, err := files.add(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		return cmp.Or(file.write(fill), ctx.Err())
	}
	for _, figure := range figures {
		image := func(w io.Writer) error { return plots.Paper(figure).Write(w, format) }
		if err := write(figure.Name+"."+string(format), image); err != nil {
			return err
		}
		if err := write(figure.Name+".csv", func(w io.Writer) error { return report.WriteFigureData(w, figure) }); err != nil {
			return err
		}
	}
	if err := files.commit(); err != nil {
		return err
	}
	for _, file := range files.all {
		if _, err := fmt.Fprintln(a.stdout, file.path); err != nil {
			return err
		}
	}
	return nil
}
