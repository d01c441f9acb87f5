package plots

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
)

// A SweepPoint is one case of a sweep.
type SweepPoint struct {
	// Settings holds the value of each varied key, as typed.
	Settings []string
	// Values holds the value of each quantity, or NaN where there is none.
	Values []float64
}

// maxCurves is the most curves in a panel that a reader can tell apart.
const maxCurves = 14

// Sweep draws a panel for each quantity that has a value. The key with the most
// values runs along the horizontal axis, and each setting of the others has a
// curve. If there are too many settings, an even selection is drawn.
func Sweep(title string, keys, quantities []string, points []SweepPoint) (chart.Figure, error) {
	if len(keys) == 0 || len(points) == 0 {
		return chart.Figure{}, errors.New("there is no sweep to plot: vary a key with --vary")
	}
	along := longestKey(len(keys), points)
	axis, place := sweepAxis(keys[along], settingsOf(points, along))
	points = slices.Clone(points)
	position := func(p SweepPoint) float64 { return place[p.Settings[along]] }
	slices.SortStableFunc(points, func(a, b SweepPoint) int { return cmp.Compare(position(a), position(b)) })
	curves := rows.GroupBy(points, func(p SweepPoint) string {
		var others []string
		for k, key := range keys {
			if k != along {
				others = append(others, key+" = "+short(p.Settings[k]))
			}
		}
		return strings.Join(others, ", ")
	})
	if len(curves) > maxCurves {
		title += " (" + strconv.Itoa(maxCurves) + " of " + strconv.Itoa(len(curves)) + " curves)"
		curves = rows.Evenly(curves, maxCurves)
	}
	figure := chart.Figure{Title: title}
	for q, quantity := range quantities {
		value := func(p SweepPoint) float64 { return p.Values[q] }
		all := slices.DeleteFunc(rows.Map(points, value), math.IsNaN)
		if len(all) == 0 {
			continue
		}
		panel := chart.Panel{X: axis, Y: valueAxis(quantity, all)}
		for _, curve := range curves {
			x, y := rows.Map(curve.Members, position), rows.Map(curve.Members, value)
			panel.Series = append(panel.Series, chart.Series{Kind: curveKind(axis, len(x)), Name: curve.Name, X: x, Y: y})
		}
		figure.Panels = append(figure.Panels, panel)
	}
	if len(figure.Panels) == 0 {
		return chart.Figure{}, errors.New("the sweep has no value to plot")
	}
	return figure, nil
}

// valueAxis is logarithmic if the larger two thirds of the values span decades:
// a few that are zero but for rounding do not count. A linear axis starts at 0,
// or a constant would fill it with its last digits; but not for logarithms, which are negative.
func valueAxis(label string, values []float64) chart.Axis {
	slices.Sort(values)
	if values[0] > 0 && chart.SuitLogAxis(values[len(values)/3:]) {
		return chart.Axis{Label: label, Log: true}
	}
	if low, high := values[0], values[len(values)-1]; high < 0 {
		const leastSpan = 1e-3
		return chart.Axis{Label: label, Include: []float64{min(low, high-leastSpan)}}
	}
	return chart.Axis{Label: label, Include: []float64{0}}
}

func curveKind(axis chart.Axis, points int) chart.Kind {
	switch {
	case axis.Categories != nil:
		return chart.Points
	case points > 25:
		return chart.Line
	}
	return chart.LinePoints
}

// settingsOf returns the distinct values of key k, in order of appearance.
func settingsOf(points []SweepPoint, k int) []string {
	groups := rows.GroupBy(points, func(p SweepPoint) string { return p.Settings[k] })
	return rows.Map(groups, func(g rows.Group[SweepPoint]) string { return g.Name })
}

func longestKey(keys int, points []SweepPoint) int {
	best := 0
	for k := 1; k < keys; k++ {
		if len(settingsOf(points, k)) > len(settingsOf(points, best)) {
			best = k
		}
	}
	return best
}

// sweepAxis places a key's settings: by value if all are numbers, else as categories.
func sweepAxis(key string, settings []string) (chart.Axis, map[string]float64) {
	place, numbers := map[string]float64{}, []float64{}
	for _, s := range settings {
		number, err := strconv.ParseFloat(s, 64)
		if err != nil {
			for i, s := range settings {
				place[s] = float64(i)
			}
			return chart.Axis{Label: key, Categories: settings}, place
		}
		place[s], numbers = number, append(numbers, number)
	}
	// A logarithmic axis suits a grid whose middle is near its low end.
	slices.Sort(numbers)
	low, middle, high := numbers[0], numbers[(len(numbers)-1)/2], numbers[len(numbers)-1]
	return chart.Axis{Label: key, Log: chart.SuitLogAxis(numbers) && middle-low < (high-low)/4}, place
}

// short rounds a setting that is a long number, for a legend.
func short(setting string) string {
	if number, err := strconv.ParseFloat(setting, 64); err == nil && len(setting) > 8 {
		return strconv.FormatFloat(number, 'g', 6, 64)
	}
	return setting
}
