package independence

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// lags go far enough for a few chains that are written in turn.
var lags = [...]int{1, 2, 3, 4, 5, 6, 8, 12, 16, 32}

// rowSum stands for the sum of a row where a column is asked for.
const rowSum = -1

// testedColumns returns a few evenly spread columns, and the sum, which answers for the rest.
func (t Table) testedColumns() []int {
	const most = 8
	var columns []int
	for k := range min(most, t.Width) {
		columns = append(columns, k*t.Width/min(most, t.Width))
	}
	if t.Width > 1 {
		columns = append(columns, rowSum)
	}
	return columns
}

// A correlation is that of a column's ranks with those lag rows before.
type correlation struct {
	verdict.Statistic
	lag int
	// memory is the number of rows over which the column's correlation dies out.
	memory float64
}

// serialCorrelation returns that of a column at the lag where it is furthest out. It adds up
// an earlier rank times how far this rank is from the mean of those to come.
func (t Table) serialCorrelation(column int, level float64) (worst correlation, varies bool) {
	const chunk = 2048
	n, longest := t.rows(), lags[len(lags)-1]
	bucket, rank, squares := t.ranks(column)
	if squares == 0 {
		return correlation{}, false
	}
	var sums, variances [len(lags)]float64
	// The first entries hold the end of the chunk before, or zeros.
	past, pastSquare := make([]float64, longest+chunk), make([]float64, longest+chunk)
	surprise, spread := make([]float64, chunk), make([]float64, chunk)
	left, leftSum, leftSquares := float64(n), 0.0, squares
	for some := range slices.Chunk(bucket, chunk) {
		for k, b := range some {
			r, each := rank[b], 1/left
			past[longest+k], pastSquare[longest+k] = r, r*r
			surprise[k], spread[k] = r-leftSum*each, leftSquares*each
			left, leftSum, leftSquares = left-1, leftSum-r, leftSquares-r*r
		}
		for l, lag := range lags {
			sums[l] += floats.Dot(past[longest-lag:][:len(some)], surprise[:len(some)])
			variances[l] += floats.Dot(pastSquare[longest-lag:][:len(some)], spread[:len(some)])
		}
		copy(past, past[chunk:])
		copy(pastSquare, pastSquare[chunk:])
	}
	var found []correlation
	memory := 0.0
	for l, lag := range lags {
		// A rank is within 1 of zero, and within 2 of any mean of ranks.
		margin := tally.Margin(variances[l], squares*squares/float64(n), 2, level/float64(2*len(lags)))
		c := correlation{lag: lag, Statistic: verdict.Statistic{Estimate: sums[l] / squares, Margin: margin / squares}}
		if c.Failed() {
			memory = max(memory, float64(lag)/-math.Log(min(math.Abs(c.Estimate), 0.999)))
		}
		found = append(found, c)
	}
	worst = verdict.Furthest(found)
	worst.memory = memory
	worst.Note = fmt.Sprintf("rank correlation of %ss %d apart", t.Unit, worst.lag*t.Thin)
	evidence := fmt.Sprintf("the %s is %.2f, as in a Markov chain or a sorted file", worst.Note, worst.Estimate)
	worst.Finding = t.dependent(evidence + "; " + t.thinning(worst))
	return worst, true
}

// ranks deals a column into buckets by the leading bits of its values, which
// spares a sort. It gives each bucket its mid-rank, from −1 to 1, and returns
// the rows' sum of squared ranks too.
func (t Table) ranks(column int) (bucket []uint16, rank []float64, squares float64) {
	const bucketBits = 12
	keys := make([]uint64, t.rows())
	least, most := uint64(math.MaxUint64), uint64(0)
	for row := range keys {
		x := 0.0
		if values := t.Values[row*t.Width:][:t.Width]; column == rowSum {
			for _, value := range values {
				x += value
			}
		} else {
			x = values[column]
		}
		if x > 0 {
			keys[row] = math.Float64bits(x)
			least, most = min(least, keys[row]), max(most, keys[row])
		}
	}
	shift := max(0, bits.Len64(most-least)-bucketBits)
	bucket, rank = make([]uint16, len(keys)), make([]float64, 1+1<<bucketBits)
	for row, key := range keys {
		if key > 0 {
			bucket[row] = 1 + uint16((key-least)>>shift)
		}
		rank[bucket[row]]++
	}
	below, n := 0.0, float64(len(keys))
	for b, count := range rank {
		rank[b] = (2*below + count - n) / n
		below, squares = below+count, squares+count*rank[b]*rank[b]
	}
	return bucket, rank, squares
}

// thinning advises a step after which a correlation that falls geometrically is below 0.01.
func (t Table) thinning(c correlation) string {
	return t.Advice(t.Thin * int(max(2, math.Ceil(c.memory*math.Log(100)))))
}
