package results

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/crvsim/crvsim/posterior"
)

// ForecastKind names the results of predict with --observations.
const ForecastKind = "forecast"

func init() { Register(ForecastKind, func() Body { return new(Forecast) }) }

// meanUnit is the last place of a mean number of species in a table.
const meanUnit = 1e-6

// A Forecast adds to a Prediction what further observations will show.
type Forecast struct {
	Prediction
	Observations []int `json:"observations"`
	posterior.Forecast
}

// checkShape implements shaped.
func (f *Forecast) checkShape() error {
	if len(f.NewSpecies) != len(f.Groups) || len(f.Observations) != len(f.Groups) || len(f.CountLaw) == 0 {
		return errors.New("the forecast does not match the groups")
	}
	return f.Prediction.checkShape()
}

func (f *Forecast) mean(x float64) string { return Within(x, max(f.CountError, meanUnit)) }

// meanError covers the rounding of every mean.
func (f *Forecast) meanError() string {
	var largest float64
	for _, x := range append([]float64{f.SharedSpecies}, f.NewSpecies...) {
		largest = max(largest, shownError(x, max(f.CountError, meanUnit)))
	}
	return ErrorText(largest)
}

// Row implements Body.
func (f *Forecast) Row() (cells []Cell) {
	if f.Given != "" {
		cells = f.evidenceCells()
	}
	cells = append(cells, f.groupCells("new species", f.NewSpecies, f.mean, valueWidth)...)
	if len(f.Groups) > 1 {
		cells = append(cells, Cell{"shared", f.mean(f.SharedSpecies), valueWidth})
	}
	return append(cells, Cell{"count error", f.meanError(), errorWidth})
}

// Detail implements Detailed.
func (f *Forecast) Detail() string {
	method := "computed"
	if f.Draws > 0 {
		method = fmt.Sprintf("from %d simulated tables", f.Draws)
	}
	table := [][]string{{"group", "observations", "new species"}}
	for i, group := range f.Groups {
		table = append(table, []string{group, strconv.Itoa(f.Observations[i]), f.mean(f.NewSpecies[i])})
	}
	text := aligned(f.head()) + fmt.Sprintf("\nMeans for further observations, %s, ± %s:\n\n", method, f.meanError()) + aligned(table) + "\n"
	if len(f.Groups) > 1 {
		text += "Seen in several groups by the end: " + f.mean(f.SharedSpecies) + " species.\n"
	}
	return text + fmt.Sprintf("New species in all: median %d, and from %d to %d between the 5%% and 95%% quantiles.\n",
		f.Quantile(0.5), f.Quantile(0.05), f.Quantile(0.95))
}

// AllObservations returns the number of further observations in all groups.
func (f *Forecast) AllObservations() (all int) {
	for _, count := range f.Observations {
		all += count
	}
	return all
}

// Quantile returns the least number of new species at which their law reaches the probability.
func (f *Forecast) Quantile(probability float64) int {
	var sum float64
	number := slices.IndexFunc(f.CountLaw, func(chance float64) bool {
		sum += chance
		return sum >= probability
	})
	if number < 0 {
		return len(f.CountLaw) - 1
	}
	return number
}
