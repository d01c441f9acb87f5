package coupling

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

func lengthSq(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

// distanceSq takes the shorter vector to end in zeros.
func distanceSq(x, y []float64) (sum float64) {
	if len(x) > len(y) {
		x, y = y, x
	}
	for k, v := range x {
		sum += (v - y[k]) * (v - y[k])
	}
	return sum + lengthSq(y[len(x):])
}

// power returns a length to the given order, from its square.
func power(square, order float64) float64 {
	switch order {
	case 0:
		return 1
	case 1:
		return math.Sqrt(square)
	case 1.5:
		root := math.Sqrt(square)
		return root * math.Sqrt(root)
	case 2:
		return square
	case 3:
		return square * math.Sqrt(square)
	case 4:
		return square * square
	}
	return math.Exp(order / 2 * math.Log(square))
}

func powerSum(x []float64, order float64) (sum float64) {
	for _, v := range x {
		sum += power(v*v, order)
	}
	return sum
}

// curvature returns a length to the power order − 2, from its square. A small
// displacement at that distance changes the cost by about this times its square.
func curvature(square, order float64) float64 {
	if order == 2 {
		return 1
	}
	if square == 0 {
		return 0
	}
	return power(square, order) / square
}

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
				if halves[i] = items[i : i+1]; losses[i] >= least {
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
