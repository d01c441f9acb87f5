package laplace

import "fmt"

// A Layout says what a row holds: Dim coordinates on each of some sets, set after set.
type Layout struct {
	Dim, Sets int
	// Numbers, unless it is nil, gives the sets' numbers among more that the user knows.
	Numbers []int
}

// Whole reports whether the user knows of one set only.
func (l Layout) Whole() bool { return l.Sets == 1 && l.Numbers == nil }

// Number returns the number, from 1, of a column's set.
func (l Layout) Number(column int) int {
	if l.Numbers == nil {
		return column/l.Dim + 1
	}
	return l.Numbers[column/l.Dim]
}

// Width returns the number of columns.
func (l Layout) Width() int { return l.Dim * l.Sets }

// Name returns the words for a column.
func (l Layout) Name(column int) string {
	switch {
	case l.Whole():
		return fmt.Sprintf("coordinate %d", column+1)
	case l.Dim == 1:
		return fmt.Sprintf("set %d", l.Number(column))
	}
	return fmt.Sprintf("coordinate %d on set %d", column%l.Dim+1, l.Number(column))
}

// Pair returns the words for two columns.
func (l Layout) Pair(i, j int) string {
	if l.Whole() {
		return fmt.Sprintf("coordinates %d and %d", i+1, j+1)
	}
	return l.Name(i) + " and " + l.Name(j)
}

// Pairs yields the pairs of columns that are tested: two coordinates on one set,
// and then one coordinate on two sets.
func (l Layout) Pairs(yield func(i, j int) bool) {
	for set := range l.Sets {
		for i, j := range Ring(l.Dim).Pairs {
			if !yield(set*l.Dim+i, set*l.Dim+j) {
				return
			}
		}
	}
	for s, t := range Ring(l.Sets).Pairs {
		for i := range l.Dim {
			if !yield(s*l.Dim+i, t*l.Dim+i) {
				return
			}
		}
	}
}

// A Ring is a number of things in a circle.
type Ring int

// neighbours makes all pairs up to seven things, and keeps the work linear above.
const neighbours = 3

// Pairs yields each thing with the few on either side of it, the lesser first.
func (r Ring) Pairs(yield func(i, j int) bool) {
	for i := range int(r) {
		for j := i + 1; j < int(r); j++ {
			if j-i > neighbours {
				j = max(j, int(r)+i-neighbours)
			}
			if j < int(r) && !yield(i, j) {
				return
			}
		}
	}
}

// Complete reports whether those are all the pairs.
func (r Ring) Complete() bool { return r <= 2*neighbours+1 }
