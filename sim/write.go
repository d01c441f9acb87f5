package sim

import (
	"context"
	"io"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/stream"
)

// An Encoder appends rows to dst as bytes. It is called from all workers at once.
type Encoder func(dst []byte, rows []float64) []byte

// A rowMaker appends the rows of count draws, from number first on.
type rowMaker func(source rand.Source, first, count int, rows []float64) ([]float64, error)

// write makes and encodes n draws on all workers, and writes them in order.
func write(ctx context.Context, schedule stream.Schedule, n int, encode Encoder, w io.Writer, newMaker func() rowMaker) error {
	return schedule.Run(ctx, n, func() stream.Worker {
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
			return func() error {
				_, err := w.Write(encoded)
				return err
			}
		}
	})
}
