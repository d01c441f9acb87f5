package sweep

import (
	"context"

	"github.com/crvsim/crvsim/internal/blocks"
)

// Run does cases 0 to count − 1 on so many workers, and hands each value to emit,
// in order, as soon as those before it are there. A slow case holds up no worker.
//
// Run stops at the first error in the order of the cases. It returns at once when
// ctx ends, even if work is still under way; emit is never called after that.
func Run[T any](
	ctx context.Context, count, workers int,
	work func(ctx context.Context, i int) (T, error), emit func(i int, value T) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	values, done := make([]T, count), make([]chan error, count)
	for i := range done {
		done[i] = make(chan error, 1)
	}
	go blocks.Each(count, workers, func(_, i int) {
		err := ctx.Err()
		if err == nil {
			values[i], err = work(ctx, i)
		}
		done[i] <- err
	})
	for i := range count {
		var err error
		select {
		case err = <-done[i]:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			err = emit(i, values[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
