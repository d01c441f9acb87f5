package audit

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/empirical"
)

// This file reads atoms in the wide form, where a row holds a draw: the first atom's coordinates,
// then the second's, and so on, and last any remainder's. There are no locations.

// withWidth checks the width of wide rows against the cut. With none stated, they hold sticks.
func (c Claim) withWidth(width int) (Claim, error) {
	if _, posterior := c.Law.(Posterior); !c.Wide || posterior {
		return c, nil
	}
	dim, cut := c.Law.Dim(), &c.Truncation
	count := width/dim - pick(c.RemainderRow, 1, 0)
	remainder := pick(c.RemainderRow, " and their remainder", "")
	switch stated := max(cut.Sticks, cut.Jumps); {
	case width%dim != 0 || count < 1:
		return c, fmt.Errorf("the number of columns is %d, which does not make whole atoms%s of the model %s, of dimension %d",
			width, remainder, c.Law, dim)
	case stated > count:
		return c, fmt.Errorf("a row holds %d atoms%s, which is fewer than the %d of the cut", count, remainder, stated)
	case stated == 0 && cut.Threshold == 0 && cut.Tolerance == 0:
		cut.Sticks = count
	}
	return c, nil
}

// readWide adds the rows that the thinning keeps to some atoms.
func (c Claim) readWide(a *atoms, sample empirical.Sample, size func(jump []float64) float64) error {
	a.starts, a.rows = []int{0}, make([]float64, 0, keptOf(sample.Len(), c.Thin)*sample.Dim/a.dim*a.width())
	for k := 0; k < sample.Len(); k += c.Thin {
		jumps := sample.Points[k*sample.Dim:][:sample.Dim]
		var remainder []float64
		if c.RemainderRow {
			jumps, remainder = jumps[:len(jumps)-a.dim], jumps[len(jumps)-a.dim:]
		}
		jumps, err := c.firstSticks(jumps)
		if err != nil {
			return err
		}
		// Zeros fill up the row of a draw that has fewer atoms. Under a count they may be atoms that underflowed.
		for c.Truncation.Sticks+c.Truncation.Jumps == 0 && len(jumps) > 0 && isZero(jumps[len(jumps)-a.dim:]) {
			jumps = jumps[:len(jumps)-a.dim]
		}
		a.add(jumps, nil, remainder, size)
	}
	return nil
}

func isZero(jump []float64) bool {
	return !slices.ContainsFunc(jump, func(x float64) bool { return x != 0 })
}

// WideHint ends the message about a table that could not be read, if it may be in the wide form.
func WideHint(columns, dim int) string {
	return pick(columns > dim && columns%dim == 0, "; if a row holds one draw's atoms side by side, give --wide", "")
}

// mayHoldTrueWeights reports whether the rows may be the largest of some sorted weights, as they came.
func (c Claim) mayHoldTrueWeights() bool {
	return c.Wide && c.Normalize && c.Truncation.Jumps > 0 && !c.RemainderRow
}
