package studies

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

func drawn(t *testing.T, p Point) chart.Figure {
	t.Helper()
	figure := p.Figure([]results.Record{{Body: p}})
	require.NoError(t, figure.Write(io.Discard, chart.SVG))
	return figure
}

func TestStudiesWithNothingSimulatedStillDraw(t *testing.T) {
	cut := compare.TruncationPoint{Method: compare.LargestJumps, Remainder: compare.Dropped, Jumps: new(10.0), Exact: new(0.1)}
	assert.Len(t, drawn(t, NewTruncation("m", cut, 0.01)).Panels[0].Series, 1)
	drawn(t, &Convergence{"m", compare.ConvergencePoint{Series: compare.PooledJumps, Note: "skipped"}})
	drawn(t, &Tightness{"m", compare.TightnessPoint{Mass: 1, Lower: 1, Bound: 2}})
}

func TestTableAndPlotShowTheSameColumns(t *testing.T) {
	p := NewTruncation("m", compare.TruncationPoint{
		Method: compare.LargestJumps, Remainder: compare.MeanAdded, Jumps: new(10.0), Observations: 5,
		Exact: new(0.25), Simulated: new(0.24), Low: new(0.2), High: new(0.3), Notice: new(0.5),
	}, 0.01)
	assert.Subset(t, p.Row(), []results.Cell{{Name: "share", Text: "0.2500"}, {Name: "TV bound", Text: "0.500"}})
	x := []float64{10}
	assert.Equal(t, []chart.Series{
		{Kind: chart.Dashed, Name: "mean added: TV bound for 5", Color: chart.Sky, X: x, Y: []float64{0.5}},
		{Kind: chart.Line, Name: "share: formula", Color: chart.Green, X: x, Y: []float64{0.25}},
		{
			Kind: chart.YErrors, Name: "share: simulated, with margin", Color: chart.Green,
			X: x, Y: []float64{0.24}, Low: []float64{0.2}, High: []float64{0.3},
		},
	}, drawn(t, p).Panels[0].Series)
}
