// Command totals tests the default totals of package sim across the range of masses
// and of σ: against the gamma and inverse Gaussian laws by Kolmogorov–Smirnov tests,
// and for every model by "validate check".
//
//	go run ./bench/totals [-n 1000000] [-only TEXT]
//
// It prints a Markdown table, and exits with status 1 if a test fails. Together the
// tests of each kind have level 0.001.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

const level = 0.001

// A trial is a model, with its first coordinate's distribution function if that is known.
type trial struct {
	model string
	cdf   func(x float64) float64
}

func trials() (all []trial) {
	for _, mass := range []float64{0.01, 0.3, 2.3, 31, 7300, 1e6} {
		for _, t := range []trial{
			{"gamma:rate=1", gamma(mass)}, {"gengamma:sigma=0.5", wald(mass)}, {"additive:d=2,z=0.5", gamma(mass)},
			{"gengamma:sigma=0.95", nil}, {"beta:c=0.5", nil},
		} {
			all = append(all, trial{fmt.Sprintf("%s,mass=%g", t.model, mass), t.cdf})
		}
	}
	// At σ = 1/2 and rate 0 the total has Lévy's law.
	levy := func(x float64) float64 { return math.Erfc(1 / math.Sqrt(x)) }
	return append(all, trial{"gengamma:sigma=0.5,rate=0", levy}, trial{"gengamma:sigma=-0.5,mass=3", nil},
		trial{"gengamma:sigma=-0.1", nil}, trial{"gengamma:sigma=0.02,mass=0.01", nil},
		trial{"gamma:rate=1+x", nil}, trial{"hierarchical:d=2,alpha=2", nil}, trial{"hierarchical:d=2,alpha=0.5,root=gengamma,sigma=0.6", nil})
}

func gamma(shape float64) func(float64) float64 {
	if shape < 1e5 {
		return func(x float64) float64 { return mathext.GammaIncReg(shape, x) }
	}
	// Wilson and Hilferty's normal law is within 0.01/shape, where gonum has five digits.
	return func(x float64) float64 { return normal((math.Cbrt(x/shape) - 1 + 1/(9*shape)) * 3 * math.Sqrt(shape)) }
}

// wald is the inverse Gaussian law of mean m and shape 2m².
func wald(m float64) func(float64) float64 {
	return func(x float64) float64 {
		near, far := (x-m)*math.Sqrt(2/x), (x+m)*math.Sqrt(2/x)
		if m < 100 {
			return normal(near) + math.Exp(4*m)*normal(-far)
		}
		return normal(near) + math.Exp(-near*near/2)/math.Sqrt(2*math.Pi)/(far+1/far) // by Mills's ratio
	}
}

func normal(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// kolmogorov returns √n times the largest gap from the distribution function, among
// the values that float64 holds in full.
func kolmogorov(rows []float64, dim int, cdf func(float64) float64) (gap float64) {
	var values []float64
	for row := range slices.Chunk(rows, dim) {
		values = append(values, row[0])
	}
	slices.Sort(values)
	n := float64(len(values))
	for i, x := range values {
		if x > 1e-300 {
			p := cdf(x)
			gap = max(gap, p-float64(i)/n, float64(i+1)/n-p)
		}
	}
	return gap * math.Sqrt(n)
}

func (t trial) run(ctx context.Context, n int, seed uint64, level float64) (passed bool, err error) {
	model, err := crv.Parse(t.model)
	if err != nil {
		return false, err
	}
	sampler, err := sim.New(model, sim.Options{Seed: seed, FixedSeed: true})
	if err != nil {
		return false, err
	}
	rows, err := sampler.Sample(ctx, n)
	if err != nil {
		return false, err
	}
	result, err := compare.CheckSample(ctx, model, empirical.Sample{Dim: model.Dim(), Points: rows}, compare.SampleOptions{Level: level})
	if err != nil {
		return false, err
	}
	passed, statistic := result.Verdict == compare.Pass, ""
	if t.cdf != nil {
		gap := kolmogorov(rows, model.Dim(), t.cdf)
		passed, statistic = passed && gap < limit(level), fmt.Sprintf("%.2f", gap)
	}
	fmt.Printf("| `%s` | %.2g | %.1g | %s | %v |\n", t.model, sampler.JumpsPerDraw(), sampler.RelativeError(), statistic, result.Verdict)
	return passed, nil
}

// limit is for kolmogorov, by the Dvoretzky–Kiefer–Wolfowitz inequality.
func limit(level float64) float64 { return math.Sqrt(math.Log(2/level) / 2) }

func main() {
	n := flag.Int("n", 1_000_000, "draws of each model")
	only := flag.String("only", "", "test the models that contain this text")
	flag.Parse()
	all, status := trials(), 0
	each := level / float64(len(all))
	fmt.Printf("| Model | Jumps a draw | Error | √n·KS (limit %.2f) | `check` |\n|---|---|---|---|---|\n", limit(each))
	for i, t := range all {
		if !strings.Contains(t.model, *only) {
			continue
		}
		passed, err := t.run(context.Background(), *n, uint64(i+1), each)
		if err != nil {
			log.Fatalf("%s: %v", t.model, err)
		}
		if !passed {
			status = 1
		}
	}
	os.Exit(status)
}
