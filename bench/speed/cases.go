//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

func benchmarks() []benchmark {
	start := benchmark{name: "start-up", commands: []string{"--version"}, peer: "start", baseline: "Python with NumPy"}
	return slices.Concat([]benchmark{start}, simulations(), theory(), transports(), validations())
}

// must is for the models written in this file.
func must(m crv.Model, err error) crv.Model {
	if err != nil {
		panic(err)
	}
	return m
}

// call is a benchmark's prepare when there is nothing to prepare.
func call(f func(ctx context.Context) error) func(context.Context) (func() error, error) {
	return func(ctx context.Context) (func() error, error) { return func() error { return f(ctx) }, nil }
}

// writeDraws is the library's form of validate simulate, set-up included.
func writeDraws(ctx context.Context, text string, opt sim.Options, n int, path string) error {
	sampler, err := sim.New(must(crv.Parse(text)), opt)
	if err != nil {
		return err
	}
	names := make([]string, sampler.Width())
	for i := range names {
		names[i] = fmt.Sprint("x", i+1)
	}
	encoder, err := samplefile.NewEncoder(samplefile.FormatOf(path), names)
	if err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		if _, err := w.Write(encoder.Header(int64(n))); err != nil {
			return err
		}
		return sampler.Stream(ctx, n, encoder.Append, w)
	})
}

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

func index(text string) error {
	_, err := analytic.Index(must(crv.Parse(text)))
	return err
}

func theory() []benchmark {
	var grid []string
	for i := range 60 {
		grid = append(grid, fmt.Sprintf("additive:d=%d,z=%g", 2+i/20, float64(i%20)/19))
	}
	for i := range 120 {
		grid = append(grid, fmt.Sprintf("compound:d=%d,phi=%g", 2+i/30, 0.1+4.9*float64(i%30)/29))
	}
	all := []benchmark{{
		name: "`index`, 60 additive and 120 compound values", peer: "indices", baseline: "SciPy `quad`", target: 100,
		commands: []string{"index additive --vary d=2,3,4 --vary z=0:1:20", "index compound --vary d=2,3,4,5 --vary phi=0.1:5:30"},
		prepare: call(func(ctx context.Context) error {
			return blocks.Run(ctx, len(grid), 0, func() blocks.Worker {
				return func(i int) func() error {
					err := index(grid[i])
					return func() error { return err }
				}
			})
		}),
	}}
	for _, c := range [][2]string{
		{"additive:d=10,z=0.3", "one_index additive 10 0.3"}, {"compound:d=100,phi=0.7", "one_index compound 100 0.7"},
		{"clayton:d=2,theta=0.7"}, {"clayton:d=3,theta=0.7"}, {"clayton:d=100,theta=0.7"},
	} {
		b := benchmark{name: "`index " + c[0] + "`", commands: []string{"index " + c[0]}, peer: c[1], baseline: "SciPy `quad`"}
		if b.prepare = call(func(context.Context) error { return index(c[0]) }); b.peer == "" {
			b.seconds, b.baseline = 1, "stated"
		}
		all = append(all, b)
	}
	all = append(all, benchmark{
		name: "`calibrate compound:d=3 --index 0.8`", commands: []string{"calibrate compound:d=3 --index 0.8"}, peer: "calibrate 3 0.8", baseline: "SciPy `brentq`",
		prepare: call(func(context.Context) error {
			family, err := crv.ParseFamily("compound:d=3")
			if err == nil {
				_, err = analytic.Calibrate(family, 0.8)
			}
			return err
		}),
	})
	line := distance("gamma", "gamma:mass=2")
	line.peer, line.baseline = "distance", "SciPy `quad`"
	all = append(all, line)
	for _, d := range []int{2, 3} {
		b := distance(fmt.Sprintf("additive:d=%d,z=0.5", d), fmt.Sprintf("compound:d=%d,phi=1", d))
		b.seconds, b.baseline, b.target = 5, "stated", 1
		all = append(all, b)
	}
	return all
}

func distance(a, b string) benchmark {
	line := "distance " + a + " " + b
	return benchmark{name: "`" + line + "`", commands: []string{line}, prepare: call(func(ctx context.Context) error {
		_, err := analytic.Distance(ctx, must(crv.Parse(a)), must(crv.Parse(b)), 2)
		return err
	})}
}

