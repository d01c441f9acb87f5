package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/empirical"
)

func init() { Register("wasserstein", func() Body { return new(Wasserstein) }) }

// Wasserstein is the result of the wasserstein command.
type Wasserstein struct {
	empirical.Result
	Order float64 `json:"order"`
	// Reservoir marks the extended distance, in which the origin gives and takes mass.
	Reservoir bool   `json:"reservoir"`
	Dim       int    `json:"dim"`
	File      string `json:"file"`
	Rows      int    `json:"rows"`
	OtherFile string `json:"other_file"`
	OtherRows int    `json:"other_rows"`
	// Coordinate i is Columns[i] of the first file and OtherColumns[i] of the second.
	Columns      []string `json:"columns,omitempty"`
	OtherColumns []string `json:"other_columns,omitempty"`
	Weights      string   `json:"weights,omitempty"`
	OtherWeights string   `json:"other_weights,omitempty"`
}

// ColumnList lists the columns of a file for a reader, with the middle of a long list left out.
func ColumnList(columns []string) string {
	if len(columns) > 8 {
		columns = slices.Concat(columns[:6], []string{"…"}, columns[len(columns)-1:])
	}
	return strings.Join(strings.Fields(strings.Join(columns, ", ")), " ")
}

func describeSample(file string, rows, dim int, columns []string, weights string) string {
	text := fmt.Sprintf("%s (%d × %d)", file, rows, dim)
	if columns != nil {
		text += ", columns " + ColumnList(columns)
	}
	if weights != "" {
		text += "; weights " + weights
	}
	return text
}

// Row implements Body.
func (w *Wasserstein) Row() []Cell {
	cost := Within(w.Cost, w.Gap*w.Cost)
	if w.Distance > 0 && (w.Cost == 0 || !finite(w.Cost)) {
		cost = "beyond the range of a float64"
	}
	name := "distance W"
	if w.Reservoir {
		name = "extended distance W*"
	}
	return []Cell{
		{Name: "order p", Text: Exact(w.Order)},
		{Name: name, Text: Within(w.Distance, w.Gap*w.Distance)},
		{Name: "cost (its p-th power)", Text: cost},
		{Name: "relative duality gap", Text: ErrorText(w.Gap)},
	}
}

// Detail implements Detailed.
func (w *Wasserstein) Detail() string {
	rows := [][]string{
		{"from", describeSample(w.File, w.Rows, w.Dim, w.Columns, w.Weights)},
		{"to", describeSample(w.OtherFile, w.OtherRows, w.Dim, w.OtherColumns, w.OtherWeights)},
	}
	for _, c := range w.Row() {
		rows = append(rows, []string{c.Name, c.Text})
	}
	return aligned(append(rows, []string{"method", w.Method}))
}
