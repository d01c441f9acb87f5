//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
)

// A shape fills in point i of the first cloud or the second, and returns its weight.
type shape func(r *rand.Rand, side, i int, x []float64) (weight float64)

// eachAxis is a shape with uniform random weights, whose coordinates are drawn alike.
func eachAxis(start func(r *rand.Rand, side float64) (coordinate func(axis int) float64)) shape {
	return func(r *rand.Rand, side, _ int, x []float64) float64 {
		coordinate := start(r, float64(side))
		for axis := range x {
			x[axis] = coordinate(axis)
		}
		return r.Float64()
	}
}

var shapes = map[string]shape{
	"normal": eachAxis(func(r *rand.Rand, side float64) func(int) float64 {
		return func(int) float64 { return (1+0.3*side)*r.NormFloat64() + 0.2*side }
	}),
	"gamma": eachAxis(func(r *rand.Rand, side float64) func(int) float64 {
		z := 0.2 + 0.5*side
		shared := distuv.Gamma{Alpha: z, Beta: 1, Src: r}.Rand()
		return func(int) float64 { return shared + distuv.Gamma{Alpha: 1 - z, Beta: 1, Src: r}.Rand() }
	}),
	"Cauchy": eachAxis(func(r *rand.Rand, _ float64) func(int) float64 {
		return func(int) float64 { return r.NormFloat64() / r.NormFloat64() }
	}),
	"many scales": eachAxis(func(r *rand.Rand, _ float64) func(int) float64 {
		scale := math.Exp(3 * r.NormFloat64())
		return func(int) float64 { return scale * r.NormFloat64() }
	}),
	"far clusters": eachAxis(func(r *rand.Rand, _ float64) func(int) float64 {
		centre := rand.New(rand.NewPCG(r.Uint64N(8), 0))
		return func(int) float64 { return 1000*centre.NormFloat64() + r.NormFloat64() }
	}),
	"far apart": eachAxis(func(r *rand.Rand, side float64) func(int) float64 {
		return func(int) float64 { return 70*side + r.NormFloat64() }
	}),
	"512 × 512 grid": func(_ *rand.Rand, side, i int, x []float64) float64 {
		x[0], x[1] = float64(i/512)/512, float64(i%512)/512
		weight, bumps := 0.05, rand.New(rand.NewPCG(uint64(side), 0))
		for range 5 {
			distance := math.Hypot(x[0]-bumps.Float64(), x[1]-bumps.Float64())
			weight += math.Exp(-distance * distance / (0.005 + 0.03*bumps.Float64()))
		}
		return weight
	},
}

// clouds is a transport problem that is made here, not by the simulator.
type clouds struct {
	shape    string
	sizes    [2]int
	dim      int
	order    float64
	weighted bool
}

// write saves one side, with any weights as its last column.
func (c clouds) write(side int, path string) (empirical.Sample, error) {
	r, n := rand.New(rand.NewPCG(uint64(21+side), 0)), c.sizes[side]
	s := empirical.Sample{Dim: c.dim, Points: make([]float64, n*c.dim)}
	var rows []float64
	for i := range n {
		x := s.Points[i*c.dim:][:c.dim]
		weight := shapes[c.shape](r, side, i, x)
		if rows = append(rows, x...); c.weighted {
			rows, s.Weights = append(rows, weight), append(s.Weights, weight)
		}
	}
	encoder, err := samplefile.NewEncoder(samplefile.FormatOf(path), slices.Repeat([]string{"x"}, len(rows)/n))
	if err != nil {
		return s, err
	}
	return s, os.WriteFile(path, encoder.Append(encoder.Header(int64(n)), rows), 0o600)
}

func (c clouds) benchmark(target float64) benchmark {
	weights, flags := "equal", ""
	if c.weighted {
		weights, flags = "unequal", fmt.Sprint(" --weights ", c.dim+1)
	}
	stem := fmt.Sprintf("%x-%d-%d-%d-%s", c.shape, c.sizes[0], c.sizes[1], c.dim, weights)
	paths := [2]string{stem + "-a.npy", stem + "-b.npy"}
	return benchmark{
		name:     fmt.Sprintf("`wasserstein`, %s, %s weights, %d and %d points, d = %d, p = %g", c.shape, weights, c.sizes[0], c.sizes[1], c.dim, c.order),
		commands: []string{fmt.Sprintf("wasserstein %s %s --transpose=false --order %g%s", paths[0], paths[1], c.order, flags)},
		peer:     fmt.Sprintf("transport_peers.py %s %s %d %g", paths[0], paths[1], c.dim, c.order), baseline: "POT", target: target,
		prepare: func(ctx context.Context) (_ func() error, err error) {
			var sides [2]empirical.Sample
			for side, path := range paths {
				if sides[side], err = c.write(side, path); err != nil {
					return nil, err
				}
			}
			return func() error {
				_, err := empirical.Wasserstein(ctx, sides[0], sides[1], empirical.Options{Order: c.order})
				return err
			}, nil
		},
	}
}
