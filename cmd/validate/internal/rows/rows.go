// Package rows picks fields and groups out of a list of results, for a table or a plot.
package rows

// Map returns one field of each row.
func Map[Row, Field any](rows []Row, field func(Row) Field) []Field {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// Where returns the rows that meet a condition, in a new slice.
func Where[Row any](rows []Row, keep func(Row) bool) []Row {
	var kept []Row
	for _, row := range rows {
		if keep(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// A Group is the rows of one name.
type Group[Row any] struct {
	Name    string
	Members []Row
}

// GroupBy gathers rows of one name, in order of appearance.
func GroupBy[Row any](rows []Row, name func(Row) string) []Group[Row] {
	var groups []Group[Row]
	place := map[string]int{}
	for _, row := range rows {
		key := name(row)
		if _, seen := place[key]; !seen {
			place[key] = len(groups)
			groups = append(groups, Group[Row]{Name: key})
		}
		groups[place[key]].Members = append(groups[place[key]].Members, row)
	}
	return groups
}

// Evenly picks count rows, from the first to the last.
func Evenly[Row any](rows []Row, count int) []Row {
	if len(rows) <= count {
		return rows
	}
	picked := make([]Row, count)
	for i := range picked {
		picked[i] = rows[i*(len(rows)-1)/(count-1)]
	}
	return picked
}
