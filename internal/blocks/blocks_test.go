package blocks

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFinishesInOrderAndStopsAtTheFirstError(t *testing.T) {
	full := errors.New("full")
	var order []int
	err := Run(t.Context(), 1000, 7, func() Worker {
		return func(block int) func() error {
			return func() error {
				if block >= 5 {
					return full
				}
				order = append(order, block)
				return nil
			}
		}
	})
	assert.ErrorIs(t, err, full)
	assert.Equal(t, []int{0, 1, 2, 3, 4}, order)
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Run(ctx, 1<<30, 3, func() Worker {
		return func(int) func() error { return func() error { cancel(); return nil } }
	})
	assert.ErrorIs(t, err, context.Canceled)
}
