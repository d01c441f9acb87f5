package report

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/compare"
)

// ErrNoFigure is the error of Figure for a result that is a single number.
var ErrNoFigure = errors.New("there is no plot of a single value: sweep a key with --vary")

// Figure returns the plot of one job's records.
func Figure(job []results.Record) (chart.Figure, error) {
	if len(job) == 0 {
		return chart.Figure{}, errors.New("there are no results to plot")
	}
	if len(job[0].Vary) > 0 {
		return sweepFigure(job)
	}
	switch first := job[0].Body.(type) {
	case studies.Point:
		return first.Figure(job), nil
	case results.Validated:
		return runFigure(job), nil
	case *results.Prediction:
		return plots.Chances(first.Title(), first.Prediction, first.Likeliest(plots.MaxSpecies, first.Chances)), nil
	case *results.Forecast:
		const tail = 1e-4 // too low to show
		low, high := first.Quantile(tail), first.Quantile(1-tail)
		title := fmt.Sprintf("%s: %d further observations", first.Title(), first.AllObservations())
		return plots.CountLaw(title, low, first.CountLaw[low:max(low, high)+1]), nil
	}
	return chart.Figure{}, ErrNoFigure
}

func runFigure(job []results.Record) chart.Figure {
	var cases []plots.Case
	for _, r := range job {
		if body, ok := r.Body.(results.Validated); ok {
			v := body.Validation()
			cases = append(cases, plots.Case{Name: cmp.Or(r.Name, r.Vary.String(), v.Model), Checks: v.Checks})
		}
	}
	return plots.Run(cases)
}

// swept returns what a sweep's plot shows of a record.
func swept(body results.Body) (names []string, values []float64) {
	switch b := body.(type) {
	case *results.Index:
		return []string{"index", "W*₂² to the comonotone vector"}, []float64{b.Index, b.DistanceSq}
	case *results.Distance:
		names = []string{"extended distance W*", "lower bound on W", "upper bound on W",
			"W* over sets: at least", "W* over sets: at most"}
		return names, []float64{b.Extended, b.Lower, b.Bound, results.Optional(b.SupLower), results.Optional(b.SupUpper)}
	case *results.Calibration:
		return []string{b.Parameter}, []float64{b.Value}
	case *results.Prediction:
		mean := floats.Sum(b.New) / float64(len(b.New))
		return []string{"log-evidence", "chance of a new species (mean of groups)"}, []float64{b.LogEvidence, mean}
	case *results.Forecast:
		names = []string{"log-evidence", "new species (mean of groups)", "shared species"}
		values = []float64{b.LogEvidence, floats.Sum(b.NewSpecies) / float64(len(b.NewSpecies)), b.SharedSpecies}
		if b.Given == "" {
			values[0] = math.NaN()
		}
		if len(b.Groups) == 1 {
			values[2] = math.NaN()
		}
		return names, values
	case results.Validated:
		v := b.Validation()
		names = []string{"empirical W", "upper bound on W", "worst miss / its margin"}
		return names, []float64{v.Empirical, v.Bound, worstCheck(v.Checks)}
	}
	return nil, nil
}

// worstCheck returns how far the worst check lies on the wrong side of its target, in margins.
func worstCheck(checks []compare.Check) float64 {
	var worst float64
	for _, c := range checks {
		over := c.Estimate - c.Target
		if c.Side == compare.AtLeast || c.Side == compare.TwoSided && over < 0 {
			over = -over
		}
		if !(over <= 0) {
			worst = max(worst, over/c.Margin)
		}
	}
	return worst
}

func sweepFigure(job []results.Record) (chart.Figure, error) {
	var keys []string
	for _, s := range job[0].Vary {
		keys = append(keys, s.Key)
	}
	quantities, _ := swept(job[0].Body)
	var sweep []plots.SweepPoint
	for _, r := range job {
		_, values := swept(r.Body)
		if len(r.Vary) != len(keys) || len(values) != len(quantities) {
			return chart.Figure{}, errors.New("these results are not all of one sweep")
		}
		p := plots.SweepPoint{Values: values}
		for _, s := range r.Vary {
			p.Settings = append(p.Settings, s.Value)
		}
		sweep = append(sweep, p)
	}
	// The axes and the legend show what is varied; other flags belong in the title.
	command := regexp.MustCompile(`^validate | --vary ('[^']*'|\S+)`).ReplaceAllString(job[0].Command, "")
	return plots.Sweep(command, keys, quantities, sweep)
}
