package posterior

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
	"github.com/crvsim/crvsim/sim"
)

// draws is what the samplers share.
type draws struct {
	*latent
	rates     *cubature.Sampler // nil if all are known
	unseen    counts.UnseenOptions
	normalize bool
	// linear says that draws are made without logarithms.
	linear   bool
	schedule stream.Schedule
}

func (p *Posterior) newDraws(ctx context.Context, opt sim.Options, unseen counts.UnseenOptions) (*draws, error) {
	cut := opt.Truncation
	switch {
	case len(opt.Sets) > 0 || opt.Path != 0:
		return nil, errors.New("a posterior's sets are its species: ask for no other sets, and no path")
	case cut.Jumps != 0 || cut.Threshold != 0 || cut.Sticks != 0:
		return nil, errors.New("a posterior's unseen atoms are cut by a tolerance, not by jumps, sticks or a threshold")
	case cut.Drop && !unseen.DropRest:
		return nil, errors.New("a posterior drops its remainder only from atoms, and then has no row for it")
	}
	if err := series.Truncation(cut).Check(); err != nil {
		return nil, err
	}
	unseen.Tolerance = cmp.Or(cut.Tolerance, sim.DefaultTolerance)
	d := &draws{latent: p.newLatent(noGroup), unseen: unseen, normalize: opt.Normalize || p.data.Exposure == nil}
	d.schedule = stream.Schedule{Seed: stream.ChooseSeed(opt.Seed, opt.FixedSeed), Workers: opt.Workers, Progress: opt.Progress}
	d.linear = !unseen.ListAtoms && p.counts.HasBatches() && d.totalsAreModerate()
	anyRatesServe := p.counts.IsDirichlet() && p.mass.shape == 0 && !unseen.ListAtoms
	if len(d.free) > 0 && !anyRatesServe {
		peak, err := d.findPeak(ctx)
		if err != nil {
			return nil, err
		}
		if d.rates, err = peak.NewSampler(ctx); err != nil {
			return nil, d.explain(ctx, err)
		}
	}
	return d, d.measureWork()
}

// totalsAreModerate reports whether a value of uᵢ·sᵢ that underflows would be as good as 0 in
// a draw too. Under a latent rate, a group's values add up to a gamma variable of shape Nᵢ.
func (d *draws) totalsAreModerate() bool {
	const leastExposure = 1e-6
	if d.normalize {
		return len(d.free) == len(d.observations)
	}
	return slices.Min(d.data.Exposure) >= leastExposure
}

// measureWork counts the jumps of a few draws, from a stream of their own.
func (d *draws) measureWork() error {
	const trials, enough = 16, 1e5
	const perValue, perLinearValue, perJump, perNumber = 60, 8, 100, 8 // nanoseconds; the last is that of the schedule's unit
	drawer, made := d.newDrawer(), 0.0
	drawer.random.Seed(stream.New(0, 0))
	row := make([]float64, len(d.observations)*(len(d.data.Counts)+1))
	for ; made < trials && drawer.unseen.Jumps < enough; made++ {
		if err := drawer.drawRow(row); err != nil {
			return err
		}
	}
	dim := float64(len(d.observations))
	d.schedule.Jumps = d.seen + float64(drawer.unseen.Jumps)/made
	work := perValue*float64(len(row)) + d.counts.Work()
	if d.linear {
		work = perLinearValue*float64(len(row)) + perValue*dim
	}
	work += (perJump + perValue*dim) * float64(drawer.unseen.Jumps) / made
	if d.rates != nil {
		work += d.rates.Work()
	}
	d.schedule.Work = work / perNumber
	return nil
}

// Seed returns the seed that repeats the draws.
func (d *draws) Seed() uint64 { return d.schedule.Seed }

// JumpsPerDraw returns about how many jumps a draw takes, the species included.
func (d *draws) JumpsPerDraw() float64 { return d.schedule.Jumps }

// WorkPerDraw returns about how much work a draw takes, in the unit of sim.MaxWork.
func (d *draws) WorkPerDraw() float64 { return d.schedule.Work }

// LatentError estimates the total variation distance between the law of the latent rates and that
// of their draws. It is 0 if they are known.
func (d *draws) LatentError() float64 {
	if d.rates == nil {
		return 0
	}
	return d.rates.Error
}

