package posterior

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/sim"
)

// ForecastOptions serve a forecast that is simulated. The zero value is a sound default.
type ForecastOptions struct {
	// Draws is the number of tables, or 0 for what a few seconds allow.
	Draws int
	// Seed names the random streams. Every value, 0 too, repeats its result.
	Seed     uint64
	Progress func(done, total int64)
}

// A Forecast says what further observations will show.
type Forecast struct {
	// NewSpecies holds, for each group, the mean number of species that it will show and that the
	// data show in no group. SharedSpecies is the mean number seen in several groups by the end, data included.
	NewSpecies    []float64 `json:"new_species"`
	SharedSpecies float64   `json:"shared_species"`
	// CountLaw holds the chance of 0, 1, 2, … new species in all. It ends where the rest is within its error.
	CountLaw []float64 `json:"count_law"`
	// CountError bounds the absolute error of each mean and each chance, and CountLawError that of the chances alone.
	CountError    float64 `json:"count_error"`
	CountLawError float64 `json:"count_law_error"`
	// Draws is the number of tables that were simulated, or 0 if the forecast is exact.
	Draws int `json:"count_draws"`
}

// The number of tables in a simulated forecast.
const leastForecastDraws, usualForecastDraws = 100, 100_000

// Forecast says what so many further observations in each group will show. One number stands for
// each group. They come from the normalized measures, also if the data are Poisson counts.
//
// In one dimension it is exact up to MaxExactFurther observations, unless the data have so many
// different counts that this would take long. Otherwise it is simulated, and an error is at least five standard errors.
func (p *Posterior) Forecast(ctx context.Context, observations []int, opt ForecastOptions) (Forecast, error) {
	further, err := p.checkFurther(observations)
	if err != nil {
		return Forecast{}, err
	}
	if opt.Draws != 0 && opt.Draws < leastForecastDraws {
		return Forecast{}, fmt.Errorf("draws = %d is out of range: a forecast needs at least %d", opt.Draws, leastForecastDraws)
	}
	if len(further) == 1 && further[0] <= MaxExactFurther {
		// Draws need no range of rates that holds all the mass, so they can serve where this fails.
		if forecast, err := p.exactForecast(ctx, further[0]); err == nil || ctx.Err() != nil {
			return forecast, ctx.Err()
		}
	}
	return p.simulatedForecast(ctx, further, opt)
}

func (p *Posterior) simulatedForecast(ctx context.Context, further []int, opt ForecastOptions) (Forecast, error) {
	const usualWork = 3e9 / nanosecondsPerWork
	s, err := p.NewTableSampler(ctx, further, sim.Options{Seed: opt.Seed, FixedSeed: true, Workers: p.workers, Progress: opt.Progress})
	if err != nil {
		return Forecast{}, err
	}
	draws := cmp.Or(opt.Draws, int(min(max(usualWork/s.WorkPerDraw(), leastForecastDraws), usualForecastDraws)))
	var lock sync.Mutex
	dim := len(further)
	histograms := make([]histogram, dim+2)
	err = s.each(ctx, draws, func(_ int, u *urn) {
		numbers := u.countSpecies()
		lock.Lock()
		defer lock.Unlock()
		for k, number := range numbers {
			histograms[k].add(number)
		}
	})
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Draws: draws}
	for _, times := range histograms[dim+1] {
		chance := times / float64(draws)
		f.CountLaw = append(f.CountLaw, chance)
		f.CountLawError = max(f.CountLawError, sampledError(chance*(1-chance), 1, float64(draws), s.LatentError()))
	}
	f.CountError = f.CountLawError
	means := make([]float64, dim+1)
	for k := range means {
		mean, variance, width := histograms[k].moments(float64(draws))
		means[k], f.CountError = mean, max(f.CountError, sampledError(variance, width, float64(draws), s.LatentError()))
	}
	f.NewSpecies, f.SharedSpecies = means[:dim:dim], means[dim]
	return f, nil
}

// countSpecies returns the last draw's new species in each group, its shared species, and its new species in all.
func (u *urn) countSpecies() []int {
	dim, given := len(u.further), u.latent.data.Counts
	numbers := make([]int, dim+2)
	for species := range len(u.table) / dim {
		isNew, groups := species >= len(given), 0
		for i, count := range u.table[species*dim:][:dim] {
			if count > 0 || !isNew && given[species][i] > 0 {
				groups++
			}
			if count > 0 && isNew {
				numbers[i]++
			}
		}
		if groups > 1 {
			numbers[dim]++
		}
	}
	numbers[dim+1] = len(u.table)/dim - len(given)
	return numbers
}

// sampledError is five standard errors of a mean, and Bernstein's term for values as far apart as
// the width that are too rare to show in the variance. It adds what the latent rates' error can move.
func sampledError(variance, width, draws, latentError float64) float64 {
	const standardErrors = 5
	return standardErrors*math.Sqrt(variance/draws) + width*(standardErrors*standardErrors/(3*draws)+latentError)
}

// A histogram holds how many times each whole number came up.
type histogram []float64

func (h *histogram) add(number int) {
	if missing := number + 1 - len(*h); missing > 0 {
		*h = append(*h, make([]float64, missing)...)
	}
	(*h)[number]++
}

// moments also returns the width of the numbers' range, which is at least 1.
func (h histogram) moments(draws float64) (mean, variance, width float64) {
	for number, times := range h {
		mean += float64(number) * times
	}
	mean /= draws
	for number, times := range h {
		variance += (float64(number) - mean) * (float64(number) - mean) * times / (draws - 1)
	}
	return mean, variance, float64(len(h) - slices.IndexFunc(h, func(times float64) bool { return times > 0 }))
}
