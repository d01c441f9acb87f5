// Package studies presents the studies: a file for each has its record, its columns,
// and the table and plot that are made of those. A record is the library's point, with
// what only the command knows. Package results writes it and reads it back.
package studies

import (
	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

// A Point is the body of a study's record. Its methods that take a job are called on
// the job's first body.
type Point interface {
	results.Body
	results.Summarized
	Figure(job []results.Record) chart.Figure
}

// The kinds of the studies' records.
const (
	TruncationKind  = "study truncation"
	ConvergenceKind = "study convergence"
	TightnessKind   = "study tightness"
	PriorKind       = "study prior"
	BorrowingKind   = "study borrowing"
)

func init() {
	results.Register(TruncationKind, func() results.Body { return new(Truncation) })
	results.Register(ConvergenceKind, func() results.Body { return new(Convergence) })
	results.Register(TightnessKind, func() results.Body { return new(Tightness) })
	results.Register(PriorKind, func() results.Body { return new(Prior) })
	results.Register(BorrowingKind, func() results.Body { return new(Borrowing) })
}

// bodies returns the bodies of one type in a job.
func bodies[Body results.Body](job []results.Record) []Body {
	var all []Body
	for _, r := range job {
		if body, ok := r.Body.(Body); ok {
			all = append(all, body)
		}
	}
	return all
}