// A drawer makes draws in each group's own unit, uᵢ·sᵢ, and unless they are linear in logarithms.
type drawer struct {
	*draws
	random    variate.Generator
	point     *point
	drawRates func(random *rand.Rand)
	unseen    *counts.Unseen
	// batches makes the linear draws, and factors turns them into jumps or weights.
	batches *counts.Batches
	factors []float64
	// species holds a row of logarithms for each species.
	species []float64
	// logUnits turns the logarithms into those of the jumps or, normalized, of the weights.
	logUnits []float64
}

func (d *draws) newDrawer() *drawer {
	dim := len(d.observations)
	w := &drawer{draws: d, point: d.newPoint(), drawRates: func(*rand.Rand) {}}
	w.unseen = w.point.rates.NewUnseen(d.unseen)
	if d.linear {
		w.batches, w.factors = w.unseen.NewBatches(len(d.data.Counts)), make([]float64, dim)
	} else {
		w.species, w.logUnits = make([]float64, len(d.data.Counts)*dim), make([]float64, dim)
	}
	if d.rates != nil {
		w.drawRates = d.rates.NewDrawer(w.point)
	} else {
		w.point.Log(d.start)
	}
	return w
}

// drawLatent draws the rates, and returns a draw of the mass.
func (w *drawer) drawLatent() float64 {
	w.drawRates(w.random.Rand)
	return w.point.drawMass(w.random.Rand)
}

// drawRow makes a row of a Sampler.
func (w *drawer) drawRow(row []float64) error {
	if w.linear {
		return w.drawLinear(row)
	}
	if err := w.drawLogs(); err != nil {
		return err
	}
	unseen := row[len(w.appendValues(row[:0], w.species)):]
	for i, logUnit := range w.logUnits {
		unseen[i] = math.Exp(w.unseen.LogTotals[i]-logUnit) + math.Exp(w.unseen.LogRest[i]-logUnit)
	}
	return nil
}

func (w *drawer) drawLinear(row []float64) error {
	if err := w.batches.Draw(w.drawLatent(), &w.random); err != nil {
		return err
	}
	for i, total := range w.batches.Totals {
		if w.normalize {
			w.factors[i] = 1 / total
		} else {
			w.factors[i] = 1 / w.data.Exposure[i]
		}
		if !(total*w.factors[i] < math.Inf(1)) {
			return w.explain(context.Background(), cubature.ErrRange)
		}
	}
	w.batches.Write(row, w.factors)
	return nil
}

func (w *drawer) drawLogs() error {
	mass := w.drawLatent()
	for k := range w.species {
		w.species[k] = math.Inf(-1)
	}
	w.point.rates.DrawSpecies(&w.random, w.species)
	if err := w.unseen.Draw(mass, w.random.Rand); err != nil {
		return err
	}
	return w.setUnits()
}

// setUnits finds each group's unit. Normalized, that is its total.
func (w *drawer) setUnits() error {
	dim := len(w.logUnits)
	for i := range dim {
		if w.draws.unseen.DropRest {
			w.unseen.LogRest[i] = math.Inf(-1)
		}
		largest := max(w.unseen.LogTotals[i], w.unseen.LogRest[i])
		for k := i; k < len(w.species); k += dim {
			largest = max(largest, w.species[k])
		}
		switch {
		case math.IsNaN(largest) || math.IsInf(largest, 1):
			return w.explain(context.Background(), cubature.ErrRange)
		case !w.normalize:
			w.logUnits[i] = w.point.logRates[i]
			continue
		case math.IsInf(largest, -1):
			return fmt.Errorf("a draw of %s has no mass in group %s, so it cannot be normalized", w.model, name(w.data.Groups, i))
		}
		total := math.Exp(w.unseen.LogTotals[i]-largest) + math.Exp(w.unseen.LogRest[i]-largest)
		for k := i; k < len(w.species); k += dim {
			total += math.Exp(w.species[k] - largest)
		}
		w.logUnits[i] = largest + math.Log(total)
	}
	return nil
}

// appendValues appends rows of logarithms as jumps or weights.
func (w *drawer) appendValues(values, logs []float64) []float64 {
	for row := range slices.Chunk(logs, len(w.logUnits)) {
		for i, logValue := range row {
			values = append(values, math.Exp(logValue-w.logUnits[i]))
		}
	}
	return values
}
