package counts

import (
	"math"

	"github.com/crvsim/crvsim/internal/kernel"
)

// lawError bounds the error that the component's tilted law gives the logarithm of a row's
// integral, where the counts have the log-chance −depth.
func (c *component) lawError(depth float64) float64 {
	law, ok := c.law.(kernel.TiltedNumerically)
	if !ok {
		return 0
	}
	return float64(len(c.group)-1)*law.Error(0) + law.Error(depth)
}

// UnlikelyError is what rows of a very small chance add to the error of the sum of all species'
// LogIntegrals, beyond the model's Accuracy.
func (r *Rates) UnlikelyError() (sum float64) {
	m := r.model
	for k, row := range m.Rows[:m.Given] {
		logChance := r.LogIntegrals[k]
		for _, cell := range row.Cells {
			logFactorial, _ := math.Lgamma(cell.Count + 1)
			logChance -= logFactorial
		}
		worst := 0.0
		for _, maker := range m.makers[k] {
			c := m.components[maker.component]
			logWeight := math.Log(c.term.Weight) // the chance given the size is smaller by about that
			worst = max(worst, c.lawError(max(max(logWeight, 0)-logChance, 0))-c.lawError(0))
		}
		sum += float64(len(row.Species)) * worst
	}
	return sum
}
