package independence

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/internal/blocks"
)

// A Memory says how slowly a chain's slowest column changes.
type Memory struct {
	// Time is the number of rows over which the column's autocorrelation falls by a factor
	// of e. It is 0 if no correlation is seen, and infinite if the rows are all the same.
	Time   float64
	Column int
}

// Slowest returns the longest memory of any column, in its ranks or in their distance from
// the middle. Independent rows show one about once in a thousand tables.
func Slowest(ctx context.Context, t Table, workers int) (Memory, error) {
	const falseAlarm = 1e-3
	tests := 2 * t.Width * bits.Len(uint(t.rows()))
	threshold := -distuv.UnitNormal.Quantile(falseAlarm / float64(2*tests))
	slowest, moves := Memory{}, false
	err := blocks.Run(ctx, t.Width, workers, func() blocks.Worker {
		ranks, folded := make([]float64, t.rows()), make([]float64, t.rows())
		return func(column int) func() error {
			bucket, rank, squares := t.ranks(column)
			for row, b := range bucket {
				ranks[row], folded[row] = rank[b], math.Abs(rank[b])
			}
			time := 0.0
			if squares > 0 {
				time = max(decayTime(ranks, threshold), decayTime(folded, threshold))
			}
			return func() error {
				moves = moves || squares > 0
				if time > slowest.Time {
					slowest = Memory{time, column}
				}
				return nil
			}
		}
	})
	if !moves {
		slowest.Time = math.Inf(1)
	}
	return slowest, err
}

// decayTime looks at the means of batches of 1, 2, 4, … values, which it overwrites.
//
// If the autocorrelation at lag k is exp(−k/τ), neighbouring batches of b > τ values have a
// correlation of about τ/2b. Batches also bring out a slow part that is too faint to see at any one
// lag. A correlation counts if it is so many standard errors from 0. These come from the
// products themselves, so that two rare values side by side are no evidence.
func decayTime(values []float64, threshold float64) (time float64) {
	floats.AddConst(-floats.Sum(values)/float64(len(values)), values)
	for batch := 1.0; float64(len(values)) > threshold*threshold; batch *= 2 {
		var products, squares float64
		for k := 1; k < len(values); k++ {
			product := values[k-1] * values[k]
			products, squares = products+product, squares+product*product
		}
		if math.Abs(products) > threshold*math.Sqrt(squares) {
			time = max(time, 2*batch*math.Abs(products)/floats.Dot(values, values))
		}
		for k := range len(values) / 2 {
			values[k] = values[2*k] + values[2*k+1]
		}
		values = values[:len(values)/2]
	}
	return time
}
