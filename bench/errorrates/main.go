// Command errorrates measures how often a validation raises a false alarm, and
// how often it catches an error of the size of its resolution.
//
//	go run ./bench/errorrates [-seeds 2000] [-level 0.01]
//
// It prints a Markdown table, and exits with status 1 if a rate misses its promise.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/blocks"
)

// The draws grow like 1/resolution², so the hardest models get a coarser one.
var runCases = []compare.Case{
	{Model: "independent:d=2", Resolution: 0.05},
	{Model: "additive:d=3,z=0.5", Resolution: 0.05},
	{Model: "additive:d=3,z=0.5,mass=0.1", Resolution: 0.1},
	{Model: "additive:d=3,z=0.99", Resolution: 0.25},
	{Model: "additive:d=3,z=0.99,mass=0.1", Resolution: 0.5},
	{Model: "compound:d=3,phi=1,mass=10", Resolution: 0.1},
	{Model: "additive:d=2,z=0.5,marginal=gengamma,sigma=0.5", Resolution: 0.25},
	{Model: "gamma", Other: "beta:c=2", Order: 1, Resolution: 0.05},
	{Model: "gamma:mass=10", Other: "gamma:mass=20,rate=2", Order: 3, Resolution: 0.25},
}

type tally struct {
	resolution                           float64
	draws, alarms, caughtHigh, caughtLow int
}

func (t *tally) count(alarm, caughtHigh, caughtLow bool) {
	if alarm {
		t.alarms++
	}
	if caughtHigh {
		t.caughtHigh++
	}
	if caughtLow {
		t.caughtLow++
	}
}

func main() {
	seeds := flag.Int("seeds", 2000, "number of seeds for each case")
	level := flag.Float64("level", 0.01, "level of each run")
	flag.Parse()

	fmt.Println("| Command | Resolution | Draws | False alarms | Caught, too high | Caught, too low |")
	fmt.Println("|---|---|---|---|---|---|")
	kept := true
	row := func(command string, t tally, err error) {
		if err != nil {
			log.Fatal(err)
		}
		share := func(count int) float64 { return float64(count) / float64(*seeds) }
		fmt.Printf("| `%s` | %.3g%% | %d | %d of %d | %.2f%% | %.2f%% |\n",
			command, 100*t.resolution, t.draws, t.alarms, *seeds, 100*share(t.caughtHigh), 100*share(t.caughtLow))
		kept = kept && share(t.alarms) <= *level && share(min(t.caughtHigh, t.caughtLow)) >= 0.9
	}
	for _, c := range runCases {
		command := "run " + c.Model
		if c.Other != "" {
			command += fmt.Sprintf(" %s --order %g", c.Other, c.Order)
		}
		t, err := measureRun(context.Background(), c, *seeds, *level)
		row(command, t, err)
	}
	if !kept {
		os.Exit(1)
	}
}

// measureRun runs a case on seeds 1, 2, … with exactly the draws that it says it
// needs. A claim changes no estimate and no margin of the cost check, so one run
// tells how the true value and both wrong ones would fare.
func measureRun(ctx context.Context, c compare.Case, seeds int, level float64) (tally, error) {
	sizing, err := c.Run(ctx, compare.RunOptions{Level: level, Draws: 1})
	if err != nil {
		return tally{}, err
	}
	t := tally{resolution: c.Resolution, draws: int(sizing.Run.Needed)}
	err = blocks.Run(ctx, seeds, 0, func() blocks.Worker {
		return func(seed int) func() error {
			result, err := c.Run(ctx, compare.RunOptions{Level: level, Draws: t.draws, Seed: uint64(seed + 1), Workers: 1})
			return func() error {
				if err == nil {
					t.add(*result.Run)
				}
				return err
			}
		}
	})
	return t, err
}

func (t *tally) add(r compare.RunResult) {
	cost := r.Checks[slices.IndexFunc(r.Checks, func(c compare.Check) bool { return c.Name == "cost" })]
	caught := func(factor float64) bool { return math.Abs(cost.Estimate-factor*cost.Target) > cost.Margin }
	t.count(r.Verdict == compare.Fail, caught(1+r.Resolution), caught(1-r.Resolution))
}
