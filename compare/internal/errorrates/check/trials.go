package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// False alarms are counted at a level where some could be seen, and faults at the default.
const (
	loose  = 0.01
	strict = compare.DefaultLevel
)

type drawer = func(context.Context, int, *rand.Rand) (claim, empirical.Sample, error)

// simulated draws from the claim itself.
func simulated(c claim, n int) drawer {
	return func(ctx context.Context, seed int, _ *rand.Rand) (claim, empirical.Sample, error) {
		sample, err := c.simulate(ctx, seed, n)
		return c, sample, err
	}
}

func totals() (trials []trial) {
	for _, t := range []struct {
		model string
		n     int
	}{{"additive:d=2,z=0.5", 2000}, {"additive:d=2,z=0.99,mass=0.1", 5000}} {
		c := claim{model: model("%s", t.model)}
		scaled := func(ctx context.Context, seed int, _ *rand.Rand) (claim, empirical.Sample, error) {
			sample, err := c.simulate(ctx, seed, t.n)
			if err != nil {
				return c, sample, err
			}
			right, err := compare.CheckSample(ctx, c.model, sample, compare.SampleOptions{Workers: 1})
			floats.Scale(math.Pow(1+right.Unseen.Scale, float64(1-seed%2*2)), sample.Points)
			return c, sample, err
		}
		name := fmt.Sprintf("totals: %d of `%s`", t.n, t.model)
		trials = append(trials, trial{name: name, draw: simulated(c, t.n), level: loose},
			trial{name: name + ", scaled up or down by `unseen.scale`", draw: scaled, level: strict, faulty: true})
	}
	return trials
}

// independence takes the masses 0.01, 0.1, …, 100 and five ways of storing in turn.
func independence() []trial {
	written := func(format byte, digits int) func(float64) float64 {
		return func(x float64) float64 {
			x, _ = strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
			return x
		}
	}
	stores := []func(float64) float64{math.Abs, func(x float64) float64 { return float64(float32(x)) }, written('g', 6), written('f', 6), written('f', 3)}
	rows := func(copies int, rho float64) drawer {
		return func(_ context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
			mass := math.Pow10(seed%5 - 2)
			values := chain(r, 20_000/copies, mass, rho)
			for k, x := range values {
				values[k] = stores[seed/5%len(stores)](x)
			}
			return claim{model: model("gamma:mass=%g", mass)}, empirical.Sample{Dim: 1, Points: slices.Repeat(values, copies)}, nil
		}
	}
	return []trial{
		{name: "independence: 20,000 gamma variates, masses 0.01 to 100, exact or rounded", draw: rows(1, 0), level: strict},
		{name: "independence: the same, but a sample of 10,000 twice", draw: rows(2, 0), level: strict, faulty: true},
		{name: "independence: the same, with a lag-one correlation of 0.1", draw: rows(1, 0.1), level: strict, faulty: true},
	}
}

func atoms() []trial {
	const n, jumps, mass = 2000, 40, 5
	c := claim{model("gamma:mass=%d", mass), compare.SampleOptions{Atoms: true, Truncation: sim.Truncation{Jumps: jumps}}}
	measure := c.model.Marginal()
	// series draws by Ferguson and Klass's method, with a given inverse of the tail.
	series := func(lost int, rate func(seed int) float64, size func(time float64) float64) drawer {
		return func(_ context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
			sample := empirical.Sample{Dim: 3}
			for draw := range n {
				for rank, time := 0, 0.0; rank < jumps+lost; rank++ {
					time += r.ExpFloat64() / rate(seed)
					if rank >= lost {
						sample.Points = append(sample.Points, float64(draw+1), r.Float64(), size(time))
					}
				}
			}
			return c, sample, nil
		}
	}
	interpolated := func(points int) func(float64) float64 {
		grid, tails := floats.LogSpan(make([]float64, points), 50, 1e-10), make([]float64, points)
		for k, x := range grid {
			tails[k] = measure.Tail(x)
		}
		return func(time float64) float64 {
			k := sort.SearchFloat64s(tails, time)
			return grid[k-1] + (grid[k]-grid[k-1])*(time-tails[k-1])/(tails[k]-tails[k-1])
		}
	}
	right, off := func(int) float64 { return 1 }, func(seed int) float64 { return []float64{0.97, 1.03}[seed%2] }
	latent := claim{model("scored:d=2,scores=gamma,shape=0.5,mass=3"), compare.SampleOptions{Atoms: true, Truncation: sim.Truncation{Threshold: 1e-3}}}
	vector := claim{model("additive:d=3,z=0.5,mass=2"), compare.SampleOptions{Atoms: true, Truncation: sim.Truncation{Jumps: 10}}}
	return []trial{
		{name: "atoms: 2,000 draws of the 40 largest of `gamma:mass=5`", draw: series(0, right, measure.InverseTail), level: loose},
		{name: "atoms: the same, with the mass 3% up or down", draw: series(0, off, measure.InverseTail), level: strict, faulty: true},
		{name: "atoms: the same, with the largest lost", draw: series(1, right, measure.InverseTail), level: strict, faulty: true},
		{
			name: "atoms: the same, interpolated between 50 sizes from 1e-10 to 50",
			draw: series(0, right, interpolated(50)), level: strict, faulty: true,
		},
		{name: "atoms: 500 draws of the 10 largest of `additive:d=3,z=0.5,mass=2`", draw: simulated(vector, 500), level: loose},
		{
			name: "atoms: 1,000 draws of `scored:d=2,scores=gamma,shape=0.5,mass=3`, cut at 0.001",
			draw: simulated(latent, 1000), level: loose,
		},
	}
}

