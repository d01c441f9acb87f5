package audit

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/internal/layout"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// dropEmptySets checks that the sets with no mass hold 0, and leaves the others to be tested.
func (t *rows) dropEmptySets() {
	var numbers []int
	for s, hasMass := range t.hasMass {
		if hasMass {
			numbers = append(numbers, s+1)
		}
	}
	if len(numbers) == len(t.hasMass) {
		return
	}
	t.emptySets = t.checkZeros()
	t.sets = slices.DeleteFunc(t.sets, func(set crv.Model) bool { return !layout.HasMass(set) })
	t.layout.Sets, t.layout.Numbers = len(numbers), numbers
	t.sample.Dim, t.sample.Points = t.layout.Width(), t.withMass(t.sample.Points)
}

// checkZeros allows for no rounding, which keeps a zero, and keeps a path's equal values equal.
func (t *rows) checkZeros() verdict.Statistic {
	for at, x := range t.sample.Points {
		if column := at % t.sample.Dim; x != 0 && !t.hasMass[column/t.layout.Dim] {
			note := fmt.Sprintf("row %d, %s %s %.6g, but the model has no mass there",
				at/t.sample.Dim*t.Thin+1, t.layout.Name(column), pick(t.Path > 1, "adds", "is"), x)
			return verdict.Statistic{Estimate: x, Note: note, Finding: note}
		}
	}
	return verdict.Statistic{Note: "the values on the sets with no mass"}
}

// withMass takes rows as stored, and returns the columns of the sets that have mass.
func (t *rows) withMass(values []float64) (kept []float64) {
	if t.layout.Sets == len(t.hasMass) {
		return values
	}
	for at, d := 0, t.layout.Dim; at < len(values); at += d {
		if t.hasMass[at/d%len(t.hasMass)] {
			kept = append(kept, values[at:at+d]...)
		}
	}
	return kept
}
