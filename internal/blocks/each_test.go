package blocks

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachDoesEveryTaskOnce(t *testing.T) {
	for _, workers := range []int{1, 3, 2000} {
		calls, byWorker := make([]int, 1000), make([]int, workers)
		Each(len(calls), workers, func(worker, k int) { calls[k]++; byWorker[worker]++ })
		require.Equal(t, slices.Repeat([]int{1}, len(calls)), calls)
		total := 0
		for _, count := range byWorker {
			total += count
		}
		require.Equal(t, len(calls), total)
	}
}

func TestEachTakesNoWorkersForAllCores(t *testing.T) {
	const cores = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	var started sync.WaitGroup
	started.Add(cores)
	tasks := make([]int, cores)
	Each(cores, 0, func(worker, _ int) {
		tasks[worker]++
		started.Done()
		started.Wait() // no task ends until all run at once
	})
	require.Equal(t, []int{1, 1, 1}, tasks)
}
