package cuts

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// sticksBudget keeps the sticks to a small part of the study's time.
const sticksBudget = budget / 4

// simulateSticks tests the shares that sticks leave out against the sticks of package sim. It
// breaks one more than the deepest cut, and that one takes the rest, so every draw has the whole total.
func simulateSticks(ctx context.Context, model crv.Model, all []Cut, opt Options) error {
	s := &simulation{opt: opt, series: series.New(model, false), cuts: worthSimulating(all, Sticks)}
	var sampler *sim.AtomSampler
	err := s.fitBudget(sticksBudget/study.Effort(model), func() (work float64, err error) {
		deepest := s.cuts[len(s.cuts)-1]
		sampler, err = sim.NewAtoms(model, nil, sim.Options{
			Truncation: sim.Truncation{Sticks: int(min(deepest.Jumps, sim.MaxWorkPerDraw)) + 1, Last: true}, Normalize: true,
			Seed: opt.Seed, FixedSeed: true, Workers: opt.Workers, Progress: opt.Progress,
		})
		return s.sticksWork(model.Dim(), deepest), err
	})
	if err != nil || len(s.cuts) == 0 {
		return err
	}
	tests, err := s.shareTests(ctx, func(*Cut) (float64, error) { return 0, nil })
	if err != nil {
		return err
	}
	totals := make(runningTotals, len(s.cuts)*totalsOfCut)
	tally := func(dst []byte, rows []float64) []byte {
		dst, _ = binary.Append(dst, binary.LittleEndian, s.tallySticks(rows, model.Dim(), tests)) // floats have a fixed size
		return dst
	}
	if err := sampler.Stream(ctx, s.draws, tally, totals); err != nil {
		return err
	}
	s.judgeShares(tests, totals, series.RestTolerance)
	return nil
}

// sticksWork is that of one draw: its sticks and, unless their sum has a closed form, the jumps of the rest.
func (s *simulation) sticksWork(dim int, deepest *Cut) float64 {
	const perStick, perLaterJump = 8, 16 // for the logarithms and exponentials
	uniforms := 0
	for i := range s.series.Parts {
		uniforms = max(uniforms, s.series.Parts[i].Uniforms())
	}
	work := (deepest.Jumps + 1) * float64(perStick+2*dim+4*uniforms)
	if s.series.NewRest().Exact() {
		return work
	}
	logError := math.Log(series.RestTolerance * deepest.Exact * s.series.Spread())
	return work + s.series.Sizes.TailAtLog(s.series.LogThreshold(logError))*float64(perLaterJump+4*uniforms)
}

// tallySticks returns the totals of the cuts over the rows of some whole draws.
func (s *simulation) tallySticks(rows []float64, dim int, tests []shareTest) []float64 {
	const leading = 2 // a row's draw and location
	width, totals := dim+leading, make([]float64, len(s.cuts)*totalsOfCut)
	for len(rows) > 0 {
		count := 1
		for count*width < len(rows) && rows[count*width] == rows[0] {
			count++
		}
		// From the last stick up, so that a small share keeps its digits.
		var left float64
		var next int
		for i, c := range slices.Backward(s.cuts) {
			if i == len(s.cuts)-1 || c.coordinate != s.cuts[i+1].coordinate {
				left, next = 0, count-1
			}
			for ; next >= int(c.Jumps); next-- {
				left += rows[next*width+leading+c.coordinate.Index]
			}
			tests[i].add(totals[i*totalsOfCut:], &[bounds]float64{seen: left, withMean: left, floor: left})
		}
		rows = rows[count*width:]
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
