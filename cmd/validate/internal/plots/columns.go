package plots

import (
	"math"
	"slices"
)

// column returns one field of each row.
func column[Row, Field any](rows []Row, field func(Row) Field) []Field {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

type group[Row any] struct {
	name    string
	members []Row
}

// groupBy gathers rows of one name, in order of appearance.
func groupBy[Row any](rows []Row, name func(Row) string) []group[Row] {
	var groups []group[Row]
	place := map[string]int{}
	for _, row := range rows {
		key := name(row)
		if _, seen := place[key]; !seen {
			place[key] = len(groups)
			groups = append(groups, group[Row]{name: key})
		}
		groups[place[key]].members = append(groups[place[key]].members, row)
	}
	return groups
}

// evenly picks count rows, from the first to the last.
func evenly[Row any](rows []Row, count int) []Row {
	if len(rows) <= count {
		return rows
	}
	picked := make([]Row, count)
	for i := range picked {
		picked[i] = rows[i*(len(rows)-1)/(count-1)]
	}
	return picked
}

// spansDecades reports whether the values are positive and cover that many powers of ten.
func spansDecades(values []float64, decades float64) bool {
	return len(values) > 0 && slices.Min(values) > 0 && math.Log10(slices.Max(values)/slices.Min(values)) >= decades
}
