//go:build unix

package main

import (
	"context"
	"strings"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/suitekey"
)

func init() { sections["Validation runs"] = validations }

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
	all := []benchmark{validation("run", compare.BuiltinSuite().Cases, 10)}
	for _, c := range []compare.Case{
		{Model: "additive:d=100,z=0.5"},
		{Model: "compound:d=10,phi=2,mass=0.01"},
		{Model: "additive:d=2,z=0.5,mass=1e4"},
		{Model: "additive:d=2,z=0.5,mass=1e7"},
		{Model: "independent:d=10000"},
		{Model: "clayton:d=3,theta=2,marginal=beta,c=0.02"},
		{Model: "thinned:d=3,keep=0.5"},
		{Model: "scored:d=2,scores=lognormal,sdlog=0.5"},
		{Model: "hierarchical:d=3,alpha=2"},
		{Model: "gamma", Other: "gamma:rate=2", Order: 60},
		{Model: "additive:d=3,z=0.5", Other: "compound:d=3,phi=1"},
		{Model: "additive:d=3,z=0.5", Other: "compound:d=3,phi=1", Order: 4},
	} {
		all = append(all, validation("run "+strings.Join(suitekey.Arguments(c), " "), []compare.Case{c}, 10))
	}
	return all
}
