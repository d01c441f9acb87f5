package rank

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// A cut says which pairs are drawn.
type cut struct {
	*Ranks
	// The model's jumps with a sum from leastSum on are drawn; they have the ranks up
	// to lastOwn. The partner's jumps are drawn up to the rank lastPartner.
	leastSum, lastOwn, lastPartner float64
	// logSizes holds each part's threshold. Unless the part's size fixes the sum, it
	// lets in some smaller sums too, which get no partner.
	logSizes []float64
}

// Coupling returns the coupling with the pairs up to a rank: the expected number
// of pairs that are drawn, from the largest down.
func (r *Ranks) Coupling(lastRank float64) crv.Coupling {
	c := r.cutAt(lastRank)
	coupling := c.leftOut()
	coupling.Bands = c.bands()
	return coupling
}

// LastRank returns about the least lastRank whose coupling is enough or, if none is,
// the last that float64 can hold. The couplings that enough sees have no bands yet,
// and pairs is their expected number of pairs.
func (r *Ranks) LastRank(enough func(c crv.Coupling, pairs float64) bool) float64 {
	const gentleSteps, farthest = 50, 1e280
	lastRank := max(r.sums.Tail(typical(r.sums)), r.target.Tail(typical(r.target)))
	end := min(max(r.sums.Tail(smallest), r.target.Tail(smallest)), farthest)
	for step := 0; lastRank < end; step++ {
		if c := r.cutAt(lastRank); enough(c.leftOut(), c.pairs()) {
			break
		}
		lastRank *= 1.2
		if step > gentleSteps {
			lastRank *= 3
		}
	}
	return lastRank
}

// smallest is the size below which no jump is drawn.
const smallest = 1e-260

// typical returns a size in the midst of the jumps that make up the variance.
func typical(m crv.Measure) float64 {
	if second := m.Moment(2); !math.IsInf(second, 1) {
		return second / m.Moment(1)
	}
	return m.InverseTail(min(1, m.Activity()/2))
}

// floor returns the size below which a side's jumps are lost in rounding, beside both
// its own typical jump and the other side's smallest.
func floor(m crv.Measure, beside float64) float64 {
	return max(smallest, 1e-10*min(beside, typical(m)))
}

func (r *Ranks) cutAt(lastRank float64) *cut {
	c, d := &cut{Ranks: r}, float64(r.model.Dim())
	// Only at the edge of a cell is a cut by size sure to be a cut by rank.
	c.leastSum, _ = cell(max(r.sums.InverseTail(lastRank), floor(r.sums, d*r.target.InverseTail(lastRank))))
	c.lastOwn = r.sums.Tail(c.leastSum)
	c.lastPartner = min(max(lastRank, c.lastOwn), r.target.Tail(floor(r.target, c.leastSum/d)))
	for i := range r.parts {
		c.logSizes = append(c.logSizes, c.logThreshold(r.parts[i]))
	}
	return c
}

// logThreshold returns the size below which a part has no sum above leastSum or, if
// its sums have no bound for their size, below which its sums weigh little beside those left out.
func (c *cut) logThreshold(p *series.Part) float64 {
	logLeast := math.Log(c.leastSum)
	if !math.IsInf(p.SumBound, 1) {
		return logLeast - math.Log(p.SumBound)
	}
	const share = 0.1
	allowed := c.sums.LogMomentBelow(2, logLeast) + math.Log(share/float64(len(c.parts)))
	return roots.Crossing(func(logSize float64) float64 { return logSumMoment(p, 2, logSize) - allowed }, logLeast, math.Log(smallest), 700)
}

// logSumMoment bounds log ∫(Σsᵢ)ᵏ over all the part's jumps up to a size.
func logSumMoment(p *series.Part, k, logSize float64) float64 {
	return math.Log(float64(len(p.Groups))) + k/2*math.Log(float64(len(p.Groups[0]))) + p.LogNormMomentBelow(k, logSize)
}

// pairs returns the expected number of pairs in a draw.
func (c *cut) pairs() float64 {
	pairs := max(c.lastPartner-c.lastOwn, 0)
	for i, p := range c.parts {
		pairs += float64(len(p.Groups)) * p.Size.TailAtLog(c.logSizes[i])
	}
	return pairs
}