func readSample(ctx context.Context, path string) (empirical.Sample, error) {
	table, err := samplefile.ReadFile(ctx, path, samplefile.Options{})
	if err != nil {
		return empirical.Sample{}, err
	}
	return empirical.Sample{Dim: table.Dim, Points: table.Values}, nil
}

// transport compares additive gamma clouds, z = 0.2 against z = 0.7.
func transport(n, d int, order, target float64) benchmark {
	paths := [2]string{fmt.Sprintf("a%d-%d.npy", n, d), fmt.Sprintf("b%d-%d.npy", n, d)}
	return benchmark{
		name:     fmt.Sprintf("`wasserstein`, %d points a side, d = %d, p = %g", n, d, order),
		commands: []string{fmt.Sprintf("wasserstein %s %s --order %g", paths[0], paths[1], order)},
		peer:     fmt.Sprintf("transport %s %s %g", paths[0], paths[1], order), baseline: "POT", target: target,
		prepare: func(ctx context.Context) (_ func() error, err error) {
			var clouds [2]empirical.Sample
			for i, z := range [2]float64{0.2, 0.7} {
				if err := writeDraws(ctx, fmt.Sprintf("additive:d=%d,z=%g", d, z), sim.Options{Seed: uint64(11 + i)}, n, paths[i]); err != nil {
					return nil, err
				}
				if clouds[i], err = readSample(ctx, paths[i]); err != nil {
					return nil, err
				}
			}
			return func() error {
				_, err := empirical.Wasserstein(ctx, clouds[0], clouds[1], empirical.Options{Order: order})
				return err
			}, nil
		},
	}
}

func transports() []benchmark {
	all := []benchmark{
		transport(1e6, 1, 2, 5), transport(200, 2, 2, 1), transport(5000, 2, 2, 50), transport(5000, 3, 2, 20), transport(5000, 5, 2, 8),
		transport(5000, 10, 2, 3), transport(3000, 50, 2, 1), transport(3000, 100, 2, 0), transport(5000, 2, 1, 1), transport(3000, 3, 3, 1),
	}
	// POT's cost matrix would not fit in memory.
	for _, b := range []benchmark{transport(1e5, 2, 2, 1), transport(1e6, 2, 2, 0.1)} {
		b.peer, b.baseline = all[2].peer, "POT on 5000"
		all = append(all, b)
	}
	return all
}

func check(n int) benchmark {
	model, path := "additive:d=3,z=0.5", fmt.Sprintf("sample%d.csv", n)
	return benchmark{
		name: fmt.Sprintf("`check`, CSV of %d rows, d = 3", n), commands: []string{"check " + model + " " + path},
		peer: "check " + path + " 1", baseline: "pandas and SciPy `kstest`",
		prepare: func(ctx context.Context) (func() error, error) {
			return func() error {
				_, err := compare.Case{Model: model, File: path}.Run(ctx, compare.RunOptions{})
				return err
			}, writeDraws(ctx, model, sim.Options{Seed: 1}, n, path)
		},
	}
}

func validation(name string, cases []compare.Case, seconds float64) benchmark {
	return benchmark{name: "`" + name + "`", commands: []string{name}, seconds: seconds, baseline: "stated", target: 1,
		prepare: call(func(ctx context.Context) error {
			for _, c := range cases {
				if _, err := c.Run(ctx, compare.RunOptions{Seed: 1, Level: compare.DefaultLevel / float64(len(cases))}); err != nil {
					return err
				}
			}
			return nil
		})}
}

func validations() []benchmark {
	all := []benchmark{check(1e4), check(1e6), validation("run", compare.BuiltinSuite().Cases, 15)}
	for _, text := range []string{"additive:d=100,z=0.5", "compound:d=10,phi=2,mass=0.01", "additive:d=2,z=0.5,mass=1e4"} {
		all = append(all, validation("run "+text, []compare.Case{{Model: text}}, 10))
	}
	for _, line := range []string{
		"study truncation gengamma:sigma=0.9", "study convergence additive:d=3,z=0.5", "study tightness compound:d=3,phi=1", "figures figures",
	} {
		all = append(all, benchmark{name: "`" + line + "`", commands: []string{line}, seconds: 10, baseline: "stated", target: 1})
	}
	return all
}
