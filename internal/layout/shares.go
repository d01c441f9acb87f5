package layout

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// EqualShares returns the shares of so many equal sets.
func EqualShares(sets int) []float64 { return slices.Repeat([]float64{1 / float64(sets)}, sets) }

var errShares = errors.New("give a number of equal sets, or shares above 0 that add up to at most 1, as in 0.2,0.3,0.5 or 1/3,2/3")

// ParseShares reads a Row's Sets: a whole number of equal sets, or a list of numbers and fractions.
func ParseShares(text string) ([]float64, error) {
	var shares []float64
	for word := range strings.SplitSeq(text, ",") {
		above, below, isFraction := strings.Cut(word, "/")
		if !isFraction {
			below = "1"
		}
		numerator, errAbove := strconv.ParseFloat(strings.TrimSpace(above), 64)
		denominator, errBelow := strconv.ParseFloat(strings.TrimSpace(below), 64)
		share := numerator / denominator
		if errAbove != nil || errBelow != nil || !(numerator > 0 && share > 0) || math.IsInf(share, 1) {
			return nil, errShares
		}
		shares = append(shares, share)
	}
	switch count := shares[0]; {
	case len(shares) > 1 || count <= 1:
		return shares, nil
	case count != math.Trunc(count):
		return nil, errShares
	case count > MaxColumns:
		return nil, fmt.Errorf("%g sets are too many: the limit is %d", count, MaxColumns)
	default:
		return EqualShares(int(count)), nil
	}
}
