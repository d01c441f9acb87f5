package stream

import (
	"context"
	"io"
	"math/rand/v2"
)

// A RowMaker appends the rows of count draws, from number first on, value after value.
type RowMaker func(source rand.Source, first, count int, rows []float64) ([]float64, error)

// Write makes and encodes n draws on all workers, and writes them in order.
func (s Schedule) Write(ctx context.Context, n int, encode func(dst []byte, rows []float64) []byte, w io.Writer, newMaker func() RowMaker) error {
	return s.Run(ctx, n, func() Worker {
		makeRows := newMaker()
		var rows []float64
		var encoded []byte
		return func(source rand.Source, first, count int) func() error {
			var err error
			rows, err = makeRows(source, first, count, rows[:0])
			if err != nil {
				return func() error { return err }
			}
			encoded = encode(encoded[:0], rows)
			return func() error { // runs in the order of the draws, before this worker goes on
				_, err := w.Write(encoded)
				return err
			}
		}
	})
}
