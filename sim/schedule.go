package sim

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/blocks"
)

// blockWork makes a block take about a millisecond.
const blockWork = 1 << 17

// A schedule splits draws into blocks, each with its own random stream. The
// split depends on the model and its truncation alone, so neither the number of
// workers nor the number of draws changes a draw.
type schedule struct {
	seed        uint64
	workers     int
	progress    func(done, total int64)
	jumps, work float64 // expected in a draw
}

// A blockWorker makes count draws, from number first on. See blocks.Worker.
type blockWorker func(source rand.Source, first, count int) (finish func() error)

func (s schedule) check(n int) error {
	if n < 1 {
		return fmt.Errorf("n = %d is out of range: there must be at least 1 draw", n)
	}
	if float64(n)*s.work > MaxWork {
		return fmt.Errorf("%d draws would take %.3g jumps; the limit for this model and truncation is %.3g draws", n, float64(n)*s.jumps, MaxWork/s.work)
	}
	return nil
}

func (s schedule) run(ctx context.Context, n int, newWorker func() blockWorker) error {
	if err := s.check(n); err != nil {
		return err
	}
	size := max(1, int(blockWork/(s.work+8)))
	return blocks.Run(ctx, (n+size-1)/size, s.workers, func() blocks.Worker {
		work := newWorker()
		return func(block int) func() error {
			first := block * size
			count := min(size, n-first)
			finish := work(NewSource(s.seed, uint64(block)), first, count)
			return func() error {
				if s.progress != nil {
					s.progress(int64(first+count), int64(n))
				}
				return finish()
			}
		}
	})
}
