package cuts

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/share"
	"github.com/crvsim/crvsim/internal/special"
)

// What one draw tells of the share R that a cut drops. No draw has all its jumps,
// so each is a bound.
const (
	// seen is the share among the jumps drawn. R is at least that, and at most that
	// plus the share of the later jumps, whose mean is known by formula.
	seen = iota
	// withMean counts the mean of the later jumps in their place. R is concave in
	// their sum, so its mean is at most this.
	withMean
	// floor is the larger of seen, and withMean less a bound on that curvature.
	floor
	bounds
)

// referenceJumpsForShares goes past the deepest cut until the later jumps have at most that
// share, but not past three times as far.
func referenceJumpsForShares(deepest *Cut, lacking float64) (referenceJumps float64) {
	for _, times := range []float64{1.25, 1.5, 2, 3} {
		referenceJumps = times*deepest.Jumps + 10
		if later, _ := deepest.coordinate.Dropped(share.Stop{Jumps: referenceJumps, Threshold: true}); later <= lacking {
			break
		}
	}
	return referenceJumps
}

// A shareTest brackets one expected share in two ways: by the range of the bounds
// and, which is far sharper for a small share, by a known second moment of seen.
type shareTest struct {
	later   float64 // the expected share of the jumps after the reference
	bounded bool    // the second moment is finite
	// curvature bounds the mean of that of the share, where floor has not taken it off.
	curvature float64
	catoni.Test
}

// A cut's totals are the sum and the sum of squares of each bound, and then the sum of Catoni's scores.
const (
	scores      = 2 * bounds
	totalsOfCut = scores + 1
	sidesOfCut  = bounds + 2
)

// shareLevel divides the significance level among the sides of every cut.
func (s *simulation) shareLevel() float64 { return s.opt.Level / float64(sidesOfCut*len(s.cuts)) }

// shareTests returns the test of each cut, for draws that stop at the reference.
func (s *simulation) shareTests(ctx context.Context, reference share.Stop) ([]shareTest, error) {
	tests := make([]shareTest, len(s.cuts))
	return tests, study.Each(ctx, len(s.cuts), s.opt.Workers, nil, func(i int) error {
		c, t := s.cuts[i], &tests[i]
		later, errLater := c.coordinate.Dropped(reference)
		square, errSquare := c.coordinate.Square(c.stop())
		// The mean of seen is at least the share less later. A formula that makes this
		// moment negative is wrong, and fails by the narrow margin.
		about := max(square-c.Exact*(c.Exact-2*later), share.Accuracy*square)
		t.later, t.bounded = later, errSquare == nil && about < 1
		if t.bounded {
			t.Test = catoni.New(c.Exact, about, s.draws, s.shareLevel())
		}
		return errLater
	})
}

// testShares tests each expected share of the ranked series.
func (s *simulation) testShares(ctx context.Context) error {
	tests, err := s.shareTests(ctx, share.Stop{Jumps: s.nested.referenceJumps, Threshold: true})
	if err != nil {
		return err
	}
	totals := make([]float64, len(s.cuts)*totalsOfCut)
	err = s.nested.sums(ctx, s.draws, totals, s.opt.Progress, func(d *draw, totals []float64) {
		for i, c := range s.cuts {
			if i == 0 || c.coordinate != s.cuts[i-1].coordinate {
				d.findShares(c.coordinate)
			}
			tests[i].add(totals[i*totalsOfCut:], &d.shares[d.markOf[i]])
		}
	})
	s.judgeShares(tests, totals)
	return err
}

// add puts one draw's shares into a cut's totals.
func (t *shareTest) add(totals []float64, shares *[bounds]float64) {
	for k, value := range shares {
		totals[2*k] += value
		totals[2*k+1] += value * value
	}
	totals[scores] += t.Score(shares[seen])
}

// judgeShares gives the verdicts.
func (s *simulation) judgeShares(tests []shareTest, totals []float64) {
	for i, c := range s.cuts {
		c.Draws = s.draws
		tests[i].judge(c, totals[i*totalsOfCut:], s.shareLevel())
	}
}

func (t shareTest) judge(c *Cut, totals []float64, level float64) {
	var mean, margin [bounds]float64
	for k := range mean {
		mean[k], margin[k] = bernstein(totals[2*k:], c.Draws, level)
	}
	c.Simulated = min(mean[seen]+t.later, mean[withMean])
	low, high := mean[floor]-margin[floor]-t.curvature, min(mean[seen]+margin[seen]+t.later, mean[withMean]+margin[withMean])
	if t.bounded {
		estimate := t.Estimate(totals[scores])
		low, high = max(low, estimate-t.Margin()), min(high, estimate+t.Margin()+t.later)
	}
	allowance := share.Accuracy * (c.Exact + t.later)
	c.judge(max(low-allowance, 0), min(high+allowance, 1))
}

// bernstein returns the mean of n values from 0 to 1, and the margin that it passes
// on one side with at most that chance (Maurer and Pontil 2009, Theorem 4).
func bernstein(tally []float64, draws int, level float64) (mean, margin float64) {
	n, exponent := float64(draws), math.Log(2/level)
	mean = tally[0] / n
	if draws < 2 {
		return mean, 1
	}
	variance := max(tally[1]-n*mean*mean, 0) / (n - 1)
	return mean, math.Sqrt(2*variance*exponent/n) + 7*exponent/(3*(n-1))
}

// findShares sets the shares of one coordinate at each mark.
func (d *draw) findShares(c *share.Coordinate) {
	logShell := func(k int) float64 { return d.shells[k*d.dim+c.Index] }
	logLargest := -math.MaxFloat64
	for k := range len(d.passed) + 1 {
		logLargest = max(logLargest, logShell(k))
	}
	// From the smallest jumps up, in units of the largest shell.
	total := 0.0
	for k := len(d.passed) - 1; k >= 0; k-- {
		total += math.Exp(logShell(k+1) - logLargest)
		d.shares[d.passed[k].number][seen] = total
	}
	total += math.Exp(logShell(0) - logLargest)

	// The share of the later jumps' mean, and their variance over the squared whole.
	var later, curvature float64
	if !math.IsInf(d.end, 1) {
		logFactor := math.Log(d.factor)
		logMean := c.LogMean.At(d.end) + logFactor
		logWhole := special.LogAdd(logLargest+math.Log(total), logMean)
		later, curvature = math.Exp(logMean-logWhole), math.Exp(c.LogVariance.At(d.end)+logFactor-2*logWhole)
	}
	for m := range d.shares {
		r := &d.shares[m]
		r[seen] /= max(total, 1) // the total is 0 if the coordinate has no jump yet
		r[withMean] = later + (1-later)*r[seen]
		r[floor] = max(r[seen], r[withMean]-curvature)
	}
}
