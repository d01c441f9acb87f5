package blocks

import (
	"sync"
	"sync/atomic"
)

// Each calls task(worker, k) for each k below count, in no fixed order, on the
// calling goroutine and at most workers − 1 others. Calls with the same worker
// never overlap. A caller that keeps scratch space for each worker must state their
// number, and not pass 0.
func Each(count, workers int, task func(worker, k int)) {
	workers = workersFor(count, workers)
	if workers <= 1 {
		for k := range count {
			task(0, k)
		}
		return
	}
	var taken atomic.Int64
	work := func(worker int) {
		for k := taken.Add(1) - 1; k < int64(count); k = taken.Add(1) - 1 {
			task(worker, int(k))
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
