package audit

import (
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// A false alarm is too rare to be counted, so these tests read each statistic's
// significance level from its margin. The levels must add up to at most the whole.
const wholeLevel = 1e-3

func named(t *testing.T, r *report, name string) verdict.Check {
	t.Helper()
	at := slices.IndexFunc(r.checks, func(c verdict.Check) bool { return c.Name == name })
	require.GreaterOrEqual(t, at, 0, name)
	return r.checks[at]
}

func simulatedAtoms(t *testing.T, model string, cut sim.Truncation, n int) atomSample {
	t.Helper()
	c := Claim{Law: Prior{plain.Model(t, "%s", model)}, Options: sim.Options{Truncation: cut, Seed: 1}, Atoms: true, Thin: 1, Level: wholeLevel}
	opt := c.Options
	opt.Seed, opt.Workers = 2, 1
	sampler, err := sim.NewAtoms(c.model(), nil, opt)
	require.NoError(t, err)
	sample := empirical.Sample{Dim: c.Law.Dim() + 2}
	require.NoError(t, sampler.Stream(t.Context(), n, func(_ []byte, rows []float64) []byte {
		sample.Points = append(sample.Points, rows...)
		return nil
	}, io.Discard))
	m, err := c.readAtomSample(sample)
	require.NoError(t, err)
	return m
}

func TestFeaturesShareTheLevel(t *testing.T) {
	const copies = 10
	draw := func(seed uint64) empirical.Sample {
		return empirical.Sample{Dim: 1, Points: plain.Additive(seed, 2000, 1, 0, 1, plain.Gamma)}
	}
	value := feature{family: "value", of: func(row []float64) tally.Span { return tally.Exactly(row[0]) }}
	margin := func(features int, level float64) float64 {
		r := new(report)
		require.NoError(t, Claim{}.twoSample(t.Context(), r, slices.Repeat([]feature{value}, features), draw(1), draw(2), level))
		return named(t, r, "value").Margin
	}
	require.InEpsilon(t, margin(1, wholeLevel/copies), margin(copies, wholeLevel), 1e-12)
	require.NotEqual(t, margin(1, wholeLevel), margin(copies, wholeLevel))
}

func TestColumnsShareTheLevel(t *testing.T) {
	const n, d = 2000, 10
	// Every column is the same, so the wide table differs from the narrow one in its level alone.
	margin := func(width int, level float64) float64 {
		c := Claim{Law: Prior{plain.Model(t, "comonotone:d=%d", width)}, Thin: 1, Level: level}
		outcome, err := Run(t.Context(), c, empirical.Sample{Dim: width, Points: make([]float64, n*width)})
		require.NoError(t, err)
		return outcome.Unseen.Distribution
	}
	require.InEpsilon(t, margin(2, 2*wholeLevel/d), margin(d, wholeLevel), 1e-6)
}

func TestProcessesOfSizesShareTheLevel(t *testing.T) {
	const n, processes, largestShare = 50, 4, 0.1
	m, r := simulatedAtoms(t, "scored:d=4,scores=gamma,shape=1", sim.Truncation{Threshold: 1e-3}, n), new(report)
	require.NoError(t, m.bySizes(t.Context(), r, wholeLevel))
	chance := n * m.model().Marginal().Tail(named(t, r, "largest").Target)
	require.InEpsilon(t, largestShare*wholeLevel, processes*chance, 1e-6)
}

func TestMarksShareTheLevel(t *testing.T) {
	// The location has 17 cuts, and so 19 edges.
	const intervals, selections = 19 * 18 / 2, 1 + bands + halves
	m, r := simulatedAtoms(t, "additive:d=3,z=0.5", sim.Truncation{Threshold: 1e-3}, 500), new(report)
	// With no atoms in the sample, the interval that is furthest out holds all the reference's.
	m.starts = make([]int, len(m.starts))
	require.NoError(t, m.byMarks(t.Context(), r, wholeLevel))
	var tosses float64
	_, err := fmt.Sscanf(r.findings[0], "the locations are off: there are 0 atoms whose location takes any value, for %g", &tosses)
	require.NoError(t, err, r.findings)

	level := wholeLevel / float64(len(m.markFeatures())*selections*intervals)
	start := -4 * math.Log(level)
	robbins := math.Sqrt((tosses + start) * (math.Log1p(tosses/start) - 2*math.Log(level)))
	require.InEpsilon(t, robbins, tosses*named(t, r, "locations").Margin, 1e-9)
}
