package tally

import (
	"math"

	"github.com/crvsim/crvsim/internal/verdict"
)

// TwoSample returns the interval in which two samples of independent values differ
// most, with its counts as shares of each. Their chances may differ by allowed.
//
// Given how many values of both lie in an interval, the first's count is
// hypergeometric, and so a sum of independent coins.
func TwoSample(sample, reference Below, allowed, level float64) Count {
	return Scan(sample.Edges(), level, func(from, to int, sideLevel float64) Count {
		return compareShares(sample, reference, from, to, allowed, sideLevel)
	})
}

func compareShares(sample, reference Below, from, to int, allowed, sideLevel float64) Count {
	n, m := sample.Total(), reference.Total()
	a, b := sample.Between(from, to), reference.Between(from, to)
	chance := max(min(0.5, (a.High+b.High)/(n+m)), (a.Low+b.Low)/(n+m)) // the nearest to a half
	return NewCount(a.Over(n), b.Over(m), shareMargin(chance, n, m, sideLevel)+allowed)
}

// shareMargin bounds the difference of two samples' shares, given their pooled share.
func shareMargin(pooled, n, m, sideLevel float64) float64 {
	variance := n * m / (n + m - 1) * pooled * (1 - pooled)
	return CountMargin(variance, sideLevel) * (1/n + 1/m)
}

// TwoSampleEffect returns the error in an interval's chance that TwoSample is sure to
// catch. It is a share of the values outside the reference's fullest cell, so
// that a law which nearly always gives one value does not seem well tested.
func TwoSampleEffect(sample, reference Below, allowed, level float64) Effect {
	n, m := sample.Total(), reference.Total()
	// An edge is passed over if rounding leaves more than this share of the values on an unknown side.
	const mostUncertain = 0.01
	var fullest, astride float64
	from := 0
	for to := 1; to < len(reference); to++ {
		if errorBound := sample[to].Radius()/n + reference[to].Radius()/m; errorBound <= mostUncertain {
			fullest, astride, from = max(fullest, reference.Between(from, to).Middle()/m), max(astride, errorBound), to
		}
	}
	varied := 1 - fullest
	if varied <= 0 {
		return Effect{Floor: 1}
	}
	chance := min(0.5, 2*varied)
	noise := shareMargin(chance, n, m, SideLevel(len(sample), level)) + shareMargin(chance, n, m, verdict.Miss)
	return Effect{Noise: noise / varied, Floor: (allowed + 4*astride) / varied}
}

// Paired returns the interval in which two Poisson processes of one intensity,
// observed for the same time, differ most. Up to unsure points may be misplaced.
func Paired(sample, reference Below, unsure, level float64) Count {
	return Scan(sample.Edges(), level, func(from, to int, sideLevel float64) Count {
		a, b := sample.Between(from, to), reference.Between(from, to)
		return NewCount(a, b, coinMargin(a.High+b.High+unsure, 2*sideLevel)+unsure)
	})
}

// coinMargin bounds the heads less the tails of a fair coin, on both sides and
// after any number of tosses. It is Robbins's normal mixture.
func coinMargin(tosses, level float64) float64 {
	start := -4 * math.Log(level)
	return math.Sqrt((tosses + start) * (math.Log1p(tosses/start) - 2*math.Log(level)))
}

// PairedEffect returns the error in the share of the points in an interval that
// Paired is sure to catch.
func PairedEffect(reference Below, unsure, level float64) Effect {
	n := max(reference.Total(), 1)
	// An interval or its complement holds at most half of each process.
	noise := coinMargin(n, 2*SideLevel(len(reference), level)) + CountMargin(n, verdict.Miss)
	return Effect{Noise: noise / n, Floor: 2 * unsure / n}
}
