// Package restrict reads a model together with the set of locations on which it is
// evaluated, as the flag --set and a suite's key set give that.
package restrict

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/crv"
)

// ParseSet reads a set of locations written A:B, as in 0.25:0.5. The empty
// string is the default, from 0 to 1.
func ParseSet(set string) (a, b float64, err error) {
	if set == "" {
		return 0, 1, nil
	}
	from, to, _ := strings.Cut(set, ":")
	a, errFrom := strconv.ParseFloat(strings.TrimSpace(from), 64)
	b, errTo := strconv.ParseFloat(strings.TrimSpace(to), 64)
	if errFrom != nil || errTo != nil || !(0 <= a && a < b && b <= math.MaxFloat64) {
		return 0, 0, fmt.Errorf("the set is %.40q; write it A:B with 0 ≤ A < B, as in 0:0.5 or 0:12", set)
	}
	return a, b, nil
}

// Parse is crv.ParseOn, for a set that ParseSet reads.
func Parse(text, set string) (crv.Model, error) {
	a, b, err := ParseSet(set)
	if err != nil {
		return crv.Model{}, err
	}
	return crv.ParseOn(text, a, b)
}

// ParseFamily is like Parse, for a model whose dependence parameter is free.
func ParseFamily(text, set string) (crv.Family, error) {
	a, b, err := ParseSet(set)
	if err != nil {
		return crv.Family{}, err
	}
	return crv.ParseFamilyOn(text, a, b)
}
