package kernel

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
)

// Exchanged implements Exchanger. A user's law does not declare this, so it is found by trial.
func (k custom) Exchanged(i int) []int { return k.exchanged()[i] }

// tryExchanges returns, for each uniform, the coordinates that its exchange with the one before
// permuted in some trial jumps. The entry is nil if it did more than permute them.
func tryExchanges(law Joint, dim int, sizes levy.Measure) [][]int {
	const exchanges = 200 // about so many are tried in all
	same := func(x, y float64) bool { return math.Abs(x-y) <= 1e-9*max(x, y) }
	sorted := func(x []float64) []float64 { return slices.Sorted(slices.Values(x)) }
	random, uniforms := rand.New(rand.NewPCG(1, 1)), make([]float64, law.Uniforms())
	permuted := make([][]int, len(uniforms))
	for i := 1; i < len(uniforms); i++ {
		permuted[i] = []int{}
	}
	// The trial sizes lie in the midst of those that make up the mean.
	typical := sizes.Moment(2) / sizes.Moment(1)
	if !(typical < math.Inf(1)) {
		typical = sizes.InverseTail(min(1, sizes.Activity()/2))
	}
	before, after := make([]float64, dim), make([]float64, dim)
	for range 1 + exchanges/len(uniforms) {
		size := sizes.InverseTail(sizes.Tail(typical/2) * (1 - random.Float64()))
		for i := range uniforms {
			uniforms[i] = max(random.Float64(), 0x1p-53)
		}
		law.Fill(size, uniforms, after)
		for i := 1; i < len(uniforms); i++ {
			uniforms[i-1], uniforms[i] = uniforms[i], uniforms[i-1]
			before, after = after, before
			law.Fill(size, uniforms, after)
			if permuted[i] == nil || !slices.EqualFunc(sorted(before), sorted(after), same) {
				permuted[i] = nil
				continue
			}
			for j := range after {
				if !same(before[j], after[j]) && !slices.Contains(permuted[i], j) {
					permuted[i] = append(permuted[i], j)
				}
			}
		}
	}
	return permuted
}
