package rank

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/series"
)

// kernelBounds bounds ∫‖s − partner‖⁴ over bands of jumps that are not on a ray, where
// the arrival time does not fix the distance. That serves the cost of order 2.
type kernelBounds struct {
	*cut
	// whole is the bound over all the pairs.
	whole float64
}

// slopes bounds the ratio of a partner to its jump's sum: ratios[i] holds from sums[i] on.
type slopes struct{ sums, ratios []float64 }

func (r *Ranks) newSlopes() (s slopes) {
	const step, faint, huge = 1.1, 1e-40, 1e150
	fine := 1e-6 * typical(r.sums)
	for sum, next := smallest/2, 0.0; sum < huge && (s.sums == nil || r.sums.Tail(sum) > faint); sum = next {
		next = step * sum
		if sum < fine {
			next = 4 * sum // such sums weigh little
		}
		s.sums, s.ratios = append(s.sums, sum), append(s.ratios, r.mostPartner(next)/sum)
	}
	for i := len(s.ratios) - 2; i >= 0; i-- {
		s.ratios[i] = max(s.ratios[i], s.ratios[i+1])
	}
	return s
}

// slopeFrom bounds partner/sum over the sums from the given one on.
func (r *Ranks) slopeFrom(sum float64) float64 {
	s := r.slopes()
	return s.ratios[max(sort.SearchFloat64s(s.sums, sum)-1, 0)]
}

// fourthMoment bounds ∫‖s − partner‖⁴ over all the pairs. The squared distance is a
// part across the diagonal plus one along it, and Minkowski's inequality joins them.
func (c *cut) fourthMoment() float64 {
	d := float64(c.model.Dim())
	line, err := New(crv.Scalar(c.sums.Stretched(1/d)), crv.Scalar(c.target), 4)
	if err != nil {
		return math.Inf(1)
	}
	coupling := line.Coupling(max(c.lastOwn, c.lastPartner))
	along := coupling.RestCost[1]
	for _, band := range coupling.Bands {
		along += band.Rate * math.Pow(band.Norm(4), 4)
	}
	lone := c.leastSum * c.leastSum * c.sums.MomentBelow(2, c.leastSum)
	return math.Pow(math.Sqrt(c.model.ScatterVariance())+d*math.Sqrt(along), 2) + lone
}

// mostPartner bounds the partner of a jump with at most the given sum.
func (r *Ranks) mostPartner(sum float64) float64 {
	return r.target.InverseTail(max(r.sums.Tail(sum*(1+2*cellWidth)), 1e-300))
}

// small bounds the norm of order 4 of the pairs between two times by the lengths of
// the jumps and of their partners, which is the better bound for small jumps.
func (k *kernelBounds) small(p *series.Part, from, to float64) float64 {
	logSize := p.Size.LogInverseTail(from)
	length := math.Exp((p.LogNormMomentBelow(4, logSize+cellWidth) - math.Log(to-from)) / 4)
	// For any x, a partner is at most that of x, or the slope from x on times the sum.
	sum, partner := math.Sqrt(float64(len(p.Groups[0])))*length, math.Inf(1)
	for _, x := range []float64{sum / 8, sum, 4 * sum} {
		x = max(x, k.leastSum)
		partner = min(partner, floats.Norm([]float64{k.mostPartner(x), k.slopeFrom(x) * sum}, 4))
	}
	if !math.IsInf(p.SumBound, 1) {
		partner = min(partner, k.mostPartner(p.SumBound*math.Exp(logSize)))
	}
	return math.Hypot(length, math.Sqrt(float64(k.model.Dim()))*partner)
}

// bands returns one band for the part's large jumps, and then one for each doubling of the time.
// The first ends where that makes the bound on the cost, Σ rate·norm², least.
func (k *kernelBounds) bands(p *series.Part, lastArrival float64) []jumppair.Band {
	groups := float64(len(p.Groups))
	band := func(from, to, norm float64) (jumppair.Band, float64) {
		norm = min(norm, math.Pow(k.whole/(groups*(to-from)), 0.25))
		upToFour := func(order float64) float64 {
			if order > 4 {
				return math.Inf(1)
			}
			return norm
		}
		return k.band(p, from, to, upToFour, func() drawer { return k.kernelDrawer(p, from, to) }), groups * (to - from) * norm * norm
	}
	var best, later []jumppair.Band
	least, ofLater := math.Inf(1), 0.0
	for to := lastArrival; to > 0 && !(ofLater > least); to /= 2 {
		first, cost := band(0, to, math.Inf(1))
		if !(cost+ofLater >= least) || best == nil {
			best, least = append(slices.Clone(later), first), cost+ofLater
		}
		if !(cost > 1e-3*least) || math.IsInf(cost, 1) {
			break
		}
		next, cost := band(to/2, to, k.small(p, to/2, to))
		later, ofLater = append(later, next), ofLater+cost
	}
	return best
}
