package empirical

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// gather puts the jumps of all the draws in one sample.
func gather(dim int, draws []Draw) (Sample, error) {
	rows := make([][]float64, len(draws))
	for i, d := range draws {
		if rows[i] = d.Jumps; dim > 0 && (len(d.Jumps)%dim != 0 || d.Remainder != nil && len(d.Remainder) != dim) {
			return Sample{}, fmt.Errorf("draw %d does not have whole rows of %d coordinates", i+1, dim)
		}
	}
	jumps := Sample{Dim: dim, Points: slices.Concat(rows...)}
	if err := checkJumps(jumps); err != nil {
		return Sample{}, fmt.Errorf("atoms: %w", err)
	}
	if !slices.ContainsFunc(draws, func(d Draw) bool { return !d.looksNormalised(dim) }) {
		return Sample{}, errors.New("each coordinate sums to 1 in every draw, so the atoms look normalised: the index needs the jumps before they are divided by their total")
	}
	return jumps, checkIndependent(draws)
}

// checkIndependent refuses draws that repeat or follow one another, as a Markov
// chain's do, since the interval would be too narrow.
func checkIndependent(draws []Draw) error {
	const (
		telling   = 8 // so many different numbers do not recur by chance
		deviation = 6 // of the count of like neighbours, in its standard deviations
	)
	totals, repeats, seen := make([]float64, len(draws)), 0, make(map[uint64]bool, len(draws))
	for i, d := range draws {
		digest, changes, last := uint64(0), 0, 0.0 // the digest ignores the order of the atoms
		for _, x := range d.Jumps {
			bits := math.Float64bits(x) * 0x9e3779b97f4a7c15
			totals[i], digest = totals[i]+x, digest+(bits^bits>>29)
			if x > 0 && x != last {
				changes, last = changes+1, x
			}
		}
		if changes > telling && seen[digest] {
			repeats++
		}
		seen[digest] = true
	}
	if repeats > len(draws)/100 {
		return fmt.Errorf("%d of the %d draws repeat an earlier one, so they are not independent: thin them", repeats, len(draws))
	}
	// Under independence, neighbours lie on the same side of the median about half of the time.
	median := slices.Sorted(slices.Values(totals))[len(totals)/2]
	alike, above := 0.0, 0.0
	for i, total := range totals {
		if total > median {
			above++
		}
		if i > 0 && total > median == (totals[i-1] > median) {
			alike++
		}
	}
	n := float64(len(totals))
	if alike-(n-1)*(1-2*above*(n-above)/n/max(n-1, 1)) > deviation*math.Sqrt(n)/2 {
		return errors.New("each draw's total follows the one before, as in a Markov chain or a sorted file, so the draws are not independent: thin them")
	}
	return nil
}

// looksNormalised allows for rounded weights, and for what is left of a broken stick.
func (d Draw) looksNormalised(dim int) bool {
	for i := range dim {
		total := 0.0
		if d.Remainder != nil {
			total = d.Remainder[i]
		}
		for k := i; k < len(d.Jumps); k += dim {
			total += d.Jumps[k]
		}
		if total < 0.99 || total > 1.001 {
			return false
		}
	}
	return true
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
			return fmt.Errorf("the marginals differ, so there is no index: coordinate %d has %.0f jumps above %.3g, and coordinate %d has %.0f",
				slices.Index(a.counts, most)+1, most, a.size, slices.Index(a.counts, least)+1, least)
		}
	}
	return nil
}
