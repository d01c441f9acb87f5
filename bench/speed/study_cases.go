//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
)

func init() { sections["Studies"] = studies }

func studies() []benchmark {
	all := []benchmark{cutStudy(false), cutStudy(true), priorStudy(), indexFrom(500), indexFrom(50_000), {
		name: "`figures`", commands: []string{"figures figures"}, peer: "study_peers.py figures", baseline: "SciPy, Figure 2's numbers", target: 2,
		prepare: call(func(ctx context.Context) error { _, err := compare.PaperFigures(ctx, 0); return err }),
	}}
	for _, line := range []string{
		"study truncation gengamma:sigma=0.9", "study truncation hierarchical:d=3,alpha=2 --observations 1000",
		"study convergence additive:d=3,z=0.5", "study tightness compound:d=3,phi=1", "study prior hierarchical:d=3 --index-prior uniform(0,1)",
	} {
		all = append(all, benchmark{name: "`" + line + "`", commands: []string{line}, seconds: 10, baseline: "stated", target: 1})
	}
	return append(all, benchmark{
		name: "`index`, 10,000 cases, and their `report`", seconds: 10, baseline: "stated", target: 1,
		commands: []string{"index additive --vary d=2:11:10 --vary z=0:1:1000 --out sweep.json", "report sweep.json --out report.html"},
	})
}

func cutStudy(normalize bool) benchmark {
	line, answer := "study truncation gamma:mass=5 --jumps 5:50:10 -n 200000", "no"
	if normalize {
		line, answer = line+" --normalize", "yes"
	}
	opt := compare.TruncationOptions{Jumps: []int{5, 10, 15, 20, 25, 30, 35, 40, 45, 50}, Draws: 200_000, Normalize: normalize}
	return benchmark{
		name: "`" + line + "`", commands: []string{line}, target: 2,
		peer: "study_peers.py truncation 5 200000 " + answer, baseline: "NumPy, one of the four ways",
		prepare: call(func(ctx context.Context) error {
			_, err := compare.StudyTruncation(ctx, must(crv.Parse("gamma:mass=5")), opt)
			return err
		}),
	}
}

func priorStudy() benchmark {
	const line = "study prior compound:d=3 --prior lognormal(0,1)"
	return benchmark{
		name: "`" + line + "`", commands: []string{line}, peer: "study_peers.py prior", baseline: "SciPy, the quantiles alone", target: 2,
		prepare: func(ctx context.Context) (func() error, error) {
			law, err := compare.ParsePrior("lognormal(0,1)")
			return func() error {
				family, err := crv.ParseFamily("compound:d=3")
				if err == nil {
					_, err = compare.StudyPrior(ctx, family, compare.PriorOptions{Prior: law})
				}
				return err
			}, err
		},
	}
}

func indexFrom(n int) benchmark {
	const atoms = 40
	path := fmt.Sprintf("pooled%d.csv", n)
	return benchmark{
		name: fmt.Sprintf("`index --from`, CSV of %d atoms, d = 3", n*atoms), commands: []string{"index --from " + path},
		peer: "study_peers.py atoms " + path, baseline: "pandas and NumPy, no interval", target: 2,
		prepare: func(ctx context.Context) (func() error, error) {
			_, err := runCommand(fmt.Sprintf("simulate --seed 1 compound:d=3,phi=1 --atoms --jumps %d -n %d --out %s", atoms, n, path))
			return func() error {
				table, err := samplefile.ReadFile(ctx, path, samplefile.Options{Columns: []string{"x1:x3"}})
				if err != nil {
					return err
				}
				draws := make([]empirical.Draw, n)
				for i := range draws {
					draws[i].Jumps = table.Values[i*3*atoms:][:3*atoms]
				}
				_, err = empirical.IndexFrom(ctx, 3, draws)
				return err
			}, err
		},
	}
}