// missed bounds the partners that are lost because a jump below its part's threshold
// has a sum above leastSum: their expected number, by Markov's inequality, and the mean
// and variance of their total.
func (c *cut) missed() (count, mean, variance float64) {
	for i, p := range c.parts {
		if !math.IsInf(p.SumBound, 1) {
			continue
		}
		// Above leastSum, a power of the sum is at most a higher one over a power of leastSum.
		moments := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
		for k := 1; k <= 8; k *= 2 {
			logMoment := logSumMoment(p, float64(k), c.logSizes[i])
			for j := range min(k, 2) + 1 {
				moments[j] = min(moments[j], math.Exp(logMoment-float64(k-j)*math.Log(c.leastSum)))
			}
		}
		slope := c.slopeFrom(c.leastSum)
		count, mean, variance = count+moments[0], mean+slope*moments[1], variance+slope*slope*moments[2]
	}
	if count == 0 {
		return 0, 0, 0
	}
	// Nor can they outweigh as many of the largest partners.
	count = min(count, c.lastOwn)
	size := c.target.InverseTail(count)
	return count, min(mean, count*size+c.target.MomentAbove(1, size)), min(variance, count*size*size+c.target.MomentAbove(2, size))
}

// leftOut returns the coupling but for its bands.
func (c *cut) leftOut() crv.Coupling {
	d := float64(c.model.Dim())
	own, squares := c.ownRest()
	partner := jumppair.Remainder{
		Mean:     slices.Repeat([]float64{momentAfter(c.target, 1, c.lastPartner)}, c.model.Dim()),
		Variance: momentAfter(c.target, 2, c.lastPartner),
		Accuracy: c.sums.Accuracy() + c.target.Accuracy(),
	}
	coupling := crv.Coupling{Dim: c.model.Dim(), Rest: [2]jumppair.Remainder{own, partner}, ErrorBound: c.errorBound}

	// Jumps are not negative, so a pair costs at most what its two jumps cost alone.
	switch {
	case c.onLine:
		left := math.Pow(d, c.order/2) * (momentAfter(c.model.Marginal(), c.order, c.lastOwn) + momentAfter(c.target, c.order, c.lastPartner))
		coupling.RestCost[1] = left
		if c.lastOwn != c.lastPartner {
			coupling.RestCost[0] = -left
		}
	case c.order != 2:
		coupling.RestCost = [2]float64{math.Inf(-1), math.Inf(1)}
	default:
		coupling.Across = c.model.Scatter()
		coupling.RestCost[1] = squares + d*partner.Variance
		if slices.ContainsFunc(c.parts, func(p *series.Part) bool { return !p.SumIsFixed }) {
			c.allowForLoneJumps(&coupling)
		}
	}
	return coupling
}

// ownRest returns the model's remainder, and ∫‖s‖² over its jumps.
func (c *cut) ownRest() (rest jumppair.Remainder, squares float64) {
	rest = jumppair.Remainder{Mean: make([]float64, c.model.Dim()), Accuracy: c.model.Marginal().Accuracy()}
	variances := make([]float64, c.model.Dim())
	for i, p := range c.parts {
		mean, variance := math.Exp(p.LogMomentBelow(1, c.logSizes[i])), math.Exp(p.LogMomentBelow(2, c.logSizes[i]))
		for _, group := range p.Groups {
			for j, coordinate := range group {
				factor := p.Factor(j)
				rest.Mean[coordinate] += factor * mean
				variances[coordinate] += factor * factor * variance
				squares += factor * factor * variance
			}
		}
		rest.Accuracy = max(rest.Accuracy, p.Size.Accuracy())
	}
	rest.Variance = slices.Max(variances)
	return rest, squares
}

// allowForLoneJumps allows for a cut by size that is no cut by sum. Some small jumps
// are then drawn without their partners, and some partners may be missed.
func (c *cut) allowForLoneJumps(coupling *crv.Coupling) {
	d, partner := float64(c.model.Dim()), &coupling.Rest[1]
	coupling.RestCost[0] = -c.sums.MomentBelow(2, c.leastSum)
	meanSquare := partner.Variance
	if missed, mean, variance := c.missed(); mean > 0 {
		meanSquare += variance + mean*mean
		coupling.RestCost[1] += d * variance
		// They take at most min(λ·mean, missed) from the Laplace exponent, which is concave.
		partner.Accuracy += missed / c.target.LaplaceExponent(missed/mean)
	}
	partner.Deviation = math.Sqrt(d * meanSquare)
}

// momentAfter returns ∫ Q(t)ᵏ dt over the times after a rank, for k = 1 or 2, and
// bounds it at other orders. It holds also where many ranks round to one size.
func momentAfter(m crv.Measure, k, rank float64) float64 {
	size := m.InverseTail(rank)
	below := size * (1 - 1e-9)
	whole := min(int(k), 2)
	moment := m.MomentBelow(whole, below) + math.Pow(size, float64(whole))*max(m.Tail(below)-rank, 0)
	return math.Pow(size, k-float64(whole)) * moment
}
