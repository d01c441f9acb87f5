package empirical

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/roots"
)

// A Draw holds the atoms of one draw of a vector of random measures.
type Draw struct {
	// Jumps holds a row of coordinates for each atom.
	Jumps []float64
	// Remainder may hold a row that stands for the jumps left out. It is no jump,
	// and serves only to tell whether the draw was normalised.
	Remainder []float64
}

// An IndexEstimate is the index of dependence that a sampler's atoms show.
type IndexEstimate struct {
	Index float64 `json:"index"`
	// Lower and Upper are a 95% confidence interval for the index of the whole
	// Lévy measure, the jumps that the sampler cut off included.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Cut is how far each end was moved out to allow for those jumps. More draws
	// do not narrow it; more atoms in each draw do.
	Cut   float64 `json:"cut"`
	Draws int     `json:"draws"`
	Atoms int     `json:"atoms"`
}

// IndexFrom estimates the Wasserstein index of dependence from the atoms of
// independent draws of a completely random vector, with no model. One draw of a
// large mass is as good as many small ones. The series may be cut at a threshold
// or after a number of jumps. Keep each draw's atoms in the sampler's order, which
// shows how large those that it left out may be.
//
// It refuses normalised draws, draws that plainly depend on each other, and
// marginals that plainly differ. The interval is approximate, and needs a finite fourth
// moment: docs/methods/studies.md has its derivation and its measured coverage.
func IndexFrom(ctx context.Context, dim int, draws []Draw) (IndexEstimate, error) {
	jumps, err := gather(ctx, dim, draws)
	if err != nil {
		return IndexEstimate{}, err
	}
	sums, coordinates, unit := pool(jumps)
	if len(coordinates.sizes) == 0 {
		return IndexEstimate{}, errors.New("all the jumps are zero, so there is no index")
	}
	typical := typicalSize(coordinates.sizes)
	if err := cmp.Or(checkMarginals(jumps, typical*unit), ctx.Err()); err != nil {
		return IndexEstimate{}, err
	}
	scorer := newScorer(sums.sizes, coordinates.sizes, dim)
	scores := make([]score, jumps.Len())
	const batch = 4096
	blocks.Each((len(scores)+batch-1)/batch, runtime.GOMAXPROCS(0), func(_, b int) {
		if ctx.Err() != nil {
			return
		}
		for i := b * batch; i < min((b+1)*batch, len(scores)); i++ {
			scores[i] = scorer.score(jumps.Points[i*dim:][:dim], unit)
		}
	})
	var total score
	for _, s := range scores {
		total.distance, total.independent = total.distance+s.distance, total.independent+s.independent
	}
	if !(total.independent > 0) {
		return IndexEstimate{}, cmp.Or(ctx.Err(), errors.New("there are too few jumps to estimate an index"))
	}
	index := 1 - total.distance/total.independent
	if !(index > 1e-12 && index < 1-1e-12) { // an end of the range, but for rounding
		index = math.Round(min(max(index, 0), 1))
	}

	// The sample may lack, by chance, a large jump on an axis or on the diagonal.
	// Under heavy-tailed scores the very largest lie near an axis, so the more of the
	// variance the axes hold, the larger that one is: at half, it is the largest seen, 1.
	onAxis, onDiagonal := make([]float64, dim), slices.Repeat([]float64{typical}, dim)
	onAxis[0] = typical + (1-typical)*2*(1-index)
	var lower, upper, cut float64
	steps := []func(){
		func() { lower = limit(scores, scorer.score(onAxis, 1), index, 0) },
		func() { upper = limit(scores, scorer.score(onDiagonal, 1), index, 1) },
		func() { cut = min(cutAllowance(scores, draws, dim, index)/total.independent, 1) },
	}
	blocks.Each(len(steps), runtime.GOMAXPROCS(0), func(_, k int) { steps[k]() })
	return IndexEstimate{
		Index: index, Lower: max(lower-cut, 0), Upper: min(upper+cut, 1), Cut: cut, Draws: len(draws), Atoms: len(scores),
	}, ctx.Err()
}

// typicalSize is the root mean square of the sizes, each weighted by its square:
// the size of the jumps that make up the variance.
func typicalSize(sizes []float64) float64 {
	var second, fourth float64
	for _, x := range sizes {
		second, fourth = second+x*x, fourth+x*x*x*x
	}
	return math.Sqrt(fourth / second)
}

// limit returns the end of the interval that lies between the estimate and end.
//
// At the true index the atoms' excesses sum to zero on average. Those that speak
// for an index nearer the end are one weighted Poisson count, and those against
// it another. As in Fay and Feuer (1997), each is given a gamma law, and the
// first gains one atom of the largest weight that is plausible.
func limit(scores []score, unseen score, estimate, end float64) float64 {
	// Of 98% on each side: the approximation may use up one point in the hundred.
	const normalQuantile = 2.053749
	sign := 1 - 2*end
	slack := func(index float64) float64 {
		var towards, against weightedCount
		largest := max(sign*unseen.excess(index), 0)
		for _, s := range scores {
			excess := sign * s.excess(index)
			towards.add((math.Abs(excess) + excess) / 2)
			against.add((math.Abs(excess) - excess) / 2)
			if excess > largest {
				largest = excess
			}
		}
		towards.add(largest)
		mean, variance := towards.cubeRoot()
		otherMean, otherVariance := against.cubeRoot()
		return mean - otherMean + normalQuantile*math.Sqrt(variance+otherVariance)
	}
	atEnd, atEstimate := slack(end), slack(estimate)
	switch {
	case atEnd >= 0 || estimate == end:
		return end
	case atEstimate <= 0:
		return estimate
	}
	return roots.Brent(slack, estimate, end, atEstimate, atEnd, 1e-9)
}

// A weightedCount sums weights over the points of a Poisson process, so the sum
// of their squares estimates its variance.
type weightedCount struct{ sum, squares float64 }

func (c *weightedCount) add(weight float64) { c.sum, c.squares = c.sum+weight, c.squares+weight*weight }

// cubeRoot returns the mean and the variance of the cube root of a gamma variable
// with the count's moments. That root is nearly normal (Wilson and Hilferty 1931).
func (c weightedCount) cubeRoot() (mean, variance float64) {
	if c.squares == 0 {
		return 0, 0
	}
	root, spread := math.Cbrt(c.sum), c.squares/c.sum/c.sum/9
	return root * (1 - spread), root * root * spread
}
