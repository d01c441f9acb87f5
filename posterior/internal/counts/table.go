package counts

import (
	"encoding/binary"
	"slices"
)

// A Cell is a count above 0.
type Cell struct {
	Coordinate int
	Count      float64
}

// A Row is the counts of some species, which have them in common.
type Row struct {
	Cells   []Cell // by increasing coordinate
	Species []int
}

// Distinct returns the different rows of a table, in order of appearance. It leaves out rows of zeros.
func Distinct(table [][]int) []Row {
	var rows []Row
	var cells []Cell
	var key []byte
	known := map[string]int{}
	for species, counts := range table {
		cells, key = cells[:0], key[:0]
		for i, count := range counts {
			if count > 0 {
				cells = append(cells, Cell{i, float64(count)})
				key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(i)), uint64(count))
			}
		}
		if len(cells) == 0 {
			continue
		}
		row, seen := known[string(key)]
		if !seen {
			row = len(rows)
			known[string(key)], rows = row, append(rows, Row{Cells: slices.Clone(cells)})
		}
		rows[row].Species = append(rows[row].Species, species)
	}
	return rows
}
