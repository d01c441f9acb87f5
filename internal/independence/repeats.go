package independence

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// repeats looks for copied rows in three ways. None counts the ties that zeros
// and rounding bring about.
func (t Table) repeats(level float64) []verdict.Statistic {
	kind, copies := t.group(math.Float64bits)
	if len(copies) == len(kind) {
		return nil
	}
	level /= 3
	return []verdict.Statistic{t.runs(kind, copies, level), t.multiples(copies, level), t.ties(kind, len(copies), level)}
}

// group numbers the kinds of row, where rows are of one kind if their values
// have the same keys. It returns each row's kind, and each kind's count.
func (t Table) group(key func(float64) uint64) (kind, copies []int32) {
	const odd = 0x9e3779b97f4a7c15
	hashes := make([]uint64, t.rows())
	for row := range hashes {
		var hash uint64
		for _, x := range t.Values[row*t.Width:][:t.Width] {
			hash = (hash ^ key(x)) * odd
			hash = (hash ^ hash>>32) * odd
		}
		hashes[row] = hash
	}
	// An open table of first rows, counted from 1, takes a fifth of the time of a map.
	tableBits := bits.Len(uint(len(hashes))) + 1
	first, mask := make([]int32, 1<<tableBits), uint64(1)<<tableBits-1
	kind, copies = make([]int32, len(hashes)), make([]int32, 0, len(hashes))
	for row, hash := range hashes {
		at := hash >> (64 - tableBits)
		for first[at] != 0 && hashes[first[at]-1] != hash {
			at = (at + 1) & mask
		}
		if first[at] == 0 {
			first[at], kind[row], copies = int32(row+1), int32(len(copies)), append(copies, 1)
		} else {
			kind[row] = kind[first[at]-1]
			copies[kind[row]]++
		}
	}
	return kind, copies
}

// runs bets that each row equals the one a certain lag before, and after a miss
// takes the lag of the last repeat. It bets on rare rows only: common ones, such
// as zeros, would drown them.
func (t Table) runs(kind, copies []int32, level float64) verdict.Statistic {
	n := len(kind)
	common := int32(max(64, n/100))
	planned := 1.0
	for _, count := range copies {
		if count < common {
			planned += float64(count) * float64(count-1) / float64(n)
		}
	}
	seen, last := make([]int32, len(copies)), make([]int32, len(copies))
	var hits, expected float64
	var lag, example, exampleLag, streak, longest int
	for row, k := range kind {
		hit := lag > 0 && kind[row-lag] == k
		if guess := kind[row-lag]; lag > 0 && copies[guess] < common {
			expected += float64(copies[guess]-seen[guess]) / float64(n-row)
			if hit {
				hits, streak = hits+1, streak+1
				if streak > longest {
					example, exampleLag, longest = row, lag, streak
				}
			}
		}
		if !hit && seen[k] > 0 && copies[k] < common {
			lag, streak = row-int(last[k]), 0
		}
		seen[k], last[k] = seen[k]+1, int32(row)
	}
	return verdict.Statistic{
		Estimate: hits, Target: expected, Margin: tally.Margin(expected, planned, 1, level), Side: verdict.AtMost,
		Note: t.Unit + "s that repeat an earlier one at a steady distance",
		Finding: t.dependent(fmt.Sprintf("%.0f of them repeat earlier ones in order (%s equals %s), as when workers share a seed",
			hits, t.name(example), t.name(example-exampleLag))),
	}
}

func (t Table) dependent(evidence string) string {
	return fmt.Sprintf("the %ss are not independent: %s", t.Unit, evidence)
}

