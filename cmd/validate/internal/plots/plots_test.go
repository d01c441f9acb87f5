package plots

import (
	"io"
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

func draws(t *testing.T, figure chart.Figure) chart.Figure {
	t.Helper()
	require.NoError(t, figure.Write(io.Discard, chart.SVG))
	return figure
}

func TestSweepRunsAlongItsLongestKey(t *testing.T) {
	var points []SweepPoint
	for _, d := range []string{"2", "3"} {
		for _, phi := range []float64{10, 0.1, 1} {
			points = append(points, SweepPoint{[]string{d, strconv.FormatFloat(phi, 'g', -1, 64)}, []float64{phi + 1, math.NaN()}})
		}
	}
	figure, err := Sweep("index", []string{"d", "phi"}, []string{"index", "bound"}, points)
	require.NoError(t, err)
	require.Len(t, draws(t, figure).Panels, 1, "a quantity with no value has no panel")
	panel := figure.Panels[0]
	assert.Equal(t, chart.Axis{Label: "phi", Log: true}, panel.X)
	assert.Equal(t, chart.Series{Kind: chart.LinePoints, Name: "d = 3", X: []float64{0.1, 1, 10}, Y: []float64{1.1, 2, 11}}, panel.Series[1])
}

func TestSweepOfWordsAndOfManyCurves(t *testing.T) {
	var points []SweepPoint
	for i := range 30 * 20 {
		points = append(points, SweepPoint{[]string{"1+" + strconv.Itoa(i%30), strconv.Itoa(i / 30)}, []float64{1}})
	}
	figure, err := Sweep("index", []string{"sizes", "mass"}, []string{"index"}, points)
	require.NoError(t, err)
	assert.Len(t, draws(t, figure).Panels[0].X.Categories, 30)
	assert.Equal(t, "index (14 of 20 curves)", figure.Title)

	_, err = Sweep("index", nil, nil, nil)
	assert.ErrorContains(t, err, "--vary")
}

func TestAValueOfNextToNothingMakesNoLogAxis(t *testing.T) {
	assert.False(t, valueAxis("", []float64{1, 0.8, 0.5, 1e-11}).Log)
	assert.True(t, valueAxis("", []float64{1, 0.1, 0.01, 0.001}).Log)
}

func TestRunShowsEveryFailure(t *testing.T) {
	cases := make([]Case, 1000)
	for i := range cases {
		cases[i] = Case{strconv.Itoa(i), []compare.Check{{Name: "cost", Estimate: 2.02, Target: 2, Margin: 0.1, Verdict: compare.Pass}}}
	}
	cases[777].Checks[0] = compare.Check{Name: "cost", Estimate: 5, Target: 4, Margin: 0.2, Verdict: compare.Fail}
	panel := draws(t, Run(cases)).Panels[0]
	assert.Equal(t, "777", panel.Y.Categories[0])
	failed := panel.Series[1]
	assert.InDeltaSlice(t, []float64{20, 25, 30}, []float64{failed.Low[0], failed.X[0], failed.High[0]}, 1e-9)
	draws(t, Run([]Case{{Name: "no checks"}}))
}

func TestAtomsShareAScale(t *testing.T) {
	figure := draws(t, Atoms("atoms", 2, 0, 1, []float64{0.2, 0.7}, []float64{3, 0, 1, 1}))
	assert.Equal(t, []float64{0.7}, figure.Panels[1].Series[0].X)
	assert.Equal(t, []float64{0, 3}, figure.Panels[1].Y.Include)
	assert.Len(t, draws(t, Atoms("none", 50, 0, 1, nil, nil)).Panels, maxCoordinates)
}

func TestQuantilesPoolManyCoordinates(t *testing.T) {
	q := compare.Quantiles{}
	for range 50 {
		q.Sample, q.Marginals = append(q.Sample, []float64{0, 2.5}), append(q.Marginals, []float64{1, 2})
	}
	series := draws(t, Quantiles("check", q)).Panels[0].Series
	require.Len(t, series, 2)
	assert.Len(t, series[1].X, 100)
}
