//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["Simulation"] = simulations }

func simulation(text string, jumps, n int, path string) benchmark {
	opt, flags := sim.Options{Seed: 1, Truncation: sim.Truncation{Jumps: jumps}}, ""
	if jumps > 0 {
		flags = fmt.Sprintf(" --jumps %d", jumps)
	}
	line := fmt.Sprintf("simulate %s%s -n %d --out %s", text, flags, n, path)
	return benchmark{name: "`" + line + "`", commands: []string{line},
		prepare: call(func(ctx context.Context) error { return writeDraws(ctx, text, opt, n, path) })}
}

func (b benchmark) against(baseline string, target float64, peer string, arguments ...any) benchmark {
	b.peer, b.baseline, b.target = fmt.Sprintf(peer, arguments...), baseline, target
	return b
}

func simulations() []benchmark { return slices.Concat(largestJumps(), totals(), kernels(), newKinds()) }

func largestJumps() (all []benchmark) {
	for _, c := range []struct {
		n      int
		path   string
		target float64
	}{{1e6, "x.npy", 50}, {1e7, "x.npy", 50}, {1e3, "x.npy", 0}, {1e6, "x.csv", 0}} {
		all = append(all, simulation("gamma:mass=10", 100, c.n, c.path).against("NumPy's grid", c.target, "series 10 100 %d 1 rays %s", c.n, c.path))
	}
	all = append(all, simulation("independent:d=3,mass=10", 100, 1e6, "x.npy").against("NumPy's grid", 0, "series 30 100 1000000 3 rays x.npy"))
	for _, text := range []string{"gengamma:sigma=0.5,mass=10", "gengamma:sigma=-0.5,mass=60", "gengamma:sigma=0.7,rate=0", "beta:c=2,mass=10", "stable-beta:c=1,sigma=0.5"} {
		b := simulation(text, 100, 1e6, "x.npy")
		b.earlier, b.baseline, b.target = all[0].name, "our gamma", 0.5
		all = append(all, b)
	}
	return all
}

// totals sets the default against one exact variate a ray. Where NumPy has no exact
// sampler, its inverse Gaussian one stands in.
func totals() (all []benchmark) {
	for _, c := range []struct {
		text, law string
		mass, z   float64
		n         int
	}{
		{"gamma:rate=1", "gamma", 0.01, 0, 1e7}, {"gamma:rate=1", "gamma", 1, 0, 1e7}, {"gamma:rate=1", "gamma", 2.3, 0, 1e7},
		{"gamma:rate=1", "gamma", 7300, 0, 1e7}, {"gamma:rate=1", "gamma", 1e6, 0, 1e7}, {"gamma:rate=1", "gamma", 2.3, 0, 1e6},
		{"gengamma:sigma=0.5", "wald", 0.01, 0, 1e7}, {"gengamma:sigma=0.5", "wald", 31, 0, 1e7}, {"gengamma:sigma=0.1", "wald", 0.01, 0, 1e7},
		{"gengamma:sigma=0.95", "wald", 0.01, 0, 1e7}, {"gengamma:sigma=0.95", "wald", 1e6, 0, 1e7}, {"beta:c=0.5", "wald", 1, 0, 1e7},
		{"additive:d=2,z=0.4", "gamma", 0.01, 0.4, 5e6}, {"additive:d=10,z=0.4", "gamma", 5, 0.4, 1e6}, {"additive:d=1000,z=0.4", "gamma", 100, 0.4, 1e4},
	} {
		text := fmt.Sprintf("%s,mass=%g", c.text, c.mass)
		all = append(all, simulation(text, 0, c.n, "x.npy").against("NumPy's `"+c.law+"`", 2,
			"simulate_peers.py exact %s %g %d %d %g", c.law, c.mass, c.n, must(crv.Parse(text)).Dim(), c.z))
	}
	return append(all, simulation("hierarchical:d=3,alpha=2,mass=5", 0, 3e6, "x.npy").against("NumPy's `gamma`, twice", 2, "simulate_peers.py hierarchical 2 5 3000000 3"))
}

// kernels has NumPy draw as many jumps as we do.
func kernels() (all []benchmark) {
	for _, c := range []struct {
		kind, key string
		value     float64
		d, n      int
	}{
		{"compound", "phi", 1, 2, 3e5}, {"compound", "phi", 0.05, 10, 5e4}, {"compound", "phi", 1, 100, 3e4},
		{"scored", "scores=gamma,shape", 0.5, 3, 2e5}, {"thinned", "keep", 0.5, 3, 3e5}, {"thinned", "keep", 0.5, 100, 3e4}, {"hierarchical", "alpha", 2, 3, 2e5},
	} {
		text := fmt.Sprintf("%s:d=%d,%s=%g,mass=10", c.kind, c.d, c.key, c.value)
		all = append(all, simulation(text, 100, c.n, "x.npy").against("NumPy's grid", 8, "simulate_peers.py kernel %s %g 10 100 %d %d", c.kind, c.value, c.n, c.d))
	}
	for _, c := range []struct{ d, mass, n int }{{2, 1, 3e5}, {10, 30, 5e3}, {100, 1, 5e3}} {
		text := fmt.Sprintf("clayton:d=%d,theta=2,mass=%d", c.d, c.mass)
		sampler, err := sim.New(must(crv.Parse(text)), sim.Options{Seed: 1})
		if err != nil {
			panic(err)
		}
		all = append(all, simulation(text, 0, c.n, "x.npy").against("NumPy's grid", 0, "series %d %.0f %d %d clayton x.npy", c.mass, sampler.JumpsPerDraw(), c.n, c.d))
	}
	return all
}

// newKinds gives every other kind of model as many jumps as a compound vector, in at
// most three times its time.
func newKinds() []benchmark {
	all := []benchmark{simulation("compound:d=3,phi=1,mass=10", 100, 1e6, "x.npy").against("NumPy's grid", 8, "simulate_peers.py kernel compound 1 10 100 1000000 3")}
	for _, text := range []string{
		"thinned:d=3,keep=0.1,mass=10", "scored:d=3,scores=lognormal,sdlog=0.5,mass=10", "scored:d=3,scores=beta,a=1,b=2,mass=10",
		"hierarchical:d=3,alpha=0.5,root=gengamma,sigma=0.25", "compound:d=3,phi=1,scale=1+2+3,mass=10", "gamma:on=1+2,mass=5;beta:c=2,on=2+3,mass=5",
		"levy:density=exp(-s^2)/s,mass=10", "beta:c=1+x,mass=10", "additive:d=3,z=x,mass=10",
	} {
		b := simulation(text, 100, 1e6, "x.npy")
		b.earlier, b.baseline, b.target = all[0].name, "our compound", 0.34
		all = append(all, b)
	}
	return all
}
