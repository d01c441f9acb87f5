//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["Posteriors"] = posteriors }

func posteriors() []benchmark {
	return slices.Concat(posteriorDraws(), referencePredictions(), growingTables())
}

// zipfTable has about so many observations. A species' mean count is in inverse proportion to its rank.
func zipfTable(species, groups int, observations float64) func() [][]int {
	return func() (table [][]int) {
		random := rand.New(rand.NewPCG(1, 2))
		first := observations / float64(groups) / (1 + math.Log(float64(species)))
		for j := range species {
			row := make([]int, groups)
			for i := range row {
				row[i] = int(first / float64(j+1) * random.ExpFloat64())
			}
			row[j%groups]++
			table = append(table, row)
		}
		return table
	}
}

func writeCounts(table [][]int) error {
	text := []byte("species")
	for i := range table[0] {
		text = fmt.Append(text, ",group", i+1)
	}
	for j, row := range table {
		text = fmt.Append(text, "\n", j+1)
		for _, count := range row {
			text = fmt.Append(text, ",", count)
		}
	}
	return os.WriteFile("counts.csv", append(text, '\n'), 0o600)
}

// givenTable times a use of a posterior, its set-up included. The table is also in counts.csv.
// One of the reference tables has a row that is the sum of the others, and no footer.
func givenTable(line, text string, table func() [][]int, use func(context.Context, *posterior.Posterior) error) benchmark {
	return benchmark{name: "`" + line + "`", commands: []string{line + " --given counts.csv --footer=false"},
		prepare: func(ctx context.Context) (func() error, error) {
			model, data := must(crv.Parse(text)), posterior.Data{Counts: table()}
			return func() error {
				p, err := posterior.New(model, data, posterior.Options{})
				if err != nil {
					return err
				}
				return use(ctx, p)
			}, writeCounts(data.Counts)
		}}
}

// drawsGiven keeps the library's draws in memory, as the peers do.
func drawsGiven(text string, table func() [][]int, n int) benchmark {
	return givenTable(fmt.Sprintf("simulate %s -n %d --out x.npy", text, n), text, table, func(ctx context.Context, p *posterior.Posterior) error {
		sampler, err := p.NewSampler(ctx, sim.Options{Seed: 1})
		if err == nil {
			_, err = sampler.Sample(ctx, n)
		}
		return err
	})
}

func predictionGiven(text string, table func() [][]int) benchmark {
	return givenTable("predict "+text, text, table, func(ctx context.Context, p *posterior.Posterior) error {
		_, err := p.Predict(ctx)
		return err
	})
}

func (b benchmark) of(species int, observations float64) benchmark {
	b.name += fmt.Sprintf(", %d species, %g observations", species, observations)
	return b
}

func posteriorDraws() (all []benchmark) {
	const species, perGroup, values = 50, 200, 10_000_000
	for _, groups := range []int{2, 10} {
		for _, c := range []struct{ text, sampler string }{
			{"hierarchical:d=%d,alpha=2,mass=5", "hierarchical 2 5"}, {"additive:d=%d,z=0.5,mass=5", "additive 0.5 5"},
			{"additive:d=%d,z=0.5,marginal=gengamma,sigma=0.3,mass=5", "gengamma 0.5 0.3 5"},
		} {
			n, observations := values/(species*groups), float64(perGroup*groups)
			b := drawsGiven(fmt.Sprintf(c.text, groups), zipfTable(species, groups, observations), n).of(species, observations)
			all = append(all, b.against("Gibbs in Numba, by effective draws", 10, "posterior_peers.py gibbs %d %s", n, c.sampler))
		}
	}
	for _, species := range []int{10, 100, 10_000} {
		n, observations := values/species, float64(20*species)
		b := drawsGiven("gamma:mass=5", zipfTable(species, 1, observations), n).of(species, observations)
		all = append(all, b.against("NumPy's `dirichlet`", 2, "posterior_peers.py dirichlet %d 5", n))
	}
	return all
}

// referencePredictions has the cases of testdata/reference/posterior.py.
func referencePredictions() (all []benchmark) {
	tables := [][][]int{
		1: {{20}, {9}, {4}, {2}, {2}, {1}, {1}, {1}},
		2: {{12, 5}, {7, 0}, {3, 3}, {0, 9}, {2, 0}, {1, 1}, {1, 0}, {0, 1}, {0, 2}},
		3: {{6, 2, 0}, {3, 3, 4}, {0, 5, 1}, {2, 0, 0}, {0, 0, 3}, {1, 0, 1}, {0, 1, 0}},
	}
	for _, text := range []string{
		"gamma:mass=3", "gengamma:sigma=0.4,mass=2", "pitman-yor:sigma=0.3,theta=5", "compound:d=2,phi=1.5,mass~gamma(12,3)",
		"additive:d=2,z=0.6,mass=3", "additive:d=2,z=0.3,marginal=gengamma,sigma=0.25,mass=2",
		"compound:d=2,phi=1.5,mass=3", "compound:d=2,phi=0.7,marginal=gengamma,sigma=0.3,mass=2",
		"scored:d=2,shape=2,directing=gengamma,sigma=0.2,mass=2",
		"hierarchical:d=2,alpha=2,mass=3", "hierarchical:d=2,alpha=1.5,root=gengamma,sigma=0.3,mass=2",
		"thinned:d=3,keep=0.6,mass=3", "compound:d=3,phi=1,mass=3", "gamma:mass=2,on=1+2;gamma:mass=1.5,on=2+3;gamma:mass=1,on=1+2+3",
	} {
		b := predictionGiven(text, func() [][]int { return tables[must(crv.Parse(text)).Dim()] })
		all = append(all, b.against("the reference script", 20, "posterior_peers.py reference %s", text))
	}
	return all
}

// A job is a benchmark on any table of so many groups.
type job func(groups int, table func() [][]int) benchmark

func predicting(format string) job {
	return func(groups int, table func() [][]int) benchmark {
		return predictionGiven(fmt.Sprintf(format, groups), table)
	}
}

func drawing(format string, n int) job {
	return func(groups int, table func() [][]int) benchmark {
		return drawsGiven(fmt.Sprintf(format, groups), table, n)
	}
}

// growingTables sets each table against one of a tenth the size. With many observations in a
// cell nearly all rows differ, and with few most are repeated.
func growingTables() (all []benchmark) {
	const additive, hierarchical, compound = "additive:d=%d,z=0.5,mass=30", "hierarchical:d=%d,alpha=2,mass=30", "compound:d=%d,phi=1,mass=30"
	const many, few = 500, 5
	type shape struct{ species, groups int }
	bySpecies, byGroups := []shape{{1000, 2}, {10_000, 2}, {100_000, 2}}, []shape{{200, 10}, {200, 100}}
	for _, c := range []struct {
		job     job
		perCell float64
		shapes  []shape
	}{
		{predicting(additive), many, bySpecies}, {drawing(additive, 100), many, bySpecies},
		{predicting(hierarchical), few, bySpecies}, {predicting(compound), few, bySpecies},
		{predicting(additive), few, byGroups}, {predicting(hierarchical), few, byGroups}, {drawing(hierarchical, 1000), few, byGroups},
	} {
		for k, s := range c.shapes {
			observations := c.perCell * float64(s.species*s.groups)
			b := c.job(s.groups, zipfTable(s.species, s.groups, observations)).of(s.species, observations)
			if k > 0 {
				b.earlier, b.baseline, b.target = all[len(all)-1].name, "a tenth of the table", 0.1
			}
			all = append(all, b)
		}
	}
	return all
}
