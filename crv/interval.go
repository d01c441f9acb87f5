package crv

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseInterval reads a set of locations written A:B, as in 0.25:0.5. The empty
// string is the whole space, from 0 to 1.
func ParseInterval(set string) (a, b float64, err error) {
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

// ParseOn is Parse followed by On, for a set that ParseInterval reads.
func ParseOn(text, set string) (Model, error) {
	m, err := Parse(text)
	if err != nil {
		return Model{}, err
	}
	return m.onInterval(set)
}

// ParseFamilyOn is like ParseOn, for a family.
func ParseFamilyOn(text, set string) (Family, error) {
	f, err := ParseFamily(text)
	if err != nil {
		return Family{}, err
	}
	whole := f.At
	f.At = func(value float64) (Model, error) {
		m, err := whole(value)
		if err != nil {
			return Model{}, err
		}
		return m.onInterval(set)
	}
	_, _, err = ParseInterval(set)
	return f, err
}

func (m Model) onInterval(set string) (Model, error) {
	if set == "" {
		return m, nil
	}
	a, b, err := ParseInterval(set)
	if err != nil {
		return Model{}, err
	}
	return m.On(a, b)
}
