package coupling

import (
	"context"
	"runtime"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

// each does the tasks below count on all cores. A worker has scratch space of its own.
func each(ctx context.Context, count int, newWorker func() func(task int)) error {
	workers := make([]func(int), runtime.GOMAXPROCS(0))
	batch := min(1+count/64, 256)
	blocks.Each((count+batch-1)/batch, len(workers), func(w, k int) {
		if ctx.Err() != nil {
			return
		}
		if workers[w] == nil {
			workers[w] = newWorker()
		}
		for task := k * batch; task < min(count, (k+1)*batch); task++ {
			workers[w](task)
		}
	})
	return ctx.Err()
}

// bisectWorst splits the items that lose most until there are count of them or
// none loses anything. Halves take their parent's place, so neighbours stay together.
func bisectWorst[T any](ctx context.Context, items []*T, count int, loss func(*T) float64, newSplitter func() func(*T) []*T) ([]*T, error) {
	for len(items) < count {
		losses := make([]float64, len(items))
		for i, item := range items {
			losses[i] = loss(item)
		}
		// A half loses about a quarter as much, so none of them could be due first.
		least := slices.Max(losses) / 4
		if !(least > 0) {
			break
		}
		if room := count - len(items); room < len(items) {
			least = max(least, slices.Sorted(slices.Values(losses))[len(items)-room])
		}
		halves := make([][]*T, len(items))
		err := each(ctx, len(items), func() func(int) {
			split := newSplitter()
			return func(i int) {
				halves[i] = items[i : i+1]
				if losses[i] >= least {
					halves[i] = split(items[i])
				}
			}
		})
		if err != nil {
			return nil, err
		}
		items = slices.Concat(halves...)
	}
	return items, nil
}