func weights() []trial {
	shares := []float64{0.2, 0.3, 0.5}
	models := []crv.Model{model("gamma:mass=0.5"), model("gamma:mass=3"), model("gamma:mass=100")}
	dirichlet := func(n int, factors ...float64) drawer {
		return func(_ context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
			c := claim{models[seed%len(models)], compare.SampleOptions{Sets: shares, Normalize: true}}
			sample, mass := empirical.Sample{Dim: len(shares), Points: make([]float64, n*len(shares))}, c.model.Mass()*factors[seed%len(factors)]
			for row := range slices.Chunk(sample.Points, len(shares)) {
				for k, share := range shares {
					row[k] = math.Exp(logGamma(r, share*mass))
				}
				floats.Scale(1/floats.Sum(row), row)
			}
			return c, sample, nil
		}
	}
	return []trial{
		{name: "weights: 50,000 Dirichlet rows of three, concentrations 0.5, 3 and 100", draw: dirichlet(50_000, 1), level: loose},
		{
			name: "weights: the same, with the concentration 10% up or down",
			draw: dirichlet(50_000, 0.9, 1.1), level: strict, faulty: true,
		},
	}
}

// forms checks each form that simulate writes, for each kind of model.
func forms() []trial {
	kinds := []string{
		"gamma:mass=3", "gengamma:sigma=0.5,rate=0", "gengamma:sigma=-1,mass=60", "additive:d=3,z=0.5,mass=3",
		"blocks:sizes=1+2,marginal=beta,c=0.5,mass=3",
		"compound:d=3,phi=1,mass=3", "clayton:d=2,theta=2,mass=3", "thinned:d=3,keep=0.5,mass=3",
		"scored:d=3,scores=gamma,shape=0.5,directing=gengamma,sigma=0.2,mass=3",
		"scored:d=2,scores=lognormal,sdlog=0.5,mass=3", "scored:d=2,scores=beta,a=1,b=2,mass=3", "hierarchical:d=3,alpha=2,mass=3",
		"hierarchical:d=3,alpha=0.5,root=gengamma,sigma=0.25,mass=3",
		"gamma:mass=3,on=1+2;beta:c=2,mass=3,on=2+3", "additive:d=2,z=0.5,scale=1+3,mass=3",
		"compound:d=2,phi=1,scale=1+2,mass=3", "levy:density=exp(-s^2)/s,mass=3", "gamma:rate=1+x,mass=3",
		"beta:c=1+x,mass=3", "additive:d=3,z=x,mass=3",
	}
	layouts := []compare.SampleOptions{
		{}, {Sets: []float64{0.4, 0.5}}, {Path: 3}, {Atoms: true},
		{Sets: []float64{0.3, 0.3}, Normalize: true}, {Path: 2, Normalize: true}, {Atoms: true, Normalize: true},
	}
	cuts := []sim.Truncation{{}, {Mean: true}, {Drop: true}, {Tolerance: 0.03}, {Jumps: 60, Mean: true}, {Jumps: 60, Drop: true}, {Threshold: 0.003, Mean: true}}
	return []trial{{
		name: fmt.Sprintf("forms: 4,000 draws of %d models, in %d layouts, under %d cuts that take at most %d jumps",
			len(kinds), len(layouts), len(cuts), mostJumps),
		level: strict, seeds: len(kinds) * len(layouts) * len(cuts),
		draw: func(ctx context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
			c := claim{model("%s", kinds[seed/len(cuts)/len(layouts)]), layouts[seed/len(cuts)%len(layouts)]}
			c.Truncation = cuts[seed%len(cuts)]
			return simulated(c, 4000)(ctx, seed, r)
		},
	}}
}
