// Command walk validates models at random settings from all over their documented
// ranges, the ends included. Every one is right, so none may fail or give an error.
//
//	go run ./bench/errorrates/walk [-first 1] [-count 1000]
//
// It prints the command of each setting that did, and then exits with status 1.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/crvsim/crvsim/compare"
)

func main() {
	first := flag.Int("first", 1, "number of the first setting, which is also its seed")
	count := flag.Int("count", 1000, "number of settings")
	verbose := flag.Bool("v", false, "print every setting, with its time")
	limit := flag.Duration("limit", 5*time.Minute, "time after which a setting counts as an error")
	flag.Parse()

	tally := map[compare.Verdict]int{}
	for number := *first; number < *first+*count; number++ {
		start := time.Now()
		ctx, stop := context.WithTimeout(context.Background(), *limit)
		verdict, report := visit(ctx, number)
		stop()
		if tally[verdict]++; *verbose || verdict == compare.Fail || verdict == broke {
			fmt.Printf("%d %s %.2fs: %s\n", number, verdict, time.Since(start).Seconds(), report)
		}
	}
	fmt.Printf("%d pass, %d inconclusive, %d fail, %d errors\n", tally[compare.Pass], tally[compare.Inconclusive], tally[compare.Fail], tally[broke])
	if tally[compare.Fail]+tally[broke] > 0 {
		os.Exit(1)
	}
}

// broke stands in for the verdict of a run that gave an error.
const broke compare.Verdict = "error"

// visit runs one setting. The report is its command, and what kept it from passing.
func visit(ctx context.Context, number int) (verdict compare.Verdict, report string) {
	c := setting(number)
	report = fmt.Sprintf("validate %s --seed %d", strings.Join(c.Command(), " "), number)
	defer func() {
		if cause := recover(); cause != nil {
			verdict, report = broke, fmt.Sprint(report, "\n\tpanic: ", cause)
		}
	}()
	result, err := c.Run(ctx, compare.RunOptions{Seed: uint64(number)})
	if err != nil {
		return broke, report + "\n\t" + err.Error()
	}
	for _, check := range result.Run.Checks {
		if check.Verdict == compare.Fail {
			report += fmt.Sprintf("\n\t%+v", check)
		}
	}
	return result.Verdict(), strings.Join(append([]string{report}, result.Run.Findings...), "\n\t")
}
