// Command check measures how often validate check raises a false alarm, and how
// often it catches each of some faults.
//
//	go run ./compare/internal/errorrates/check [-seeds 2000] [-only REGEXP]
//
// It prints a Markdown table, and exits with status 1 if a rate misses its promise.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
)

// A trial is one row of the table.
type trial struct {
	name string
	// draw returns a sample with what is claimed of it.
	draw func(ctx context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error)
	// A faulty sample must fail 9 times in 10, and a right one at most as often as the level.
	faulty bool
	// sure raises that to 99 times in 100.
	sure  bool
	level float64
	// seeds, if set, replaces the number that was asked for. Every sample must then pass.
	seeds int
}

type claim struct {
	model crv.Model
	compare.SampleOptions
}

func main() {
	seeds := flag.Int("seeds", 2000, "number of right samples in each row; a tenth as many are faulty")
	only := flag.String("only", "", "make the rows whose names match this regular expression")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("| Samples | Level | Checked | Fail | Inconclusive |")
	fmt.Println("|---|---|---|---|---|")
	kept := true
	for _, t := range slices.Concat(totals(), distributions(), independence(), atoms(), weights(), forms()) {
		if !wanted.MatchString(t.name) {
			continue
		}
		n := *seeds
		if t.faulty {
			n = max(1, n/10)
		} else if t.seeds > 0 {
			n = t.seeds
		}
		count, err := t.measure(context.Background(), n)
		if err != nil {
			log.Fatalf("%s: %v", t.name, err)
		}
		n = count[compare.Pass] + count[compare.Fail] + count[compare.Inconclusive]
		fmt.Printf("| %s | %g | %d | %d | %d |\n", t.name, t.level, n, count[compare.Fail], count[compare.Inconclusive])
		failed := float64(count[compare.Fail]) / float64(n)
		kept = kept && (!t.sure || failed >= 0.99)
		kept = kept && (t.faulty && failed >= 0.9 || !t.faulty && failed <= t.level) && (t.seeds == 0 || count[compare.Pass] == n)
	}
	if !kept {
		os.Exit(1)
	}
}

// measure counts the verdicts on seeds 0 to n − 1.
func (t trial) measure(ctx context.Context, n int) (map[compare.Verdict]int, error) {
	count := map[compare.Verdict]int{}
	return count, blocks.Run(ctx, n, 0, func() blocks.Worker {
		return func(seed int) func() error {
			var result compare.SampleResult
			c, sample, err := t.draw(ctx, seed, rand.New(rand.NewPCG(uint64(seed), 1)))
			c.Level, c.Workers = t.level, 1
			if err == nil {
				result, err = compare.CheckSample(ctx, c.model, sample, c.SampleOptions)
			}
			return func() error {
				if errors.Is(err, errTooLong) && t.seeds > 0 {
					return nil
				}
				count[result.Verdict]++
				if t.seeds > 0 && result.Verdict != compare.Pass {
					log.Printf("%s, %+v: %s: %v", c.model, c.SampleOptions, result.Verdict, result.Findings)
				}
				return err
			}
		}
	})
}
