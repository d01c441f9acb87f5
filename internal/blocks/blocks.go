package blocks

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Worker does one block and returns the step that finishes it. Workers run
// at the same time; finishing steps run one at a time, in the order of the
// blocks. A Worker is not called again until its step has run, so the two can
// share buffers.
type Worker func(block int) (finish func() error)

// Run does blocks 0 to count − 1 with at most the given number of workers. It stops
// at the first error, in block order.
func Run(ctx context.Context, count, workers int, newWorker func() Worker) error {
	var (
		taken atomic.Int64
		wg    sync.WaitGroup
		turn  = sync.NewCond(new(sync.Mutex))
		next  int // the block to finish next; turn guards it and err
		err   = ctx.Err()
	)
	finishInTurn := func(block int, finish func() error) (goOn bool) {
		turn.L.Lock()
		defer turn.L.Unlock()
		defer turn.Broadcast()
		for next != block && err == nil {
			turn.Wait()
		}
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = finish()
		}
		next++
		return err == nil
	}
	for range workersFor(count, workers) {
		wg.Go(func() {
			work := newWorker()
			for {
				block := int(taken.Add(1) - 1)
				if block >= count || !finishInTurn(block, work(block)) {
					return
				}
			}
		})
	}
	wg.Wait()
	return err
}

// maxWorkers bounds the memory that a mistyped number of workers can take.
const maxWorkers = 512

// workersFor returns how many workers to start for count tasks.
func workersFor(count, workers int) int {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return min(workers, count, maxWorkers)
}
