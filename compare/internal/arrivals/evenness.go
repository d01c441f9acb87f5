package arrivals

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A chiSquare adds up (left − right)²/(left + right) over blocks of cells of one length,
// where left and right count the arrivals in the halves of a block.
type chiSquare struct {
	// sum has a term for each block that is not empty.
	sum, terms float64
	// largest is the largest term, and largestAt the first cell of its block.
	largest   float64
	largestAt int
}

// testEvenness tests that the arrivals are uniform within blocks, of each length that is a
// power of two. An arrival is in either half by a fair coin, so the sum is no wider than a
// χ² variable, whose tail bound is Laurent and Massart's.
func (c counts) testEvenness(level float64) verdict.Statistic {
	const longest = cellBits - 3 // the depth of 8 blocks
	const localised = 1.0 / 3    // one block with this share of the excess is the only one named
	exponent := math.Log(longest / level)
	perCell := make([]float64, cells)
	var worst verdict.Statistic
	for depth := cellBits; depth >= 1; depth-- {
		for cell, count := range c.byDepth[depth] {
			perCell[cell] += float64(count)
		}
		if depth > longest {
			continue
		}
		length := 1 << depth
		chi := c.chiSquare(perCell, length)
		s := verdict.Statistic{
			Estimate: chi.sum, Target: chi.terms, Margin: 2*math.Sqrt(chi.terms*exponent) + 2*exponent, Side: verdict.AtMost,
			Note:    fmt.Sprintf("χ² between the halves of %d ranges of size", cells/length),
			Finding: "are unevenly spread, most of all " + c.sizeRange(chi.largestAt, chi.largestAt+length),
		}
		if chi.largest < localised*s.Gap() {
			s.Finding += ", but also in many other narrow ranges"
		}
		if depth == longest || s.Gap()/s.Margin > worst.Gap()/worst.Margin {
			worst = s
		}
	}
	return worst
}

// chiSquare gives the model the benefit of each arrival that rounding leaves on an unknown side of an edge.
func (c counts) chiSquare(perCell []float64, length int) (chi chiSquare) {
	uncertain := func(edge int) float64 { return 2 * c.below[edge].Radius() }
	for first := 0; first < cells; first += length {
		middle, end := first+length/2, first+length
		left, right := slice.Sum(perCell[first:middle]), slice.Sum(perCell[middle:end])
		atEnds := uncertain(first) + uncertain(end)
		if left+right+atEnds == 0 {
			continue
		}
		difference := max(0, math.Abs(left-right)-2*uncertain(middle)-atEnds)
		term := difference * difference / (left + right + atEnds)
		chi.sum += term
		chi.terms++
		if term > chi.largest {
			chi.largest, chi.largestAt = term, first
		}
	}
	return chi
}
