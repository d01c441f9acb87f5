// Command walk sends random requests to the validate command, and holds each answer against
// what is known by an identity. See docs/methods/walk.md.
//
//	go run ./bench/walk [-first 1] [-count 3000] [-ends] [-only scale,index] [-shrink]
//
// It prints each request that was not right, with the commands that show it, and then a
// table. The exit status is 1 if an answer was wrong.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crvsim/crvsim/internal/randmodel"
	"github.com/crvsim/crvsim/internal/walk"
)

var (
	first   = flag.Uint64("first", 1, "number of the first request, which is also its seed")
	count   = flag.Uint64("count", 3000, "how many numbers to go through")
	ends    = flag.Bool("ends", false, "draw from the ends of the ranges too")
	only    = flag.String("only", "", "skip all but these properties: "+strings.Join(walk.Properties(), ","))
	shrink  = flag.Bool("shrink", false, "print the simplest request found that ends alike")
	jobs    = flag.Int("jobs", 1, "requests at a time")
	limit   = flag.Duration("limit", 3*walk.Patience, "time after which a command is stopped")
	program = flag.String("validate", "", "the command to test; by default that of this checkout")
)

func main() {
	flag.Parse()
	t, err := run()
	if err != nil {
		log.Fatal(err)
	}
	if t.print() > 0 {
		os.Exit(1)
	}
}

func run() (*tally, error) {
	dir, err := os.MkdirTemp("", "walk")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if *program == "" {
		*program = filepath.Join(dir, "validate.exe")
		output, err := exec.Command("go", "build", "-o", *program, "github.com/crvsim/crvsim/cmd/validate").CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, output)
		}
	}
	w := walk.Walk{Validate: validate, Dir: dir, Ends: *ends, Only: strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })}
	t := &tally{counts: map[string]map[walk.Outcome]int{}, seconds: map[string]float64{}}
	var group errgroup.Group
	group.SetLimit(*jobs)
	for seed := *first; seed < *first+*count; seed++ {
		if !w.Includes(seed) {
			continue
		}
		group.Go(func() error {
			source, start := randmodel.NewSource(seed), time.Now()
			result := w.Visit(context.Background(), source)
			took := time.Since(start)
			if *shrink && result.Outcome != walk.Right {
				result = w.Smallest(context.Background(), source, result)
			}
			t.add(seed, result, took)
			return nil
		})
	}
	return t, group.Wait()
}

// validate runs the command in a process of its own, so that a panic or a hang ends one request only.
func validate(ctx context.Context, args []string) walk.Reply {
	ctx, stop := context.WithTimeout(ctx, *limit)
	defer stop()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, *program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	err := command.Run()
	state := command.ProcessState
	if state == nil {
		log.Fatal(err)
	}
	// On a busy machine, the processor time bounds what the command would take on a quiet one.
	took := min(time.Since(start), state.UserTime()+state.SystemTime())
	return walk.Reply{Stdout: stdout.String(), Stderr: stderr.String(), Status: state.ExitCode(), Time: took, Stopped: ctx.Err() != nil}
}

// A tally counts the outcomes of each property.
type tally struct {
	sync.Mutex
	counts  map[string]map[walk.Outcome]int
	seconds map[string]float64
}

const allProperties = "all"

func (t *tally) add(seed uint64, result walk.Result, took time.Duration) {
	t.Lock()
	defer t.Unlock()
	for _, name := range []string{result.Property, allProperties} {
		if t.counts[name] == nil {
			t.counts[name] = map[walk.Outcome]int{}
		}
		t.counts[name][result.Outcome]++
		t.seconds[name] += took.Seconds()
	}
	if result.Outcome != walk.Right {
		lines := append([]string{fmt.Sprintf("%d %s %s", seed, result.Outcome, result.Property)}, result.Commands...)
		fmt.Println(strings.Join(append(lines, strings.Split(result.Detail, "\n")...), "\n\t"))
	}
}

// print writes the table, and returns the number of wrong answers.
func (t *tally) print() int {
	text := "property\tright\twrong\trefused\tinconclusive\tslow\tseconds\n"
	for _, name := range append(walk.Properties(), allProperties) {
		if c := t.counts[name]; c != nil {
			text += fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%d\t%.0f\n",
				name, c[walk.Right], c[walk.Wrong], c[walk.Refused], c[walk.Inconclusive], c[walk.Slow], t.seconds[name])
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(text)) // Flush reports the error
	if err := table.Flush(); err != nil {
		log.Fatal(err)
	}
	return t.counts[allProperties][walk.Wrong]
}
