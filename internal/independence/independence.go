// Package independence tests that the rows of a table are independent, whatever
// their law: that they do not repeat, and that each says nothing of the next.
//
// Independent rows of one law are in random order. So, given the set of all
// rows, each is a draw without replacement from those still to come, and any
// bet on it has a known mean and variance.
package independence

import (
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Table holds rows of finite values, and says how to speak of them.
type Table struct {
	Values []float64
	Width  int
	// Rounding is that of the values. If it is not set, ties alone are no evidence.
	Rounding tally.Rounding
	// Unit is what a row is called, and Thin how many of the user's it stands for.
	Unit string
	Thin int
	// Advice tells the user to keep one row in so many.
	Advice func(step int) string
	// Reference, if set, draws independent rows of the law, up to as many. It is called
	// only if there are more ties than a smooth law would have.
	Reference func() []float64
}

func (t Table) rows() int { return len(t.Values) / t.Width }

// name returns the user's name for a row.
func (t Table) name(row int) string { return fmt.Sprintf("%s %d", t.Unit, row*t.Thin+1) }

// Test rejects independent rows with chance at most level. If it does not reject,
// it returns the serial correlation that is furthest out.
func Test(ctx context.Context, t Table, level float64, workers int) (verdict.Statistic, error) {
	columns := t.testedColumns()
	var repeats []verdict.Statistic
	serial := correlation{Statistic: verdict.Statistic{Note: "one " + t.Unit + " has no order"}}
	err := blocks.Run(ctx, 1+len(columns), workers, func() blocks.Worker {
		return func(block int) func() error {
			if block == 0 {
				repeats = t.repeats(level / 2)
				return func() error { return nil }
			}
			found, varies := t.serialCorrelation(columns[block-1], level/2/float64(len(columns)))
			return func() error {
				if varies && found.Excess() >= serial.Excess() {
					serial = found
				}
				return nil
			}
		}
	})
	if err != nil {
		return verdict.Statistic{}, err
	}
	// Copies cause correlation at their own lag, so they are named first.
	at := slices.IndexFunc(repeats, verdict.Statistic.Failed)
	if at < 0 {
		return serial.Statistic, nil
	}
	copies := repeats[at]
	if serial.Failed() {
		copies.Finding += "; if a Markov chain made them, " + t.thinning(serial)
	}
	return copies, nil
}
