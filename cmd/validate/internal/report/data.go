package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/crvsim/crvsim/compare"
)

// WriteFigureData writes a figure's points as CSV, a row each.
func WriteFigureData(w io.Writer, figure compare.PaperFigure) error {
	rows := [][]string{{"panel", "curve", "x_name", "x", "y_name", "y"}}
	for _, panel := range figure.Panels {
		for _, curve := range panel.Curves {
			for i, x := range curve.X {
				rows = append(rows, []string{panel.Title, curve.Name, panel.X, decimal(x), panel.Y, decimal(curve.Y[i])})
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
