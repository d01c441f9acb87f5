//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/sim"
)

func init() {
	sections["Sets and paths"] = setsAndPaths
	if os.Getenv("CRVSIM_SCAN") != "" { // it has over 400 rows
		sections["Scan of sets"] = scanOfSets
	}
}

// A marginal is a model string that lacks its mass, with the law of sets_peers.py that it is timed against.
type marginal struct {
	format, law string
	exact       bool // the law is the model's own, and no stand-in
}

var (
	gammaSets    = marginal{"gamma:mass=%g", "gamma", true}
	gammaByRate  = marginal{"gamma:mass=%g,rate=1+x", "gamma", true}
	gammaMixed   = marginal{"gamma:mass~gamma(2,2/%g)", "mixed", true}
	waldSets     = marginal{"gengamma:sigma=0.5,mass=%g", "wald", true}
	waldByRate   = marginal{"gengamma:sigma=0.5,mass=%g,rate=1+x", "wald", true}
	finiteSets   = marginal{"gengamma:sigma=-0.5,mass=%g", "poisson", true}
	betaSets     = marginal{"beta:c=2,mass=%g", "gamma", false}
	pitmanYorSet = marginal{"pitman-yor:sigma=0.25,theta=%g", "gamma", false}
)

// onSets draws ten million values. The form is sets or path, and then perhaps normalize.
func (m marginal) onSets(mass float64, sets int, form string) benchmark {
	const values = 10_000_000
	text, n, law := fmt.Sprintf(m.format, mass), values/sets, m.law
	kind, _, normalize := strings.Cut(form, ",")
	opt := sim.Options{Seed: 1, Sets: layout.EqualShares(sets), Normalize: normalize}
	flags := fmt.Sprintf("--%s %d", kind, sets)
	if kind == "path" {
		opt.Sets, opt.Path = nil, sets
	}
	if normalize {
		flags += " --normalize"
	}
	if strings.Contains(text, "rate=1+x") {
		form += ",rate"
	} else if normalize && law == "gamma" {
		law = "dirichlet"
	}
	line := fmt.Sprintf("simulate %s %s -n %d --out x.npy", text, flags, n)
	b := benchmark{name: "`" + line + "`", commands: []string{line},
		prepare: call(func(ctx context.Context) error { return writeDraws(ctx, text, opt, n, "x.npy") })}
	baseline, target := "NumPy's `"+strings.Replace(law, "mixed", "gamma", 1)+"`", 2.0
	if !m.exact {
		baseline, target = baseline+", as a stand-in", 0
	}
	return b.against(baseline, target, "sets_peers.py %s %g %d %d %s", law, mass, sets, n, form)
}

func setsAndPaths() (all []benchmark) {
	for _, form := range []string{"sets", "sets,normalize", "path", "path,normalize"} {
		sets := 100
		if strings.HasPrefix(form, "path") {
			sets = 1000
		}
		all = append(all, gammaSets.onSets(5, sets, form), gammaByRate.onSets(5, 100, form))
	}
	return append(all, gammaSets.onSets(7, 80, "sets,normalize"), gammaMixed.onSets(5, 100, "sets"),
		waldSets.onSets(5, 1000, "path"), waldByRate.onSets(5, 100, "path"),
		betaSets.onSets(5, 100, "sets,normalize"), pitmanYorSet.onSets(5, 100, "sets,normalize"))
}

// scanOfSets looks for cliffs, over the masses, the numbers of sets and the marginals.
func scanOfSets() (all []benchmark) {
	for _, m := range []marginal{
		gammaSets, gammaByRate, gammaMixed, waldSets, waldByRate, finiteSets, betaSets, pitmanYorSet,
		{"gengamma:sigma=0.1,mass=%g", "gamma", false}, {"gengamma:sigma=0.7,rate=0,mass=%g", "gamma", false},
		{"stable-beta:c=1,sigma=0.5,mass=%g", "gamma", false}, {"levy:density=exp(-s^2)/s,mass=%g", "gamma", false},
	} {
		for _, mass := range []float64{1e-3, 0.1, 5, 100, 1e4} {
			for _, sets := range []int{2, 10, 100, 1000} {
				all = append(all, m.onSets(mass, sets, "sets"))
				if m != finiteSets || mass >= 100 { // a draw with no jump cannot be normalized
					all = append(all, m.onSets(mass, sets, "sets,normalize"))
				}
			}
		}
	}
	return all
}
