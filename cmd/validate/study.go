package main

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/cmd/validate/internal/sweep"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

func (a *app) studyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study KIND MODEL",
		Short: "Study a cut, a sample size, the bound, a prior, or posteriors",
		Long: `Answer one of five questions about a model with a table, a row a point, and with
--plot a figure. Each takes a few seconds with its default grid.`,
		Example: `  validate study truncation gengamma:sigma=0.5 --plot truncation.svg
  validate study convergence compound:d=3,phi=1
  validate study tightness independent:d=2 --out tightness.csv
  validate study prior additive:d=3 --prior 'beta(2,2)'`,
		// Only a wrong kind gets here, and its flags would hide that.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(_ *cobra.Command, args []string) error {
			problem := "the kind of study is missing"
			if len(args) > 0 {
				problem = fmt.Sprintf("%.80q is not a kind of study", args[0])
			}
			return fmt.Errorf("%s: give truncation, convergence, tightness, prior or borrowing, and then a model", problem)
		},
	}
	cmd.AddCommand(a.truncationCommand(), a.convergenceCommand(), a.tightnessCommand(), a.priorCommand(), a.borrowingCommand())
	return cmd
}

// runStudy makes cmd deliver a record for each row that a study makes of its argument.
func (a *app) runStudy(cmd *cobra.Command, kind string, study func(ctx context.Context, text string) ([]results.Body, error)) {
	a.resultFlags(cmd)
	a.plotFlag(cmd)
	cmd.Args = arguments(1, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.deliver(cmd.Context(), func() (records []results.Record, err error) {
			rows, err := study(cmd.Context(), args[0])
			for _, row := range rows {
				records = append(records, results.Record{Meta: a.meta(kind), Body: row})
			}
			results.Enumerate(records)
			return records, err
		})
	}
}

// studyModel is runStudy for a study of one model, with a row for each point.
func studyModel[Point any](
	a *app, cmd *cobra.Command, kind string,
	study func(context.Context, crv.Model) ([]Point, error), row func(model string, p Point) results.Body,
) {
	a.runStudy(cmd, kind, func(ctx context.Context, text string) (rows []results.Body, err error) {
		model, err := a.parseModel(text)
		if err != nil {
			return nil, err
		}
		points, err := study(ctx, model)
		for _, p := range points {
			rows = append(rows, row(model.String(), p))
		}
		return rows, err
	})
}

func (a *app) truncationCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "truncation MODEL",
		Short: "How many jumps? The error of cutting the series",
		Long: `Show the error of a draw against the jumps that it keeps: the largest ones or those
above a threshold, with the remainder's mean added or the remainder dropped. The
exact formula stands beside a simulation with its margin, and the empirical
Wasserstein distance. The study ends with the flags that make simulate meet --tolerance.

With --normalize the error is the expected share of a measure that the cut leaves
out, and --tolerance applies to the bound on the total variation between the laws of
the --observations with and without the cut. The study then also shows stick-breaking
and the finite approximation, on the grid of --jumps.

The exit status is 1 if simulation and formula disagree.`,
		Example: `  validate study truncation gengamma:sigma=0.9
  validate study truncation additive:d=3,z=0.5 --tolerance 0.001 --plot error.pdf
  validate study truncation gamma:mass=10 --jumps 10:100:10
  validate study truncation gamma:mass=2 --normalize --observations 1000`,
	}
	tolerance := numberFlag(cmd, "tolerance", compare.DefaultStudyTolerance, fraction,
		"error to aim at, as a share of the standard deviation; with --normalize, a chance")
	normalize := cmd.Flags().Bool("normalize", false, "study the share that a cut drops from the normalised measures")
	observations := wholeFlag(cmd, "observations", "", 0, 1, maxDraws,
		"bound the total variation that the cut causes in the law of this many observations; implies --normalize")
	jumps := gridFlag(cmd, "jumps", true, between(1, 1e15), "numbers of jumps (default: up to what the tolerance needs)")
	thresholds := gridFlag(cmd, "thresholds", false, positive, "thresholds (default: to keep as many jumps as --jumps)")
	draws := wholeFlag(cmd, "draws", "n", 0, 1, maxDraws, "number of draws (default: what a few seconds allow)")
	level := levelFlag(cmd)
	a.seedFlag(cmd)
	studyModel(a, cmd, studies.TruncationKind, func(ctx context.Context, model crv.Model) ([]compare.TruncationPoint, error) {
		return compare.StudyTruncation(ctx, model, compare.TruncationOptions{
			Tolerance: *tolerance, Jumps: wholeGrid(*jumps), Thresholds: *thresholds, Draws: *draws, Level: *level,
			Normalize: *normalize, Observations: *observations, Seed: a.seed, Workers: a.workers, Progress: a.progress.update,
		})
	}, func(model string, p compare.TruncationPoint) results.Body {
		return studies.NewTruncation(model, p, *level)
	})
	return cmd
}

