package cuts

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/share"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// sticksBudget keeps the sticks to a small part of the study's time.
const sticksBudget = budget / 4

// simulateSticks tests the shares that sticks leave out against the sticks of package sim. As for
// the ranked cuts, a draw goes on to a reference, and counts the later jumps at their mean.
func simulateSticks(ctx context.Context, model crv.Model, all []Cut, opt Options) error {
	s := &simulation{opt: opt, series: series.New(model, false), cuts: worthSimulating(all, Sticks)}
	var sampler *sim.AtomSampler
	var reference share.Stop
	err := s.fitBudget(sticksBudget/study.Effort(model), func() (work float64, err error) {
		reference.Jumps = math.Ceil(min(s.referenceJumps(), sim.MaxWorkPerDraw))
		sampler, err = sim.NewAtoms(model, nil, sim.Options{
			Truncation: sim.Truncation{Sticks: int(reference.Jumps)}, Normalize: true, RemainderRow: true,
			Seed: opt.Seed, FixedSeed: true, Workers: opt.Workers, Progress: opt.Progress,
		})
		return reference.Jumps * s.workOfStick(model.Dim()), err
	})
	if err != nil || len(s.cuts) == 0 {
		return err
	}
	tests, err := s.shareTests(ctx, reference)
	if err != nil {
		return err
	}
	for i, c := range s.cuts {
		// A draw does not tell the variance of its later jumps, so the curvature is allowed for by its mean.
		curvature, err := c.coordinate.RelativeVariance(reference)
		if err == nil && curvature < tests[i].later {
			tests[i].curvature = curvature*(1+share.Accuracy) + share.Least*share.Accuracy
		}
	}
	totals := make(runningTotals, len(s.cuts)*totalsOfCut)
	tally := func(dst []byte, rows []float64) []byte {
		dst, _ = binary.Append(dst, binary.LittleEndian, s.tallySticks(rows, model.Dim(), tests)) // floats have a fixed size
		return dst
	}
	if err := sampler.Stream(ctx, s.draws, tally, totals); err != nil {
		return err
	}
	s.judgeShares(tests, totals)
	return nil
}

func (s *simulation) workOfStick(dim int) float64 {
	const perStick, perCoordinate, perUniform = 8, 2, 4 // for the logarithms and exponentials
	uniforms := 0
	for i := range s.series.Parts {
		uniforms = max(uniforms, s.series.Parts[i].Uniforms())
	}
	return float64(perStick + perCoordinate*dim + perUniform*uniforms)
}

// tallySticks returns the totals of the cuts over the rows of some whole draws, each of which ends with its remainder.
func (s *simulation) tallySticks(rows []float64, dim int, tests []shareTest) []float64 {
	const leading = 2 // a row's draw and location
	width, totals := dim+leading, make([]float64, len(s.cuts)*totalsOfCut)
	var after []float64 // the sum of the sticks from each on
	for len(rows) > 0 {
		sticks := 0
		for (sticks+1)*width < len(rows) && rows[(sticks+1)*width] == rows[0] {
			sticks++
		}
		after = slices.Grow(after[:0], sticks+1)[:sticks+1]
		for i, c := range s.cuts {
			column := rows[leading+c.coordinate.Index:]
			if i == 0 || c.coordinate != s.cuts[i-1].coordinate {
				after[sticks] = 0
				for k := sticks - 1; k >= 0; k-- { // from the last up, so that a small share keeps its digits
					after[k] = after[k+1] + column[k*width]
				}
			}
			left := after[min(int(c.Jumps), sticks)]
			shares := [bounds]float64{seen: left / max(after[0], math.SmallestNonzeroFloat64), withMean: left + column[sticks*width]}
			shares[floor] = shares[seen]
			if tests[i].curvature > 0 {
				shares[floor] = shares[withMean]
			}
			tests[i].add(totals[i*totalsOfCut:], &shares)
		}
		rows = rows[(sticks+1)*width:]
	}
	return totals
}

// runningTotals add up the encoded totals of blocks of draws, which come in a fixed order.
type runningTotals []float64

func (t runningTotals) Write(encoded []byte) (int, error) {
	const size = 8
	for k := range len(encoded) / size {
		t[k%len(t)] += math.Float64frombits(binary.LittleEndian.Uint64(encoded[size*k:]))
	}
	return len(encoded), nil
}
