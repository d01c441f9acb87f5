//go:build unix

package main

import (
	"context"
	"fmt"
	"io"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["Atoms"] = atomRows }

// notWritten stands for a path where the atoms are sampled and not written.
const notWritten = "memory"

// An atomJob is a model at a mass, with the name that atoms_peers.py has for it.
type atomJob struct {
	text, peer string
	mass       float64
	cut        sim.Truncation
	normalize  bool
	n          int
}

func atomRows() (all []benchmark) {
	hundred := sim.Truncation{Jumps: 100}
	usual := []atomJob{
		{"gamma:", "sticks", 5, hundred, true, 1e5},
		{"gamma:", "gamma", 5, hundred, false, 1e5},
		{"compound:d=2,phi=1,", "compound", 5, hundred, false, 1e5},
		{"gamma:rate=1+x,", "rate", 5, hundred, false, 1e5},
	}
	others := []atomJob{
		{"compound:d=2,phi=1,", "compound", 5, hundred, true, 1e5},
		{"gamma:rate=1+x,", "rate", 5, hundred, true, 1e5},
		{"gamma:", "gamma", 5, sim.Truncation{Threshold: 1e-8}, false, 1e5},
		{"gamma:", "sticks", 0.1, hundred, true, 1e5},
		{"gamma:", "sticks", 1, sim.Truncation{Jumps: 10}, true, 1e6},
		{"gengamma:sigma=0.5,", "gengamma", 5, sim.Truncation{Jumps: 1e5}, false, 100},
		{"beta:c=2,", "beta", 5, hundred, false, 1e5},
		{"additive:d=2,z=0.5,", "additive", 5, hundred, false, 1e5},
	}
	for _, job := range append(usual, others...) {
		all = append(all, job.row(notWritten))
	}
	for _, job := range usual {
		all = append(all, job.row("x.npy"))
	}
	for _, job := range usual[:3] {
		job.n /= 20
		all = append(all, job.row("x.csv"))
	}
	return all
}

func (j atomJob) row(path string) benchmark {
	text := fmt.Sprintf("%smass=%g", j.text, j.mass)
	cut, value, form, baseline := "jumps", float64(j.cut.Jumps), "plain", "NumPy's grid"
	if j.cut.Threshold > 0 {
		cut, value = "threshold", j.cut.Threshold
	}
	line := fmt.Sprintf("%s --atoms --%s %g -n %d", text, cut, value, j.n)
	if j.normalize {
		line, form = line+" --normalize", "normalized"
	}
	if j.peer == "sticks" {
		baseline = "NumPy's sticks"
	}
	b := benchmark{name: "`" + line + "`, by `Sample`", prepare: call(func(ctx context.Context) error { return j.draw(ctx, text, path) })}
	if path != notWritten {
		line = "simulate " + line + " --out " + path
		b.name, b.commands = "`"+line+"`", []string{line}
	}
	return b.against(baseline, 4, "atoms_peers.py %s %g %s %g %d %s %s", j.peer, j.mass, cut, value, j.n, form, path)
}

// draw is the library's form of validate simulate --atoms, set-up included.
func (j atomJob) draw(ctx context.Context, text, path string) error {
	model := must(crv.Parse(text))
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Seed: 1, Truncation: j.cut, Normalize: j.normalize})
	if err != nil {
		return err
	}
	if path == notWritten {
		_, err = sampler.Sample(ctx, j.n)
		return err
	}
	names := []string{"draw", "location"}
	for c := range model.Dim() {
		names = append(names, fmt.Sprint("x", c+1))
	}
	encoder, err := samplefile.NewEncoder(samplefile.FormatOf(path), names)
	if err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		rows := int64(j.n * (j.cut.Jumps + j.cut.Sticks))
		if file, ok := w.(*outfile.File); ok && samplefile.FormatOf(path) == samplefile.NPY {
			file.Reserve(8 * rows * int64(len(names)))
		}
		if _, err := w.Write(encoder.Header(rows)); err != nil {
			return err
		}
		return sampler.Stream(ctx, j.n, encoder.Append, w)
	})
}
