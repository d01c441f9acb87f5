//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
)

func init() { sections["Index and calibration"] = indices }

func index(text string) error {
	_, err := analytic.Index(must(crv.Parse(text)))
	return err
}

func indices() []benchmark {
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
	return append(all, openModels()...)
}

// openModels sets the index of each kind of model against vectorised NumPy and SciPy
// on fixed rules: one method of the script behind the reference table.
func openModels() (all []benchmark) {
	for _, c := range [][2]string{
		{"thinned:d=20,keep=0.1", "thinned 20 0.1"},
		{"gamma:on=1+2;gamma:on=2+3;gamma:on=1+3", "pairs"},
		{"scored:d=4,shape=2.7,directing=gengamma,sigma=0.35", "gamma_scores 4 2.7 0.35"},
		{"scored:d=2,scores=lognormal,sdlog=0.8", "lognormal_scores 0.8"},
		{"hierarchical:d=4,alpha=0.2", "hierarchical 4 0.2"},
		{"additive:d=6,z=0.81,marginal=levy,density=exp(-s^2)/s", "gauss_density 6 0.81"},
		{"additive:d=4,z=0.2,rate=1+3*x", "extended_gamma 4 0.2 3"},
	} {
		all = append(all, benchmark{
			name: "`index " + c[0] + "`", commands: []string{"index " + c[0]}, prepare: call(func(context.Context) error { return index(c[0]) }),
			peer: "index_peers.py " + c[1], baseline: "NumPy and SciPy", target: 2,
		})
	}
	return append(all, benchmark{name: "start-up", commands: []string{"--version"}, peer: "start", baseline: "Python with NumPy"})
}
