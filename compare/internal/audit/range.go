package audit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/tally"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/sim"
)

// storageSlack allows for the ways in which correct draws are made and stored.
func storageSlack(model crv.Model, rounding tally.Rounding) law.Slack {
	truncationError := sim.DefaultTolerance * truncation.New(model, false).Spread()
	return law.Slack{
		Unseen:   truncationError * truncationError,
		Exponent: model.Marginal().Accuracy(),
		Relative: rounding.Relative,
		Absolute: rounding.Absolute,
	}
}

// checkRange fails a negative value, and one too large for any of so many
// draws. Laplace transforms hardly notice a few of either.
func (a *totals) checkRange() verdict.Check {
	values, d := a.sample.Points, a.sample.Dim
	at := floats.MinIdx(values)
	check := verdict.Judge("range", values[at], 0, 0, verdict.AtLeast)
	what := "is the smallest value"
	if check.Verdict == verdict.Fail {
		what = fmt.Sprintf("is negative (%.6g), which no draw can be", values[at])
	} else if most := ceiling(a.model.Marginal(), a.sideLevel/float64(len(values))); most < math.Inf(1) {
		at = floats.MaxIdx(values)
		check = verdict.Judge("range", values[at], most, most*a.slack.Relative+a.slack.Absolute, verdict.AtMost)
		what = "is the largest value"
		if check.Verdict == verdict.Fail {
			what = fmt.Sprintf("is too large (%.6g): no draw should exceed %.6g", values[at], most)
		}
	}
	check.Note = fmt.Sprintf("row %d, coordinate %d %s", at/d*a.thin+1, at%d+1, what)
	return check
}

// ceiling returns a value that a coordinate exceeds with at most the given
// chance, by Markov's inequality on the best even central moment. The moments
// of the Lévy measure are the cumulants, and truncation only lowers them.
func ceiling(m crv.Measure, chance float64) float64 {
	const highest = 16
	cumulant, central := [highest + 1]float64{}, [highest + 1]float64{1}
	deviation := math.Inf(1)
	for k := 2; k <= highest; k++ {
		if cumulant[k] = m.Moment(float64(k)); !(cumulant[k] > 1e-290 && cumulant[k] < 1e290) {
			break
		}
		for j := 2; j <= k; j++ {
			central[k] += float64(combin.Binomial(k-1, j-1)) * cumulant[j] * central[k-j]
		}
		if k%2 == 0 {
			deviation = min(deviation, math.Pow(central[k]/chance, 1/float64(k)))
		}
	}
	return m.Moment(1) + deviation
}
