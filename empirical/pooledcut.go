package empirical

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/radix"
)

// cutAllowance bounds the excess of the jumps that the sampler cut off.
//
// Where the jumps have a finite sum, their squares fall faster than 1/n². So all
// that come after the n-th have at most n times the squared norm of the last one
// kept, and neither cost gains more than that from them.
//
// The smallest atoms stand in for the last one. But a sampler may rank its atoms by
// a size that they do not show, such as a root's jump, and then leaves out some that
// are far larger than the smallest kept. The order of the rows tells which came
// last. Where it does not, any atom of the smaller half may have.
func cutAllowance(scores []score, draws []Draw, dim int, index float64) float64 {
	const (
		tenth, half = 10, 2
		// An atom that is put back also moves the potentials, and so the others' excesses.
		feedback = 2
	)
	lengths := make([]int, len(draws))
	for i, d := range draws {
		lengths[i] = len(d.Jumps) / dim
	}
	falling, ordered := trend(scores, lengths)
	if !ordered {
		return squaresOfSmallest(scores, lengths, half)
	}
	return squaresOfSmallest(scores, lengths, tenth) + feedback*excessOfLast(scores, lengths, falling, index)
}

// trend applies the sign test to each atom and the one half a draw further on.
func trend(scores []score, lengths []int) (falling, significant bool) {
	const deviations = 4 // rows in random order pass this with chance 6e-5
	var falls, rises float64
	for _, n := range lengths {
		for k := range n / 2 {
			switch early, late := scores[k].square, scores[k+n-n/2].square; {
			case early > late:
				falls++
			case early < late:
				rises++
			}
		}
		scores = scores[n:]
	}
	return falls > rises, math.Abs(falls-rises) > deviations*math.Sqrt(falls+rises)
}

// squaresOfSmallest returns the number of atoms times the mean squared norm of the
// smallest one in so many: of each draw if all have as many atoms, as when the
// largest jumps are kept, and otherwise of them all.
func squaresOfSmallest(scores []score, lengths []int, oneIn int) (total float64) {
	length := lengths[0]
	if slices.Min(lengths) != slices.Max(lengths) {
		length = len(scores)
	}
	smallest, squares := (length+oneIn-1)/oneIn, make([]float64, length)
	for series := range slices.Chunk(scores, length) {
		for i, s := range series {
			squares[i] = s.square
		}
		total += float64(length) * meanOfRanks(radix.Sorted(squares), length-smallest, smallest)
	}
	return total
}

// excessOfLast returns the number of atoms times the mean absolute excess of the
// tenth that came last. The k-th of n arrives, on average, at k/(n + 1) of the cut's time.
func excessOfLast(scores []score, lengths []int, falling bool, index float64) float64 {
	const bins = 1000 // of that time
	var counts, excesses [bins]float64
	atoms := float64(len(scores))
	for _, n := range lengths {
		for k, s := range scores[:n] {
			rank := k + 1
			if !falling {
				rank = n - k
			}
			bin := bins * rank / (n + 1)
			counts[bin]++
			excesses[bin] += math.Abs(s.excess(index))
		}
		scores = scores[n:]
	}
	var count, excess float64
	for bin := bins - 1; count < atoms/10; bin-- {
		count += counts[bin]
		excess += excesses[bin]
	}
	return atoms * excess / count
}
