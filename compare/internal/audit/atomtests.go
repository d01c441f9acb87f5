package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/tally"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// An atomSample holds draws of atoms with what is claimed of them.
type atomSample struct {
	Claim
	rankedSeries
	*atoms
}

func (c Claim) readAtomSample(sample empirical.Sample) (atomSample, error) {
	s := c.newSeries()
	a, err := c.readAtoms(sample, s.size)
	c.trueWeights = err == nil && c.mayHoldTrueWeights() && !a.sumsToOne()
	return atomSample{c, s, a}, err
}

// auditAtoms tests draws of atoms. If they fail with no stated cut, it tries the cut that they seem to have.
func (c Claim) auditAtoms(ctx context.Context, sample empirical.Sample) (*report, error) {
	m, err := c.readAtomSample(sample)
	if err != nil {
		return nil, err
	}
	r, err := m.audit(ctx)
	if err != nil || !r.failed() || len(r.checks) == 1 { // dependent draws need no second look
		return r, err
	}
	if m.mayHoldTrueWeights() && !m.trueWeights { // rounding may hide what they lack of 1
		m.trueWeights = true
		if other, err := m.audit(ctx); err != nil || !other.failed() {
			return other, err
		}
	}
	if !m.Normalize && m.holdsWeights() {
		r.causes = nil
		r.findings = []string{"each draw's jumps sum to 1, so they look normalised: give --normalize"}
		return r, nil
	}
	if m.cutByHand() || m.Truncation.Tolerance != 0 || m.Normalize || !m.hasLevyMeasure() {
		return r, nil
	}
	if guess, flag := m.apparentCut(); flag != "" {
		// Draws fail only if they fail under both cuts, so the level holds under either.
		m.Truncation.Jumps, m.Truncation.Threshold = guess.Jumps, guess.Threshold
		if r, err = m.audit(ctx); err != nil {
			return nil, err
		}
		r.caveat = "the atoms are not those of the default cut, but nothing is off if they were cut by " + flag +
			": give that flag if they were"
	}
	if slices.ContainsFunc(r.checks, func(c verdict.Check) bool { return c.Name == "sizes" && c.Estimate < c.Target-c.Margin }) {
		r.findings = append(r.findings,
			"no cut was stated: if the sampler leaves out small jumps, give a --threshold above which it has them all")
	}
	return r, nil
}

// holdsWeights reports whether every coordinate of every draw sums to 1, to two decimals.
func (m atomSample) holdsWeights() bool {
	totals := make([]float64, m.dim)
	for draw := range m.draws() {
		m.totals(draw, totals)
		if !tally.LooksNormalised(totals, m.dim) {
			return false
		}
	}
	return true
}

// apparentCut returns the cut that the draws seem to have, if any, and its flag.
func (m atomSample) apparentCut() (cut sim.Truncation, flag string) {
	equal, least := m.draws() > 1 && m.count(0) > 0, math.Inf(1)
	for k := range m.draws() {
		equal = equal && m.count(k) == m.count(0)
		if size := m.atoms.size(k, m.count(k)-1); size > 0 {
			least = min(least, size)
		}
	}
	// So many atoms would be expected below the least, were the cut the default.
	const many = 20
	belowLeast := m.Sizes.TailAtLog(slices.Max(m.logCuts(m.Representation, 1))) - m.Sizes.Tail(least)
	switch {
	case equal:
		return sim.Truncation{Jumps: m.count(0)}, fmt.Sprintf("--jumps %d", m.count(0))
	case !m.latent && least < math.Inf(1) && float64(m.draws())*belowLeast > many:
		return sim.Truncation{Threshold: least}, "--threshold " + roundUp(least)
	}
	return cut, ""
}

// audit runs the tests under the stated cut: independence, the range, the sizes, and then the rest of the law.
func (m atomSample) audit(ctx context.Context) (*report, error) {
	r, err := m.begin(ctx, m.summary(), m.rounding, "draw", m.summarisedReference)
	if err != nil || r.failed() {
		return r, err
	}
	if m.hasSticks() {
		m.suspectSticks(r)
	}
	r.add("range", m.checkRange())
	if r.failed() {
		return r, nil
	}
	if !m.located && !m.Wide {
		r.remarks = append(r.remarks, "the atoms have no locations to test")
	}
	level := lawAlpha * m.Level
	if m.hasSticks() {
		return r, m.bySticks(ctx, r, level)
	}
	if !m.hasLevyMeasure() && !m.hasWeightMoments() {
		return r, m.byDraws(ctx, r, level)
	}
	// Theory says little of what a cut by hand does to latent sizes, and nothing of a remainder.
	whole := m.Normalize || m.latent && m.cutByHand() || m.RemainderRow
	switch {
	case m.hasWeightMoments():
		err = m.byMoments(ctx, r, m.squares(), level/2)
	case !m.Normalize:
		err = m.bySizes(ctx, r, level/2)
	}
	switch {
	case err != nil || r.failed(): // wrong sizes would upset the rest
	case whole:
		err = m.byDraws(ctx, r, level/2)
	case m.dim > 1 || m.located:
		err = m.byMarks(ctx, r, level/2)
	}
	return r, err
}
