// Package walk is property-based testing of the validate command. It sends random requests, and holds each answer
// against what is known by an identity or in closed form.
//
// A request is one property of random models, such as "a model against itself with its
// jumps doubled costs its p-th moment". The walk sees only what a user sees: arguments,
// results and exit statuses. bench/walk is its long form, and the command's tests run
// the short one.
package walk

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// An Outcome says how a request ended.
type Outcome string

// Wrong is a broken promise: a number outside its stated error, a false failure, a panic or a NaN.
const (
	Right        Outcome = "right"
	Wrong        Outcome = "wrong"
	Refused      Outcome = "refused"
	Inconclusive Outcome = "inconclusive"
	Slow         Outcome = "slow"
)

// Patience is the time above which a command is Slow.
const Patience = 10 * time.Second

// A Reply is what one command gave. Time may be left at zero.
type Reply struct {
	Stdout, Stderr string
	Status         int
	Time           time.Duration
	// Stopped says that the command took too long, and was stopped.
	Stopped bool
}

// A Walk says which requests to make, and how.
type Walk struct {
	// Validate runs the command.
	Validate func(ctx context.Context, args []string) Reply
	// Dir is a folder for sample files.
	Dir string
	// Ends draws the models from the ends of their ranges too.
	Ends bool
	// Only lists the properties to test; all, if it is empty.
	Only []string
}

// A Result describes one request.
type Result struct {
	Property string
	Outcome  Outcome
	// Detail says what was not right, and Commands holds the shell lines that show it.
	Detail   string
	Commands []string
}

// A property makes the commands of one request. Its error is a finding.
type property struct {
	name string
	// weight is its share of the requests, which is lower where a request costs more.
	weight float64
	test   func(*request) error
}

var properties = []property{
	{"scale", 16, onLine(doubledJumps)},
	{"scale-vector", 3, onVectors(doubledJumps)},
	{"mass", 10, onLine(multipliedMass)},
	{"mass-vector", 2, onVectors(multipliedMass)},
	{"spelling", 7, onLine(twoSpellings)},
	{"spelling-vector", 1, onVectors(twoSpellings)},
	{"pair", 7, onLine(anyPair)},
	{"pair-vector", 2, onVectors(anyPair)},
	{"comonotone", 7, againstComonotone},
	{"index", 10, indexInvariance},
	{"calibrate", 3, calibrationRoundTrip},
	{"totals", 10, checkTotals},
	{"means", 3, sampleMeans},
	{"sets", 4, checkSets},
	{"atoms", 5, checkAtoms},
	{"run", 4, runAlone},
	{"run-pair", 1, runPair},
	{"truncation", 2.5, studyTruncation},
	{"tightness", 2, studyTightness},
	{"prior", 0.7, studyPrior},
	{"convergence", 0.3, studyConvergence},
	{"index-from", 1.5, indexFromAtoms},
	{"wasserstein", 1, shiftedSample},
	{"partitions", 2, partitionsAddUp},
	{"chances", 4, chancesAreRatios},
	{"run-given", 1.5, runGiven},
}

// Properties returns the names of all the properties.
func Properties() (names []string) {
	for _, p := range properties {
		names = append(names, p.name)
	}
	return names
}

// choose returns the property of a request. It depends on the seed alone, so that
// shrinking the request does not change it.
func choose(seed uint64) property {
	total := 0.0
	for _, p := range properties {
		total += p.weight
	}
	left := total * randmodel.NewSource(seed).Uniform("property")
	for _, p := range properties {
		left -= p.weight
		if left < 0 {
			return p
		}
	}
	return properties[0]
}

// Includes reports whether the request with this seed is of a property that the walk tests.
func (w Walk) Includes(seed uint64) bool {
	return len(w.Only) == 0 || slices.Contains(w.Only, choose(seed).name)
}

// Visit makes the request that the source's choices give.
func (w Walk) Visit(ctx context.Context, source randmodel.Source) Result {
	p := choose(source.Seed())
	r := &request{Walk: w, Source: source, ctx: ctx}
	defer r.removeFiles()
	result := Result{Property: p.name, Outcome: Right}
	err := p.test(r)
	if err == nil {
		err = r.slow
	}
	if err != nil {
		found := finding{outcome: Wrong}
		errors.As(err, &found)
		result.Outcome, result.Detail = found.outcome, err.Error()
	}
	result.Commands = r.commands
	return result
}

// Smallest returns the result of the simplest request found that ends as the given one did.
// That one must have been visited.
func (w Walk) Smallest(ctx context.Context, source randmodel.Source, result Result) Result {
	randmodel.Shrink(source, func(simpler randmodel.Source) bool {
		candidate := w.Visit(ctx, simpler)
		if candidate.Outcome != result.Outcome {
			return false
		}
		result = candidate
		return true
	})
	return result
}
