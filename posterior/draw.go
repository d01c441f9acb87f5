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
	schedule  stream.Schedule
}

func (p *Posterior) newDraws(ctx context.Context, opt sim.Options, unseen counts.UnseenOptions) (*draws, error) {
	cut := opt.Truncation
	switch {
	case len(opt.Sets) > 0 || opt.Path != 0:
		return nil, errors.New("a posterior's sets are its species: ask for no other sets, and no path")
	case cut.Jumps != 0 || cut.Threshold != 0:
		return nil, errors.New("a posterior's unseen atoms are cut by a tolerance, not by jumps or a threshold")
	case cut.Drop && !unseen.DropRest:
		return nil, errors.New("a posterior drops its remainder only from atoms, and then has no row for it")
	}
	if err := series.Truncation(cut).Check(); err != nil {
		return nil, err
	}
	unseen.Tolerance = cmp.Or(cut.Tolerance, sim.DefaultTolerance)
	d := &draws{latent: p.newLatent(noGroup), unseen: unseen, normalize: opt.Normalize || p.data.Exposure == nil}
	d.schedule = stream.Schedule{Seed: stream.ChooseSeed(opt.Seed, opt.FixedSeed), Workers: opt.Workers, Progress: opt.Progress}
	if len(d.free) > 0 {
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

// measureWork counts the jumps of a few draws, from a stream of their own.
func (d *draws) measureWork() error {
	const trials, enough = 16, 1e5
	const perValue, perJump, perNumber = 60, 100, 8 // nanoseconds; the last is that of the schedule's unit
	drawer, random, made := d.newDrawer(), rand.New(stream.New(0, 0)), 0.0
	for ; made < trials && drawer.unseen.Jumps < enough; made++ {
		if err := drawer.draw(random); err != nil {
			return err
		}
	}
	dim := float64(len(d.observations))
	d.schedule.Jumps = d.seen + float64(drawer.unseen.Jumps)/made
	work := perValue*dim*float64(len(d.data.Counts)+1) + (perJump+perValue*dim)*float64(drawer.unseen.Jumps)/made + d.counts.Work()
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

// A drawer makes draws in logarithms, and in each group's own unit: log(uᵢ·sᵢ).
type drawer struct {
	*draws
	point     *point
	drawRates func(random *rand.Rand)
	// species holds a row for each species.
	species []float64
	unseen  *counts.Unseen
	// logUnits turns the logarithms into those of the jumps or, normalized, of the weights.
	logUnits []float64
}

func (d *draws) newDrawer() *drawer {
	dim := len(d.observations)
	w := &drawer{draws: d, point: d.newPoint(), species: make([]float64, len(d.data.Counts)*dim), logUnits: make([]float64, dim)}
	w.unseen, w.drawRates = w.point.rates.NewUnseen(d.unseen), func(*rand.Rand) {}
	if d.rates != nil {
		w.drawRates = d.rates.NewDrawer(w.point)
	} else {
		w.point.Log(nil)
	}
	return w
}

func (w *drawer) draw(random *rand.Rand) error {
	w.drawRates(random)
	for k := range w.species {
		w.species[k] = math.Inf(-1)
	}
	w.point.rates.DrawSpecies(random, w.species)
	if err := w.unseen.Draw(w.mass.draw(w.seen, w.point.rates.Exponent, random), random); err != nil {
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