func (a *app) convergenceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convergence MODEL",
		Short: "How many draws? Empirical estimates against their sample size",
		Long: `Show how four estimates near their targets, with the spread of their replicates and
a fitted rate: the empirical distance to the comonotone vector, for independent and
for coupled samples; the index from pooled jumps; and the limit of Proposition 1.`,
		Example: `  validate study convergence additive:d=3,z=0.5 --plot convergence.png
  validate study convergence compound:d=2,phi=5 -n 100:1e5:4:log --replicates 50`,
	}
	draws := gridFlag(cmd, "draws", true, between(1, 1e7), "sample sizes (default: what a few seconds allow)")
	pooled := gridFlag(cmd, "pooled", false, positive, "values of mass × draws, for the index")
	radii := gridFlag(cmd, "radii", false, positive, "values of r, for Proposition 1")
	replicates := wholeFlag(cmd, "replicates", "", compare.DefaultReplicates, 2, compare.MaxReplicates,
		"replicates at the largest size")
	a.seedFlag(cmd)
	studyModel(a, cmd, studies.ConvergenceKind, func(ctx context.Context, model crv.Model) ([]compare.ConvergencePoint, error) {
		return compare.StudyConvergence(ctx, model, compare.ConvergenceOptions{
			Draws: wholeGrid(*draws), Pooled: *pooled, Radii: *radii, Replicates: *replicates,
			Seed: a.seed, Workers: a.workers, Progress: a.progress.update,
		})
	}, func(model string, p compare.ConvergencePoint) results.Body {
		return &studies.Convergence{Model: model, ConvergencePoint: p}
	})
	return cmd
}

func (a *app) tightnessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tightness MODEL",
		Short: "How tight is the bound? The true distance against the mass",
		Long: `Show the true distance W₂ to the comonotone vector between its lower and upper
bounds, as the mass varies. Nothing is simulated.`,
		Example: `  validate study tightness independent:d=2
  validate study tightness compound:d=3,phi=1 --masses 0.01:100:25:log --plot tightness.svg`,
	}
	masses := gridFlag(cmd, "masses", false, positive, "masses (default: 0.01 to 1e4, and the model's own)")
	studyModel(a, cmd, studies.TightnessKind, func(ctx context.Context, model crv.Model) ([]compare.TightnessPoint, error) {
		return compare.StudyTightness(ctx, model, compare.TightnessOptions{
			Masses: *masses, Workers: a.workers, Progress: a.progress.update,
		})
	}, func(model string, p compare.TightnessPoint) results.Body {
		return &studies.Tightness{Model: model, TightnessPoint: p}
	})
	return cmd
}

// gridFlag declares a study's grid. The grid of draws is also -n.
func gridFlag(cmd *cobra.Command, name string, whole bool, allowed span, usage string) *[]float64 {
	var grid []float64
	short := map[string]string{"draws": "n"}[name]
	cmd.Flags().VarP(&checkedValue{"GRID", "", func(text string) (string, error) {
		words, err := sweep.Values(text, whole)
		if err != nil {
			return "", err
		}
		grid = make([]float64, len(words))
		for i, word := range words {
			if grid[i], err = allowed.parse(word); err != nil {
				return "", fmt.Errorf("for each value, %w", err)
			}
			if whole && grid[i] != math.Trunc(grid[i]) {
				return "", fmt.Errorf("%s is not a whole number", word)
			}
		}
		return strings.ReplaceAll(text, " ", ""), nil
	}}, name, short, usage)
	if !strings.Contains(cmd.Long, gridHelp) {
		cmd.Long += gridHelp
	}
	return &grid
}

const gridHelp = "\n\nA GRID is " + sweep.Syntax + "."

func wholeGrid(grid []float64) []int {
	var whole []int
	for _, x := range grid {
		whole = append(whole, int(x))
	}
	return whole
}
