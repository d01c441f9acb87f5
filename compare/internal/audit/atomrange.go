package audit

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"
)

// checkRange fails a negative jump, a location outside the model's set, a draw
// that lacks atoms, and weights that sum to more than 1 or, if the last stick takes the rest, to less.
func (m atomSample) checkRange() verdict.Statistic {
	fail := func(draw int, estimate, target float64, side verdict.Side, what string) verdict.Statistic {
		note := fmt.Sprintf("draw %d %s", draw*m.Thin+1, what)
		return verdict.Statistic{Estimate: estimate, Target: target, Side: side, Note: note, Finding: note}
	}
	from, to := m.Law.Set()
	allowance, least := m.locationRounding.ErrorBound(max(1, to)), math.Inf(1)
	sums, totals := weightSums{side: verdict.AtMost, margin: m.rounding.Relative}, make([]float64, m.dim)
	if m.Truncation.Last {
		sums.side = verdict.TwoSided
	}
	for k := range m.draws() {
		if jumps := m.Truncation.Jumps; m.count(k) < jumps && !m.latent && m.endsEarly(k) {
			what := fmt.Sprintf("has %d atoms, not %d (draws are numbered from 1 or 0, with no gaps)", m.count(k), jumps)
			return fail(k, float64(m.count(k)), float64(jumps), verdict.AtLeast, what)
		}
		m.totals(k, totals)
		for row := range slices.Chunk(m.draw(k), m.width()) {
			if x := row[locationAt]; m.located && (x < from-allowance || x > to+allowance) {
				what := fmt.Sprintf("has an atom at %g, outside the locations from %g to %g: "+
					"map them there by the distribution function of their base measure", x, from, to)
				return fail(k, x, max(from, min(x, to)), verdict.TwoSided, what)
			}
			for _, x := range row[jumpAt:] {
				if x < least {
					least = x
				}
			}
		}
		least = min(least, slices.Min(totals))
		// A weight that is found as 1 less the others may come out just below 0.
		if least < pick(m.Normalize && m.sticks, -m.errorOfSticks(0, m.Truncation.Sticks), 0) {
			return fail(k, least, 0, verdict.AtLeast, fmt.Sprintf("has a negative jump (%.6g)", least))
		}
		for i, total := range totals {
			slack := float64(m.count(k)+1) * m.rounding.Absolute
			nearest := max(total-slack, min(total+slack, 1)) // to 1, within the rounding
			sums.add(k*m.Thin, i, pick(m.Truncation.Last, nearest, total-slack))
		}
	}
	if m.Normalize {
		return sums.check("draw")
	}
	return verdict.Statistic{Estimate: least, Side: verdict.AtLeast, Note: "the smallest coordinate of a jump"}
}

// endsEarly reports whether a draw surely has another jump after its last. It
// may have none under finite activity, or only one that came out as 0.
func (m atomSample) endsEarly(draw int) bool {
	last := math.Inf(1)
	if m.count(draw) > 0 {
		last = m.atoms.size(draw, m.count(draw)-1)
		last = max(0, last-m.sizeRounding().ErrorBound(last))
	}
	gaps := float64(m.draws()) * float64(m.Truncation.Jumps)
	return m.Sizes.Tail(m.floor())-m.Sizes.Tail(last) > math.Log(gaps/cutAlpha/m.Level)
}
