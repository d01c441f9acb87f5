package audit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/sim"
)

// storageSlack allows for the ways in which correct draws are made and stored.
func storageSlack(model crv.Model, values []float64) law.Slack {
	const (
		sixDigits = 5e-6     // covers float32 too
		underflow = 0x1p-126 // the smallest normal float32
	)
	truncationError := sim.DefaultTolerance * truncation.New(model, false).Spread()
	return law.Slack{
		Unseen:   truncationError * truncationError,
		Exponent: model.Marginal().Accuracy(),
		Relative: sixDigits,
		Absolute: underflow + lastDecimal(values)/2,
	}
}

// lastDecimal returns the largest of 1e-3, 1e-4, …, 1e-15 of which all
// values are multiples, or else zero. Rounding to so many decimals is never
// missed, so the allowance for it is never too small.
func lastDecimal(values []float64) float64 {
	perUnit := 1e3
	for _, x := range values {
		for math.Abs(x*perUnit-math.Round(x*perUnit)) > 0x1p-50*math.Abs(x*perUnit) {
			if perUnit *= 10; perUnit > 1e15 {
				return 0
			}
		}
	}
	return 1 / perUnit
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
	check.Note = fmt.Sprintf("row %d, coordinate %d %s", at/d+1, at%d+1, what)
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
