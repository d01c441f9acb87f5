// Package restrict reads a model together with the set of locations on which it is
// evaluated, as the flag --set and a suite's key set give that.
package restrict

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/crv"
)

// ParseSet reads a set of locations written A:B, as in 0.25:0.5. The empty
// string is the whole space, from 0 to 1.
func ParseSet(set string) (a, b float64, err error) {
	if set == "" {
		return 0, 1, nil
	}
	from, to, _ := strings.Cut(set, ":")
	a, errFrom := strconv.ParseFloat(strings.TrimSpace(from), 64)
	b, errTo := strconv.ParseFloat(strings.TrimSpace(to), 64)
	if errFrom != nil || errTo != nil || !(0 <= a && a < b && b <= 1) {
		return 0, 0, fmt.Errorf("the set is %.40q; write it A:B with 0 ≤ A < B ≤ 1, as in 0:0.5", set)
	}
	return a, b, nil
}

// Parse is crv.Parse followed by Model.On, for a set that ParseSet reads.
func Parse(text, set string) (crv.Model, error) {
	m, err := crv.Parse(text)
	if err != nil {
		return crv.Model{}, err
	}
	a, b, err := ParseSet(set)
	if err != nil {
		return crv.Model{}, err
	}
	return m.On(a, b)
}

// ParseFamily is like Parse, for a model whose dependence parameter is free.
func ParseFamily(text, set string) (crv.Family, error) {
	f, err := crv.ParseFamily(text)
	if err != nil {
		return crv.Family{}, err
	}
	a, b, err := ParseSet(set)
	if err != nil {
		return crv.Family{}, err
	}
	whole := f.At
	f.At = func(value float64) (crv.Model, error) {
		m, err := whole(value)
		if err != nil {
			return crv.Model{}, err
		}
		return m.On(a, b)
	}
	return f, nil
}
