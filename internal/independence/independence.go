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
	Values   []float64
	Width    int
	Rounding tally.Rounding
	// Unit is what a row is called, and Thin how many of the user's it stands for.
	Unit string
	Thin int
	// Reference, if set, draws independent rows of the law, up to as many. It is called
	// only if there are more ties than a smooth law would have.
	Reference func() []float64
}

func (t Table) rows() int { return len(t.Values) / t.Width }

// name returns the user's name for a row.
func (t Table) name(row int) string { return fmt.Sprintf("%s %d", t.Unit, row*t.Thin+1) }

// A reading is the outcome of one statistic.
type reading struct {
	estimate, target, margin float64
	side                     verdict.Side
	// subject says what was measured, and finding what a failure means.
	subject, finding string
}

func (r reading) check() verdict.Check {
	check := verdict.Judge("independence", r.estimate, r.target, r.margin, r.side)
	check.Note = r.subject
	return check
}

// Check fails independent rows with chance at most level, and then also says
// what it found. A pass shows the serial correlation that is furthest out.
func Check(ctx context.Context, t Table, level float64, workers int) (check verdict.Check, finding string, err error) {
	columns := t.watched()
	var repeats []reading
	serial := reading{side: verdict.TwoSided, subject: "one " + t.Unit + " has no order"}
	var furthest correlation
	err = blocks.Run(ctx, 1+len(columns), workers, func() blocks.Worker {
		return func(block int) func() error {
			if block == 0 {
				repeats = t.repeats(level / 2)
				return func() error { return nil }
			}
			found := t.correlations(columns[block-1], level/2/float64(len(columns)))
			return func() error {
				if len(found) > 0 && found[0].excess() >= furthest.excess() {
					furthest, serial = found[0], t.serialReading(found)
				}
				return nil
			}
		}
	})
	if err != nil {
		return verdict.Check{}, "", err
	}
	// Copies cause correlation at their own lag, so they are named first.
	all := append(repeats, serial)
	at := slices.IndexFunc(all, func(r reading) bool { return r.check().Verdict == verdict.Fail })
	if at < 0 {
		return serial.check(), "", nil
	}
	finding = all[at].finding
	if at < len(repeats) && furthest.excess() > 1 {
		finding += "; if a Markov chain made them, " + t.thinning(furthest)
	}
	return all[at].check(), finding, nil
}
