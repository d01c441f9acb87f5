//go:build unix

package main

import (
	"context"

	"github.com/crvsim/crvsim/compare"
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
	all := []benchmark{validation("run", compare.BuiltinSuite().Cases, 15)}
	for _, text := range []string{"additive:d=100,z=0.5", "compound:d=10,phi=2,mass=0.01", "additive:d=2,z=0.5,mass=1e4"} {
		all = append(all, validation("run "+text, []compare.Case{{Model: text}}, 10))
	}
	return all
}
