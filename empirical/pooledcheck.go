package empirical

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/independence"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/tally"
)

// gather puts the jumps of all the draws in one sample, and refuses draws that have no index.
func gather(ctx context.Context, dim int, draws []Draw) (Sample, error) {
	rows := make([][]float64, len(draws))
	for i, d := range draws {
		rows[i] = d.Jumps
		if dim > 0 && (len(d.Jumps)%dim != 0 || d.Remainder != nil && len(d.Remainder) != dim) {
			return Sample{}, fmt.Errorf("draw %d does not have whole rows of %d coordinates", i+1, dim)
		}
	}
	jumps := Sample{Dim: dim, Points: slices.Concat(rows...)}
	if err := checkJumps(jumps); err != nil {
		return Sample{}, fmt.Errorf("atoms: %w", err)
	}
	if !slices.ContainsFunc(draws, func(d Draw) bool { return !tally.LooksNormalised(slices.Concat(d.Jumps, d.Remainder), dim) }) {
		return Sample{}, errors.New("each coordinate sums to 1 in every draw, so the atoms look normalised: " +
			"the index needs the jumps before they are divided by their total")
	}
	return jumps, cmp.Or(checkDistinct(draws), checkIndependent(ctx, draws))
}

// checkIndependent refuses draws that depend on one another, as a Markov chain's
// do, since the interval would be too narrow.
func checkIndependent(ctx context.Context, draws []Draw) error {
	const level = 1e-4 // a refusal is no verdict, and a lower level would let short chains through
	totals := independence.Table{
		Values: slice.Map(draws, func(d Draw) float64 { return slice.Sum(d.Jumps) }), Width: 1, Unit: "draw", Thin: 1,
		Advice: func(step int) string { return fmt.Sprintf("thin them, to one in %d", step) },
	}
	result, err := independence.Test(ctx, totals, level, 1)
	if err == nil && result.Failed() {
		return errors.New(result.Finding)
	}
	return err
}

// checkDistinct refuses copies of draws with many atoms. A few large draws make a
// sample for the index, and are too few for any test of independence.
func checkDistinct(draws []Draw) error {
	const manyValues = 8 // so many different numbers do not recur by chance
	const odd = 0x9e3779b97f4a7c15
	repeats, seen := 0, make(map[uint64]bool, len(draws))
	for _, d := range draws {
		digest, changes, last := uint64(0), 0, 0.0 // the digest ignores the order of the atoms
		for _, x := range d.Jumps {
			bits := math.Float64bits(x) * odd
			digest += bits ^ bits>>29
			if x > 0 && x != last {
				changes, last = changes+1, x
			}
		}
		if changes > manyValues && seen[digest] {
			repeats++
		}
		seen[digest] = true
	}
	if repeats > len(draws)/100 {
		return fmt.Errorf("%d of the %d draws repeat an earlier one, so they are not independent: thin them", repeats, len(draws))
	}
	return nil
}

// checkMarginals compares the coordinates' numbers of jumps above several sizes
// near the typical one, where no cut interferes. Under equal marginals an atom
// that counts for only one of two coordinates is as likely to count for either.
// By Hoeffding's inequality, such marginals are refused with chance below the level.
func checkMarginals(jumps Sample, typical float64) error {
	const level, sizes = 1e-6, 8
	var above [sizes]struct {
		size   float64
		counts []float64
	}
	for k := range above {
		above[k].size, above[k].counts = typical/8*math.Pow(math.Sqrt2, float64(k)), make([]float64, jumps.Dim)
	}
	for jump := range slices.Chunk(jumps.Points, jumps.Dim) {
		for i, x := range jump {
			for k := 0; k < sizes && x > above[k].size; k++ {
				above[k].counts[i]++
			}
		}
	}
	exponent := math.Log(sizes * float64(jumps.Dim*jumps.Dim) / level)
	for _, a := range above {
		if most, least := slices.Max(a.counts), slices.Min(a.counts); (most-least)*(most-least) > 2*exponent*(most+least) {
			return fmt.Errorf("the marginals differ, so there is no index: coordinate %d has %.0f jumps above %.3g, "+
				"and coordinate %d has %.0f",
				slices.Index(a.counts, most)+1, most, a.size, slices.Index(a.counts, least)+1, least)
		}
	}
	return nil
}
