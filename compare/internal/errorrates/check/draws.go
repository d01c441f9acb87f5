package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

func model(format string, values ...any) crv.Model {
	m, err := crv.Parse(fmt.Sprintf(format, values...))
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// mostJumps keeps the table to minutes: a series of σ = 0.5 can take millions of jumps a draw.
const mostJumps = 500

var errTooLong = errors.New("a draw takes too many jumps")

// simulate returns n draws as the simulate command writes them under the claim's flags.
func (c claim) simulate(ctx context.Context, seed, n int) (empirical.Sample, error) {
	opt := sim.Options{
		Truncation: c.Truncation, Sets: c.Sets, Path: c.Path, Normalize: c.Normalize, RemainderRow: c.Atoms && c.Truncation.Mean,
		Seed: uint64(seed), FixedSeed: true, Workers: 1,
	}
	if !c.Atoms {
		sampler, err := sim.New(c.model, opt)
		if err != nil || sampler.JumpsPerDraw() > mostJumps {
			return empirical.Sample{}, errors.Join(errTooLong, err)
		}
		rows, err := sampler.Sample(ctx, n)
		return empirical.Sample{Dim: sampler.Width(), Points: rows}, err
	}
	sampler, err := sim.NewAtoms(c.model, nil, opt)
	if err != nil || sampler.JumpsPerDraw() > mostJumps {
		return empirical.Sample{}, errors.Join(errTooLong, err)
	}
	sample := empirical.Sample{Dim: c.model.Dim() + 2}
	err = sampler.Stream(ctx, n, func(_ []byte, rows []float64) []byte {
		sample.Points = append(sample.Points, rows...)
		return nil
	}, io.Discard)
	return sample, err
}

// logGamma draws the logarithm of a gamma variate, with no series.
func logGamma(r *rand.Rand, shape float64) float64 {
	return math.Log(distuv.Gamma{Alpha: shape + 1, Beta: 1, Src: r}.Rand()) - r.ExpFloat64()/shape
}

// chain draws a Markov chain of gamma values whose lag-one correlation is rho: it
// keeps a beta share of each value, and adds the rest afresh.
func chain(r *rand.Rand, n int, mass, rho float64) []float64 {
	values, x := make([]float64, n), math.Exp(logGamma(r, mass))
	for k := range values {
		kept := 0.0
		if rho > 0 {
			kept = x / (1 + math.Exp(logGamma(r, (1-rho)*mass)-logGamma(r, rho*mass)))
		}
		x = kept + math.Exp(logGamma(r, (1-rho)*mass))
		values[k] = x
	}
	return values
}