// multiples finds copies in any order. Were the number of rows Poisson, so would
// each kind's count be, and a Poisson law has p(k)² = p(k−1)·p(k+1)·(k+1)/k.
// So the kinds seen k times cannot far outnumber those seen k ± 1 times.
func (t Table) multiples(copies []int32, level float64) verdict.Statistic {
	const most = 256
	var kinds [most + 2]float64
	for _, count := range copies {
		if count <= most+1 {
			kinds[count]++
		}
	}
	// A Poisson number with mean n equals n with chance at least 1/(e√n).
	exponent := 1 + math.Log(most*math.Sqrt(float64(t.rows()))/level)
	worst, excess := verdict.Statistic{Side: verdict.AtMost}, 0.0
	for k := 2; k <= most; k++ {
		weight, beside := math.Sqrt(1+1/float64(k))/2, kinds[k-1]+kinds[k+1]
		margin := (1 + weight) * math.Sqrt((kinds[k]+beside)*exponent/2) // Hoeffding's
		if gap := kinds[k] - weight*beside; gap > excess*margin {
			excess = gap / margin
			worst.Estimate, worst.Target, worst.Margin = kinds[k], weight*beside, margin
			worst.Note = fmt.Sprintf("%ss that occur exactly %d times", t.Unit, k)
			worst.Finding = t.dependent(fmt.Sprintf("%.0f of them occur exactly %d times each, as when workers share a seed",
				kinds[k], k))
		}
	}
	return worst
}

// ties finds rows that were resampled. It cuts the values into cells at least
// 200 steps of rounding wide, where no stored row but a few has more than a small
// share of its cell's chance. A row then seldom meets one seen just once before.
func (t Table) ties(kind []int32, kinds int, level float64) verdict.Statistic {
	const cellBits, steps, share, exceptions = 8, 200, 1.0 / 32, 32
	if t.Rounding.Digits < 6 {
		return verdict.Statistic{Side: verdict.AtMost} // the steps may be of any size
	}
	width := steps * 2 * t.Rounding.Absolute
	cell, cells := t.group(func(x float64) uint64 {
		if math.Abs(x) < width*(1<<cellBits) {
			return math.Float64bits(math.Floor(x / width))
		}
		return math.Float64bits(x) >> (52 - cellBits)
	})
	single, seen := make([]int32, len(cells)), make([]int32, kinds)
	var hits, expected float64
	for row, k := range kind {
		expected += min(1, share*float64(single[cell[row]]))
		seen[k]++
		switch seen[k] {
		case 1:
			single[cell[row]]++
		case 2:
			single[cell[row]]--
			hits++
		}
	}
	// exp(hits − (e − 1)·expected) is a supermartingale.
	found := verdict.Statistic{
		Estimate: hits, Target: expected + exceptions, Margin: (math.E-2)*expected - math.Log(level), Side: verdict.AtMost,
		Note: t.Unit + "s that occur more than once",
		Finding: t.dependent(fmt.Sprintf("%.0f of them occur more than once, which is far more than rounding explains, "+
			"as after resampling",
			hits)),
	}
	if found.Failed() && t.Reference != nil && t.tiesAreTheLaws(level) {
		return verdict.Statistic{Side: verdict.AtMost}
	}
	return found
}

// tiesAreTheLaws reports whether the table has about as many different rows as reference
// rows have, once those are rounded more coarsely than any correct values. A law with
// narrow peaks has ties of its own. One row changes either number by at most 1, so
// McDiarmid's inequality bounds their difference.
func (t Table) tiesAreTheLaws(level float64) bool {
	const keptBits = 15 // steps of at least 1.5e-5, where those of six digits are at most 1e-5
	reference := t
	reference.Values = t.Reference()
	size := min(len(t.Values), len(reference.Values))
	t.Values, reference.Values = t.Values[:size], reference.Values[:size]
	step := 4 * t.Rounding.Absolute
	_, expected := reference.group(func(x float64) uint64 {
		if math.Abs(x) < step*(1<<keptBits) {
			return math.Float64bits(math.Round(x / step))
		}
		// To the nearest, so that a peak at a round number is not split.
		return (math.Float64bits(x) + 1<<(51-keptBits)) >> (52 - keptBits)
	})
	_, seen := t.group(math.Float64bits)
	return float64(len(expected)-len(seen)) <= math.Sqrt(-float64(t.rows())*math.Log(level))
}
