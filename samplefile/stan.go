package samplefile

import (
	"errors"
	"math"
	"regexp"
	"slices"
)

// This file finds the rows of Stan's output that are no draws.

// endOfWarmup is the comment that Stan writes above a chain's first draw.
const endOfWarmup = "Adaptation terminated"

var (
	errUnmarkedWarmup = errors.New(`starts with a stepsize__ that changes from row to row, as in Stan's warm-up, ` +
		`and no line "# ` + endOfWarmup + `" ends it: delete those rows, or that column if the step size was jittered`)
	errSecondWarmup = errors.New("holds the warm-up of several of Stan's chains: join them without it")

	variationalMethod = regexp.MustCompile(`(?m)^#\s*method\s*=\s*variational`)
	savedWarmup       = regexp.MustCompile(`(?m)^#\s*save_warmup\s*=\s*(1|true)`)
)

// stanStart is what the first rows of a table show of Stan's ways.
type stanStart struct {
	mean     bool // the first row is the mean of a variational approximation
	adapting bool // the step size changes from row to row
}

// stanStart judges the first rows, of which number gives row i and column j, or NaN.
// preamble is the text above them.
func (s schema) stanStart(preamble string, rows int, number func(i, j int) float64) (start stanStart) {
	// Joined chains have a few step sizes, even in a shuffled file.
	const manySteps = 20
	isZero := func(name string) bool {
		j := slices.Index(s.names, name)
		return j >= 0 && number(0, j) == 0
	}
	if slices.Contains(s.names, "log_g__") {
		start.mean = isZero("log_p__") && isZero("log_g__")
	} else {
		start.mean = isZero("lp__") && variationalMethod.MatchString(preamble)
	}
	if j := slices.Index(s.names, "stepsize__"); j >= 0 && rows > 1 {
		steps := map[float64]bool{}
		for i := range min(rows, manySteps) {
			if x := number(i, j); !math.IsNaN(x) {
				steps[x] = true
			}
		}
		start.adapting = len(steps) > 3*manySteps/4 || len(steps) > 1 && savedWarmup.MatchString(preamble)
	}
	return start
}

// keepDraws leaves out the rows above the first draw. warmups holds the number of
// rows above each endOfWarmup.
func (start stanStart) keepDraws(t *Table, warmups []int) error {
	skip := 0
	switch {
	case len(warmups) > 1 && warmups[0] > 0:
		return errSecondWarmup
	case len(warmups) > 0:
		skip = warmups[0]
	case start.adapting:
		return errUnmarkedWarmup
	case start.mean:
		skip = 1
	}
	return t.keepRows(skip, t.Len())
}
