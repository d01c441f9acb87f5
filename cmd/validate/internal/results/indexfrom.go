package results

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/empirical"
)

// IndexFromKind is the kind of an IndexFrom record.
const IndexFromKind = "index from"

func init() { Register(IndexFromKind, func() Body { return new(IndexFrom) }) }

// IndexFrom is the result of index --from.
type IndexFrom struct {
	empirical.IndexEstimate
	File string `json:"file"`
	// Columns are those that hold the jumps.
	Columns []string `json:"columns"`
}

// Row implements Body. The interval is rounded outwards, to about a hundredth of its width.
func (x *IndexFrom) Row() []Cell {
	precision := (x.Upper - x.Lower) / 30
	return []Cell{
		{Name: "index", Text: Within(x.Index, precision)},
		{Name: "95% interval", Text: boundText(x.Lower, precision, math.Floor) + " to " + boundText(x.Upper, precision, math.Ceil)},
	}
}

// Detail implements Detailed.
func (x *IndexFrom) Detail() string {
	rows := [][]string{{"from", fmt.Sprintf("%s (atoms: %d, draws: %d), columns %s", x.File, x.Atoms, x.Draws, ColumnList(x.Columns))}}
	for _, c := range x.Row() {
		rows = append(rows, []string{c.Name, c.Text})
	}
	if x.Cut > (x.Upper-x.Lower)/20 {
		rows = append(rows, []string{"note", fmt.Sprintf("each end allows %s for jumps that were cut off: more atoms in a draw would narrow it", Digits(x.Cut, 2))})
	}
	return aligned(rows)
}
