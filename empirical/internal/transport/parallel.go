package transport

import (
	"sync"
	"sync/atomic"
)

// forEach calls task(worker, k) for each k below n, on at most the given number
// of goroutines. Calls with the same worker never overlap.
func forEach(workers, n int, task func(worker, k int)) {
	var next atomic.Int64
	work := func(worker int) {
		for k := next.Add(1) - 1; k < int64(n); k = next.Add(1) - 1 {
			task(worker, int(k))
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
