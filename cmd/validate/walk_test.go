package main

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crvsim/crvsim/internal/randmodel"
	"github.com/crvsim/crvsim/internal/walk"
)

func inProcess(ctx context.Context, args []string) walk.Reply {
	var stdout, stderr strings.Builder
	status := execute(ctx, args, strings.NewReader(""), &stdout, &stderr)
	return walk.Reply{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

// firstRequests returns the seeds of the walk's first requests.
func firstRequests(w walk.Walk, count int) (seeds []uint64) {
	for seed := uint64(1); len(seeds) < count; seed++ {
		if w.Includes(seed) {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

func TestTheFirstRequestsOfTheWalk(t *testing.T) {
	for _, property := range walk.Properties() {
		if property == "spelling-vector" { // a bracket round 0 takes all the work that it may
			continue
		}
		count := 1
		if property == "scale" || property == "mass" || property == "spelling" { // they cost little
			count = 8
		}
		w := walk.Walk{Validate: inProcess, Dir: t.TempDir(), Only: []string{property}}
		for _, seed := range firstRequests(w, count) {
			source := randmodel.NewSource(seed)
			result := w.Visit(t.Context(), source)
			if result.Outcome != walk.Right {
				result = w.Smallest(t.Context(), source, result)
				t.Errorf("%s: %s\n%s\nreplay with: go run ./bench/walk -first %d -count 1 -shrink",
					result.Outcome, result.Detail, strings.Join(result.Commands, "\n"), seed)
			}
		}
	}
}

func TestTheWalkSeesAWrongDigit(t *testing.T) {
	// The second model's jumps grow by one part in 1e8.
	skewed := func(ctx context.Context, args []string) walk.Reply {
		args[2] = regexp.MustCompile(`scale=2$`).ReplaceAllString(args[2], "scale=2.00000002")
		return inProcess(ctx, args)
	}
	w := walk.Walk{Validate: skewed, Dir: t.TempDir(), Only: []string{"scale"}}
	source := randmodel.NewSource(firstRequests(w, 1)[0])
	result := w.Smallest(t.Context(), source, w.Visit(t.Context(), source))
	assert.Equal(t, walk.Wrong, result.Outcome)
	assert.Equal(t, []string{"validate distance gamma:rate=1 gamma:rate=1,scale=2 --order 2 --format json"}, result.Commands)
}
