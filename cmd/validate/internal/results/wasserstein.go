package results

import (
	"fmt"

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
		{"from", fmt.Sprintf("%s (%d × %d)", w.File, w.Rows, w.Dim)},
		{"to", fmt.Sprintf("%s (%d × %d)", w.OtherFile, w.OtherRows, w.Dim)},
	}
	for _, c := range w.Row() {
		rows = append(rows, []string{c.Name, c.Text})
	}
	return aligned(append(rows, []string{"method", w.Method}))
}
