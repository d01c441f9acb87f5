package report

import (
	"fmt"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// Prior is a row of the prior study.
type Prior struct {
	Model string `json:"model"`
	// The law that was given: one of the two.
	Prior      string `json:"prior,omitempty"`
	IndexPrior string `json:"index_prior,omitempty"`
	compare.PriorPoint
	compare.PriorSummary
}

// shown is the least error in the table: four decimals are what a prior is worth.
const shown = 1e-4

// Row implements results.Body.
func (p *Prior) Row() []results.Cell {
	fitted := cell("closest law's index", results.Within(results.Optional(p.Fitted), shown))
	if p.IndexPrior != "" {
		fitted = cell("closest law's "+p.Parameter, digits(p.Fitted, 4))
	}
	absErr := max(p.Error, shown)
	return []results.Cell{
		cell("probability", results.Exact(p.Probability)), cell(p.Parameter, digits(p.Value, 4)),
		cell("index", results.Within(p.Index, absErr)), cell("correlation", results.Within(p.Correlation, absErr)), fitted,
	}
}

// Summary implements results.Summarized.
func (p *Prior) Summary([]results.Record) string {
	text := fmt.Sprintf("The mean index is %s, and the mean correlation %s. The error of each is about %s or less.\n",
		results.Within(p.MeanIndex, max(p.MeanError, shown)), results.Within(p.MeanCorrelation, max(p.MeanError, shown)), results.ErrorText(max(p.MeanError, shown/2)))
	subject := "the index"
	if p.IndexPrior != "" {
		subject = p.Parameter
	}
	if p.Distance == nil {
		return text + "No standard law is close to that of " + subject + ", which is all but a single point."
	}
	text += fmt.Sprintf("The closest standard law of %s is %s: the distribution functions differ by up to %s.\n", subject, p.Closest, digits(p.Distance, 2))
	if p.Outside > max(*p.Distance, 1e-3) {
		text += fmt.Sprintf("That leaves out a chance of %s, where the index is all but 0 or 1, or %s is past its range.\n", results.Digits(p.Outside, 2), p.Parameter)
	}
	return text
}
