package audit

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/independence"
	"github.com/crvsim/crvsim/internal/verdict"
)

// AutoThin, as a claim's Thin, has the thinning chosen from the draws.
const AutoThin = math.MinInt32

const (
	// decayTimes is the step between kept draws, in decay times. It leaves a correlation below 0.01.
	decayTimes = 5
	// leastKept is the fewest kept draws that are tested. A chain that leaves fewer is too short to show its memory.
	leastKept = 200
	// usualKept is about how many draws make a pass conclusive.
	usualKept = 1000
)

// A trace holds named statistics of a chain, with a row for each draw.
type trace struct {
	empirical.Sample
	name func(column int) string
}

// runChain thins a chain by its slowest statistic, and further for as long as the draws fail as dependent.
func (c Claim) runChain(ctx context.Context, sample empirical.Sample) (Outcome, error) {
	c.Thin = 1
	if err := c.admit(ctx, sample); err != nil {
		return Outcome{}, err
	}
	traces, err := c.traces(sample)
	if err != nil {
		return Outcome{}, err
	}
	time, slowest, err := c.slowest(ctx, traces)
	if err != nil {
		return Outcome{}, err
	}
	draws, level := traces[0].Len(), c.Level
	reason := "no autocorrelation is seen"
	switch {
	case math.IsInf(time, 1):
		c.Thin, reason = draws, "the chain never moves"
	case time > 0:
		c.Thin = primeStep(int(math.Ceil(decayTimes * time)))
		reason = fmt.Sprintf("the slowest statistic is %s, with an autocorrelation time of about %.3g draws", slowest, time)
	}
	for ; keptOf(draws, c.Thin) >= leastKept; c.Thin = primeStep(2 * c.Thin) {
		// The step depends on the draws, so all steps share the level: ½ + Σ 1/(2k(k − 1)) = 1.
		step := float64(c.Thin)
		c.Level = level / (2 * max(1, step*(step-1)))
		found, err := Run(ctx, c, sample)
		if err != nil {
			return Outcome{}, err
		}
		if found.Checks[0].Verdict != verdict.Fail { // that of independence
			return found.thinnedBy(c.Thin, reason), nil
		}
		reason = fmt.Sprintf("at one in %d the draws were still dependent", c.Thin)
	}
	return tooShort(keptOf(draws, c.Thin), c.Thin).thinnedBy(c.Thin, reason), nil
}

// primeStep raises a step to a prime. Where chains are written in turn, a multiple of their
// number would keep only the first.
func primeStep(step int) int {
	const least = 5 // two, three or four chains are usual
	step = max(step, least)
	for !big.NewInt(int64(step)).ProbablyPrime(0) {
		step++
	}
	return step
}

func keptOf(draws, step int) int { return (draws + step - 1) / step }

func tooShort(kept, step int) Outcome {
	return Outcome{
		Verdict: verdict.Inconclusive, Draws: kept, Checks: []verdict.Check{}, NeededDraws: usualKept,
		Findings: []string{fmt.Sprintf("nothing was tested, since thinning leaves %d of the draws, and a test takes %d: "+
			"run the chain for %d draws or more", kept, leastKept, int64(step)*usualKept)},
	}
}

// thinnedBy notes the step that was chosen, and counts the needed draws before thinning.
func (o Outcome) thinnedBy(step int, reason string) Outcome {
	kept := pick(step == 1, "every draw is kept", fmt.Sprintf("one draw in %d is kept", step))
	if o.NeededDraws > 0 && len(o.Checks) > 0 && step > 1 {
		kept += fmt.Sprintf(", so the chain needs about %d", o.NeededDraws*int64(step))
	}
	o.Thin, o.NeededDraws = step, o.NeededDraws*int64(step)
	o.Findings = append(o.Findings, kept+": "+reason)
	return o
}

// slowest returns the longest decay time of any statistic, and its name.
func (c Claim) slowest(ctx context.Context, traces []trace) (time float64, name string, err error) {
	for k, t := range traces {
		memory, err := independence.Slowest(ctx, independence.Table{Values: t.Points, Width: t.Dim}, c.Workers)
		if err != nil {
			return 0, "", err
		}
		// Later traces are made from the first, and may stand still while it moves.
		if memory.Time > time && (k == 0 || !math.IsInf(memory.Time, 1)) {
			time, name = memory.Time, t.name(memory.Column)
		}
	}
	return time, name, nil
}

// traces returns the statistics whose memory decides the thinning.
func (c Claim) traces(sample empirical.Sample) ([]trace, error) {
	if law, ok := c.Law.(Posterior); ok {
		t, err := c.readPosterior(law, sample)
		if err != nil {
			return nil, err
		}
		return []trace{
			{t.sample, func(column int) string { return t.name(t.single(column)) }},
			{t.summarise(t.sample), func(k int) string { return t.name(t.pools[k]) }},
		}, nil
	}
	if c.Atoms {
		m, err := c.readAtomSample(sample)
		if err != nil {
			return nil, err
		}
		ranks := [...]string{"the largest jump", "the second largest jump", "the least jump"}
		return []trace{
			{m.summary(), func(k int) string { return ranks[k] }},
			{m.largestJumps(), func(i int) string { return "the largest jump of " + laplace.Layout{Dim: m.dim, Sets: 1}.Name(i) }},
		}, nil
	}
	t, stored, err := c.readRows(sample)
	if err != nil {
		return nil, err
	}
	whole := laplace.Layout{Dim: t.layout.Dim, Sets: len(t.hasMass)}
	return []trace{{stored, whole.Name}}, nil
}
