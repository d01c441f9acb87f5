// Command errorrates measures how often `validate run` raises a false alarm, and
// how often it catches an error of the size of its resolution.
//
//	go run ./compare/internal/errorrates [-seeds 200] [-level 0.01] [-only clayton]
//
// It prints a Markdown table, and exits with status 1 if a rate misses its promise.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/compare/internal/paired"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/suitekey"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// The pairs of jumps grow like 1/resolution², so the hardest models get a coarser one.
var cases = []compare.Case{
	{Model: "independent:d=2", Resolution: 0.05},
	{Model: "additive:d=3,z=0.99,mass=0.1", Resolution: 0.05},
	{Model: "additive:d=2,z=0.5,marginal=gengamma,sigma=0.5", Jumps: 30, Resolution: 0.05},
	{Model: "compound:d=3,phi=1,mass=10", Resolution: 0.1},
	{Model: "clayton:d=2,theta=2", Resolution: 0.2},
	{Model: "clayton:d=2,theta=2,marginal=beta,c=0.02", Resolution: 0.1},
	{Model: "clayton:d=5,theta=1", Resolution: 0.2},
	{Model: "thinned:d=3,keep=0.5", Resolution: 0.1},
	{Model: "scored:d=2,scores=lognormal,sdlog=0.5", Resolution: 0.25},
	{Model: "hierarchical:d=3,alpha=2", Resolution: 0.25},
	{Model: "gamma:on=1+2;beta:c=2,on=2+3", Resolution: 0.05},
	{Model: "gamma", Other: "beta:c=2", Order: 1, Resolution: 0.05},
	{Model: "gamma:mass=10", Other: "gamma:mass=20,rate=2", Order: 3, Resolution: 0.05},
	{Model: "additive:d=3,z=0.5", Order: 1.5, Resolution: 0.05},
	{Model: "additive:d=3,z=0.5", Other: "compound:d=3,phi=1", Resolution: 0.05},
	{Model: "additive:d=2,z=0.5", Other: "compound:d=2,phi=1", Order: 4, Resolution: 0.1},
	{Model: "compound:d=2,phi=1", Other: "compound:d=2,phi=2", Resolution: 0.1},
}

type tally struct {
	pairs                         int64
	alarms, caughtHigh, caughtLow int
}

func main() {
	seeds := flag.Int("seeds", 200, "number of seeds for each case, from 1 on")
	level := flag.Float64("level", 0.01, "level of each run")
	only := flag.String("only", "", "measure only the cases whose command holds this text")
	flag.Parse()

	fmt.Println("| Command | Resolution | Pairs of jumps | False alarms | Caught, too high | Caught, too low |")
	fmt.Println("|---|---|---|---|---|---|")
	kept := true
	for _, c := range cases {
		resolution := c.Resolution
		c.Resolution = 0
		command := "run " + strings.Join(suitekey.Arguments(c), " ")
		if !strings.Contains(command, *only) {
			continue
		}
		t, err := measure(context.Background(), c, resolution, *seeds, *level)
		if err != nil {
			log.Fatalf("%s: %v", command, err)
		}
		fmt.Printf("| `%s` | %g%% | %d | %d | %d | %d |\n", command, 100*resolution, t.pairs, t.alarms, t.caughtHigh, t.caughtLow)
		kept = kept && float64(t.alarms) <= *level*float64(*seeds) && 10*min(t.caughtHigh, t.caughtLow) >= 9**seeds
	}
	if !kept {
		os.Exit(1)
	}
}

// measure runs a case on seeds 1, 2, …. Neither a claim nor the computed cost has a part in
// the estimate of the cost, so one run tells how the true value and both wrong ones would fare.
// But a computed cost that is too high makes a run draw fewer pairs, and so these draw that few.
func measure(ctx context.Context, c compare.Case, resolution float64, seeds int, level float64) (t tally, err error) {
	var models [2]crv.Model
	for i, text := range []string{c.Model, c.Other} {
		if text != "" && err == nil {
			models[i], err = crv.Parse(text)
		}
	}
	if err != nil {
		return t, err
	}
	if c.Other == "" {
		models[1] = models[0].Comonotone()
	}
	plan, err := paired.NewPlan(ctx, models[0], models[1], paired.Options{
		Order: cmp.Or(c.Order, 2), Truncation: sim.Truncation{Jumps: c.Jumps}, Level: level,
		Resolution: resolution / (1 - resolution), Draws: 1000, Workers: 1,
	})
	if err != nil {
		return t, err
	}
	err = blocks.Run(ctx, seeds, 0, func() blocks.Worker {
		return func(seed int) func() error {
			result, err := plan.Test(ctx, uint64(seed+1))
			return func() error {
				if err == nil {
					t.add(result, resolution)
				}
				return err
			}
		}
	})
	return t, err
}

func (t *tally) add(r paired.Outcome, resolution float64) {
	cost := r.Checks[slices.IndexFunc(r.Checks, func(c compare.Check) bool { return c.Name == "cost" })]
	count := func(counter *int, happened bool) {
		if happened {
			*counter++
		}
	}
	t.pairs = r.Pairs
	count(&t.alarms, verdict.Overall(r.Checks) == compare.Fail)
	count(&t.caughtHigh, math.Abs(cost.Estimate-(1+resolution)*cost.Target) > cost.Margin)
	count(&t.caughtLow, math.Abs(cost.Estimate-(1-resolution)*cost.Target) > cost.Margin)
}
