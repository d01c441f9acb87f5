package clayton

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls job with 0 to n−1, on all cores.
func inParallel(n int, job func(i int)) {
	var group sync.WaitGroup
	var taken atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				job(i)
			}
		})
	}
	group.Wait()
}
