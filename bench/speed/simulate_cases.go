//go:build unix

package main

import (
	"context"
	"fmt"
	"math"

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

func simulations() (all []benchmark) {
	var gamma string
	for _, c := range []struct {
		n      int
		path   string
		target float64
	}{{1e3, "x.npy", 0}, {1e6, "x.npy", 8}, {1e7, "x.npy", 8}, {1e6, "x.csv", 0}} {
		b := simulation("gamma:mass=10", 100, c.n, c.path)
		b.peer, b.baseline, b.target = fmt.Sprintf("series 10 100 %d 1 rays %s", c.n, c.path), "NumPy", c.target
		if c.n == 1e6 && c.path == "x.npy" {
			gamma = b.name
		}
		all = append(all, b)
	}
	for _, text := range []string{"gengamma:sigma=0.5,mass=10", "gengamma:sigma=-0.5,mass=60", "gengamma:sigma=0.7,rate=0", "beta:c=2,mass=10", "stable-beta:c=1,sigma=0.5"} {
		b := simulation(text, 100, 1e6, "x.npy")
		b.earlier, b.baseline, b.target = gamma, "our gamma", 0.5
		all = append(all, b)
	}
	// These take the default truncation, and NumPy draws as many jumps.
	for _, c := range []struct {
		text, split string
		n           int
	}{
		{"additive:d=2,z=0.4,mass=0.01", "rays", 1e6}, {"additive:d=10,z=0.4", "rays", 2e5}, {"additive:d=100,z=0.4", "rays", 2e4},
		{"independent:d=2,mass=1e4", "rays", 400}, {"blocks:sizes=2+3+5", "rays", 5e5},
		{"compound:d=2,phi=1", "compound", 5e5}, {"compound:d=10,phi=0.05,mass=30", "compound", 2e3}, {"compound:d=100,phi=1,mass=0.01", "compound", 2e4},
		{"clayton:d=2,theta=2", "clayton", 3e5}, {"clayton:d=10,theta=2,mass=30", "clayton", 5e3}, {"clayton:d=100,theta=2", "clayton", 5e3},
	} {
		model := must(crv.Parse(c.text))
		sampler, err := sim.New(model, sim.Options{})
		if err != nil {
			panic(err)
		}
		b := simulation(c.text, 0, c.n, "x.npy")
		b.peer = fmt.Sprintf("series %g %.0f %d %d %s x.npy", model.Mass(), math.Round(sampler.JumpsPerDraw()), c.n, model.Dim(), c.split)
		b.baseline = "NumPy"
		all = append(all, b)
	}
	return all
}
