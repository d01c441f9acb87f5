package study

import (
	"context"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/series"
)

// A Progress is told how much of the work is done. It may be nil.
type Progress func(done, total int64)

// Tell reports to p, if there is one.
func (p Progress) Tell(done, total int) {
	if p != nil {
		p(int64(done), int64(total))
	}
}

// Stage maps the progress of one of several equal stages onto the whole.
func (p Progress) Stage(stage, stages int) Progress {
	const ticks = 1000
	return func(done, total int64) { p.Tell(stage*ticks+int(done*ticks/total), stages*ticks) }
}

// Each does jobs 0 to count − 1 on several cores. Its error is that of the first job to have one.
func Each(ctx context.Context, count, workers int, progress Progress, job func(i int) error) error {
	return blocks.Run(ctx, count, workers, func() blocks.Worker {
		return func(i int) func() error {
			err := job(i)
			return func() error {
				progress.Tell(i+1, count)
				return err
			}
		}
	})
}

// Effort is the time of a unit of sim's work, against that on a ray. A jump
// whose sum is not fixed by its size needs an inverse tail for each coordinate.
func Effort(model crv.Model) float64 {
	const withQuantiles = 3
	if slices.ContainsFunc(series.Parts(model), func(p series.Part) bool { return !p.SumIsFixed }) {
		return withQuantiles
	}
	return 1
}
