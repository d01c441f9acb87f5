// Package jumppair describes a coupling of two Lévy measures as pairs of jumps that can be drawn.
package jumppair

import (
	"math/rand/v2"
	"slices"
)

// A Coupling is a Lévy measure on pairs of jumps whose two margins are the Lévy
// measures of two models. One Poisson process on it draws both vectors, each
// with its own law. Its bands hold the pairs that are drawn, and the means of
// the remainders stand in for the others.
type Coupling struct {
	Dim   int
	Bands []Band
	// Rest is what the bands leave out of the first model, and of the second.
	Rest [2]Remainder
	// RestCost brackets what must be added to the bands' ∫‖a − b‖ᵖ, at the order
	// p that the coupling was made for, to give the cost of the whole coupling.
	RestCost [2]float64
	// ErrorBound bounds (∫‖error‖ᵖ)^(1/p), for the numerical error in the pairs' differences.
	ErrorBound float64
	// Across is the part of the cost of order 2 that lies across the diagonal, if the error
	// that ErrorBound bounds lies along it, but for rounding. Otherwise it is 0.
	Across float64
}

// A Band is a finite part of a coupling. The more alike the distances of its
// pairs, the fewer pairs it takes to estimate the coupling's cost.
type Band struct {
	// Rate is the expected number of its pairs in one draw of the vectors.
	Rate float64
	// Norm bounds (E‖a − b‖ᵏ)^(1/k) from above, for one of its pairs and k ≥ 1.
	Norm func(k float64) float64
	// Work is about how many numbers are computed for a pair.
	Work float64
	// NewDrawer returns a function that draws one pair. That sets every field of both
	// jumps, and may reuse their slices on its next call. It may draw ahead, so each
	// random stream needs a new one, and making one should be quick.
	NewDrawer func() func(random *rand.Rand, a, b *Jump)
}

// A Jump is Common in every coordinate, plus Values in the distinct Places.
type Jump struct {
	Common float64
	Places []int
	Values []float64
}

// A Remainder describes the jumps of one model that a coupling does not draw.
type Remainder struct {
	// Mean is added to each draw. It has an entry for each coordinate.
	Mean []float64
	// Variance bounds what that takes from the variance of any coordinate.
	Variance float64
	// Accuracy bounds the relative error, from every other source, of the Lévy
	// measure that is drawn.
	Accuracy float64
	// Deviation bounds the distance, in the p-th mean, between the drawn vector and
	// the whole coupling's vector averaged over the pairs left out. It is 0 if the
	// bands are exactly a part of the coupling.
	Deviation float64
}

// NewSquaredDistance returns a function that gives ‖factor·(a − b)‖², for use by one
// goroutine. The factor keeps the square within range. The work goes with the jumps'
// places, not with the dimension.
func NewSquaredDistance(dim int) func(a, b *Jump, factor float64) float64 {
	const padding = 16 // keeps two goroutines off one cache line
	ofB := make([]float64, dim, dim+padding)
	return func(a, b *Jump, factor float64) (squared float64) {
		gap, rest := a.Common-b.Common, dim-len(a.Places)
		square := func(x float64) float64 { return (factor * x) * (factor * x) }
		for j, i := range b.Places {
			ofB[i] = b.Values[j]
		}
		for j, i := range a.Places {
			squared += square(gap + a.Values[j] - ofB[i])
			ofB[i] = 0
		}
		for _, i := range b.Places {
			if ofB[i] != 0 {
				squared += square(gap - ofB[i])
				ofB[i] = 0
				rest--
			}
		}
		if rest > 0 {
			squared += float64(rest) * square(gap)
		}
		return squared
	}
}

// PerDraw returns the expected number of pairs in a draw of the vectors, and of
// numbers computed for it.
func PerDraw(c Coupling) (pairs, work float64) {
	for _, band := range c.Bands {
		pairs += band.Rate
		work += band.Rate * band.Work
	}
	return pairs, work + 2*float64(c.Dim)
}

// Reversed returns the coupling of the second model with the first.
func Reversed(c Coupling) Coupling {
	c.Bands, c.Rest = slices.Clone(c.Bands), [2]Remainder{c.Rest[1], c.Rest[0]}
	for i, band := range c.Bands {
		c.Bands[i].NewDrawer = func() func(*rand.Rand, *Jump, *Jump) {
			draw := band.NewDrawer()
			return func(random *rand.Rand, a, b *Jump) { draw(random, b, a) }
		}
	}
	return c
}
