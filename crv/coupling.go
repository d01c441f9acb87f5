package crv

import "math/rand/v2"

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
	// NewDrawer returns a function that draws one pair, for use by one goroutine.
	// That sets every field of both jumps, and may reuse their slices on its next call.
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
	// Drift bounds the distance, in the p-th mean, between the drawn vector and
	// the whole coupling's vector averaged over the pairs left out. It is 0 if the
	// bands are exactly a part of the coupling.
	Drift float64
}
