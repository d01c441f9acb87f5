package samplefile

import (
	"fmt"
	"slices"
	"strings"
)

// AlignTo puts the coordinates of t in the order that they have in first, if
// both tables have the same names, in any case. Tables with unrelated names, or
// with none, are matched by position. If only some names are shared, and one of
// them stands in two different places, that is an error.
func (t *Table) AlignTo(first *Table) error {
	want, have := lowered(first.Names), lowered(t.Names)
	if slices.Equal(want, have) {
		return nil
	}
	position := map[string]int{}
	for j, name := range have {
		position[name] = j
	}
	if len(position) < t.Dim || !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(have))) {
		for i, name := range want {
			if j, shared := position[name]; shared && (i >= t.Dim || have[i] != name) {
				return fmt.Errorf("%s is coordinate %d of the first file and %d of the second, "+
					"but the other names do not pair up: "+
					"list the second file's columns in the order of the first with --other-columns",
					excerpt(first.Names[i]), i+1, j+1)
			}
		}
		return nil
	}
	source := make([]int, t.Dim)
	for i, name := range want {
		source[i] = position[name]
	}
	permuteRows(t.Values, source)
	permuteRows(t.Names, source)
	permuteRows(t.Columns, source)
	return nil
}

func lowered(names []string) []string {
	out := make([]string, len(names))
	for j, name := range names {
		out[j] = strings.ToLower(name)
	}
	return out
}

// permuteRows gives place i of each row what stood in place source[i].
func permuteRows[T string | float64](rows []T, source []int) {
	old := make([]T, len(source))
	for row := range slices.Chunk(rows, len(source)) {
		copy(old, row)
		for i, j := range source {
			row[i] = old[j]
		}
	}
}
