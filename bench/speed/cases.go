//go:build unix

package main

import (
	"context"
	"fmt"
	"io"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// sections holds the rows of each table, under its title. A file adds its own.
var sections = map[string]func() []benchmark{}

// must is for the models written in this file.
func must(m crv.Model, err error) crv.Model {
	if err != nil {
		panic(err)
	}
	return m
}

// call is a benchmark's prepare when there is nothing to prepare.
func call(f func(ctx context.Context) error) func(context.Context) (func() error, error) {
	return func(ctx context.Context) (func() error, error) { return func() error { return f(ctx) }, nil }
}

// writeDraws is the library's form of validate simulate, set-up included.
func writeDraws(ctx context.Context, text string, opt sim.Options, n int, path string) error {
	sampler, err := sim.New(must(crv.Parse(text)), opt)
	if err != nil {
		return err
	}
	names := make([]string, sampler.Width())
	for i := range names {
		names[i] = fmt.Sprint("x", i+1)
	}
	encoder, err := samplefile.NewEncoder(samplefile.FormatOf(path), names)
	if err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		if file, ok := w.(*outfile.File); ok && samplefile.FormatOf(path) == samplefile.NPY {
			file.Reserve(8 * int64(n) * int64(len(names)))
		}
		if _, err := w.Write(encoder.Header(int64(n))); err != nil {
			return err
		}
		return sampler.Stream(ctx, n, encoder.Append, w)
	})
}

func readSample(ctx context.Context, path string) (empirical.Sample, error) {
	table, err := samplefile.ReadFile(ctx, path, samplefile.Options{})
	if err != nil {
		return empirical.Sample{}, err
	}
	return empirical.Sample{Dim: table.Dim, Points: table.Values}, nil
}
