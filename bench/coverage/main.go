// Command coverage measures how often the interval of "validate index --from"
// holds the true index, and how wide it is.
//
//	go run ./bench/coverage [-seeds 2000] [-only TEXT]
//
// It prints a Markdown table, and exits with status 1 if a coverage at the index
// 0, 0.5 or 0.99 is below 95%.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/sim"
)

// A setting is the member of a family that has an index, and how its atoms are drawn.
type setting struct {
	family string
	index  float64
	draws  int
	cut    sim.Truncation
}

func settings() (all []setting) {
	add := func(family string, cut sim.Truncation, draws []int, indices ...float64) {
		for _, index := range indices {
			for _, n := range draws {
				all = append(all, setting{family, index, n, cut})
			}
		}
	}
	both, few, fine := []int{200, 5000}, []int{200}, sim.Truncation{Threshold: 0.005}
	add("additive:d=2", fine, both, 0, 0.5, 0.99)
	add("compound:d=3", fine, both, 0.5, 0.99)
	add("additive:d=2", fine, []int{20, 1000}, 0.1, 0.9, 0.99)
	add("additive:d=2", fine, few, 0.01, 0.95, 1)
	add("additive:d=10", fine, few, 0, 0.5, 0.99)
	add("compound:d=10", fine, few, 0.5)
	add("additive:d=2,marginal=beta,c=1", fine, few, 0, 0.5, 0.99)
	add("additive:d=2,marginal=gengamma,sigma=0.5", fine, few, 0, 0.5, 0.99)
	add("clayton:d=2", fine, few, 0.5, 0.99)
	add("thinned:d=3", fine, few, 0.5)
	add("hierarchical:d=2", sim.Truncation{Threshold: 0.001}, few, 0.5, 0.99)
	add("scored:d=2,scores=lognormal", fine, both, 0.5)
	add("scored:d=3,scores=lognormal", fine, few, 0.3, 0.8, 0.99)
	// Series that are cut far too early.
	add("additive:d=10", sim.Truncation{Jumps: 5}, both, 0.5)
	add("compound:d=3", sim.Truncation{Threshold: 0.5}, both, 0.5)
	add("additive:d=2,marginal=gengamma,sigma=0.9", sim.Truncation{Jumps: 10}, both, 0.5)
	add("hierarchical:d=3,mass=30", sim.Truncation{Jumps: 30}, few, 0.5)
	add("thinned:d=20,mass=10", sim.Truncation{Jumps: 20}, few, 0.5)
	return all
}

func main() {
	seeds := flag.Int("seeds", 2000, "number of samples for each row; a quarter of it above 1,000 draws")
	only := flag.String("only", "", "only the families that contain this text")
	flag.Parse()
	fmt.Println("| Family | Cut | Index | Draws | Samples | Covered | Too high | Too low | Bias | Spread | Median width |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|---|")
	kept := true
	for _, s := range settings() {
		if !strings.Contains(s.family, *only) {
			continue
		}
		samples := *seeds
		if s.draws > 1000 {
			samples /= 4
		}
		estimates, err := s.estimates(samples)
		if err != nil {
			log.Fatalf("%s: %v", s.family, err)
		}
		kept = s.report(estimates) && kept
	}
	if !kept {
		os.Exit(1)
	}
}

func (s setting) estimates(samples int) ([]empirical.IndexEstimate, error) {
	family, err := crv.ParseFamily(s.family)
	if err != nil {
		return nil, err
	}
	member, err := analytic.Calibrate(family, s.index)
	if err != nil {
		return nil, err
	}
	const together = 20 // samples from one sampler, to spare its set-up
	ctx, estimates := context.Background(), make([]empirical.IndexEstimate, samples)
	return estimates, blocks.Run(ctx, (samples+together-1)/together, 0, func() blocks.Worker {
		return func(block int) func() error {
			err := s.fill(ctx, member.Model, uint64(block), estimates[block*together:min((block+1)*together, samples)])
			return func() error { return err }
		}
	})
}

func (s setting) fill(ctx context.Context, model crv.Model, seed uint64, estimates []empirical.IndexEstimate) error {
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: s.cut, Seed: seed, FixedSeed: true, Workers: 1})
	if err != nil {
		return err
	}
	atoms, err := sampler.Sample(ctx, s.draws*len(estimates))
	draws := make([]empirical.Draw, s.draws)
	for k := 0; k < len(estimates) && err == nil; k++ {
		for i := range draws {
			draws[i].Jumps = atoms[k*s.draws+i].Jumps
		}
		estimates[k], err = empirical.IndexFrom(ctx, model.Dim(), draws)
	}
	return err
}

// report prints a row, and tells whether it keeps the promise.
func (s setting) report(estimates []empirical.IndexEstimate) bool {
	var high, low float64
	var values, widths []float64
	for _, e := range estimates {
		values, widths = append(values, e.Index), append(widths, e.Upper-e.Lower)
		if e.Lower > s.index {
			high += 100 / float64(len(estimates))
		} else if e.Upper < s.index {
			low += 100 / float64(len(estimates))
		}
	}
	slices.Sort(widths)
	cut := fmt.Sprintf("above %g", s.cut.Threshold)
	if s.cut.Jumps > 0 {
		cut = fmt.Sprintf("%d jumps", s.cut.Jumps)
	}
	mean, spread := stat.MeanStdDev(values, nil)
	fmt.Printf("| `%s` | %s | %g | %d | %d | %.1f%% | %.1f%% | %.1f%% | %.4f | %.4f | %.4f |\n",
		s.family, cut, s.index, s.draws, len(estimates), 100-high-low, high, low, mean-s.index, spread, widths[len(widths)/2])
	return high+low <= 5 || !slices.Contains([]float64{0, 0.5, 0.99}, s.index)
}
