// Package rank couples a vector's jumps with those of a comonotone vector by rank:
// the jump with the k-th largest sum meets the k-th largest jump on the diagonal.
// That is optimal at order 2 and, if both vectors are comonotone, at every order
// (Propositions 2 and 3).
//
// A jump's rank is the tail U₊ of the sum of its coordinates, and its partner is
// Q(rank)·(1, …, 1), where Q is the inverse tail of the comonotone vector's marginal.
package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// Ranks is the coupling by rank, before it is cut to finitely many pairs. It is
// safe for concurrent use.
type Ranks struct {
	model        crv.Model
	order        float64
	parts        []*series.Part
	reordered    map[*series.Part]bool // by LargestFirst
	sums, target crv.Measure
	// onLine says that the model is comonotone too, so that a rank is an arrival time.
	onLine bool
	// mayTie says that sums may round to one number at the end of a bounded support.
	mayTie         bool
	tails, partner *lookup.Table // U₊ and Q
	errorBound     float64       // see jumppair.Coupling
	slopes         func() slopes
}

// New couples the model with a comonotone partner of its dimension. The order is
// that of the cost, which the bands and the bounds on what is left out are made for.
func New(model, partner crv.Model, order float64) (*Ranks, error) {
	switch {
	case model.Dim() == 0 || model.Dim() != partner.Dim() || !partner.IsComonotone():
		return nil, fmt.Errorf("the partner must be a comonotone vector of dimension %d, not %s", model.Dim(), partner)
	case !(order >= 1) || math.IsInf(order, 1):
		return nil, fmt.Errorf("order = %g is out of range: it must be at least 1", order)
	}
	r := &Ranks{model: model, order: order, target: partner.Marginal(), onLine: model.IsComonotone()}
	var err error
	if r.onLine {
		// However the model builds its jumps, they are one series on the diagonal.
		if r.model, err = crv.Comonotone(model.Marginal(), model.Dim()); err != nil {
			return nil, err
		}
	}
	if r.sums, err = r.model.Total(); err != nil {
		return nil, err
	}
	r.reordered = map[*series.Part]bool{}
	for _, p := range series.Parts(r.model) {
		// Jumps in the other order take longer to draw, which pays only if it spares many.
		const slightShare = 2e-3
		reordered := p.RareShare() > slightShare
		if reordered {
			p = p.LargestFirst(order)
		}
		r.parts, r.reordered[&p] = append(r.parts, &p), reordered
	}
	r.mayTie = !r.onLine && len(r.sums.Kinks())+len(model.Marginal().Kinks()) > 0
	r.tails, r.partner = tabulate(r.sums.Tail), tabulate(r.target.InverseTail)
	r.slopes = sync.OnceValue(r.newSlopes)
	relative := 1e-9 + 2*(r.sums.Accuracy()+r.target.Accuracy())
	if r.mayTie {
		relative += 2 * cellWidth
	}
	r.errorBound = relative * math.Sqrt(float64(model.Dim())) * math.Pow(max(model.Marginal().Moment(order), r.target.Moment(order)), 1/order)
	return r, nil
}

func tabulate(f func(float64) float64) *lookup.Table { return lookup.Within(f, 2e-11, 1e-300) }

// Where jumps crowd at the end of a bounded support, their distance from that end
// decides their rank, and float64 loses it: with beta marginals and c = 0.02, half
// of the jumps above ½ round to 1. So sums are ranked only down to cells of this
// relative width. Any even spread of ranks within a cell keeps the partner's law exact.
const (
	cellBits  = 32
	cellWidth = 1.0 / (1 << (52 - cellBits))
)

// cell returns the ends of the cell of a sum. Round numbers lie in mid-cell.
func cell(sum float64) (low, high float64) {
	const half = 1 << (cellBits - 1)
	middle := max((math.Float64bits(sum)+half)>>cellBits, 1) << cellBits
	return math.Float64frombits(middle - half), math.Float64frombits(middle + half)
}

// rank returns the rank of a part's jump. Within a cell, a ray's jumps keep the order
// of their arrival, and others are ranked at random.
func (r *Ranks) rank(p *series.Part, arrival, sum float64, random *rand.Rand) float64 {
	switch {
	case r.onLine:
		return arrival
	case !r.mayTie:
		return r.tails.At(sum)
	}
	low, high := cell(sum)
	share := 0.0
	if !p.OnRay() {
		share = stream.Uniform(random)
	} else if from, to := p.TailTable().At(high/p.SumBound), p.TailTable().At(low/p.SumBound); to > from {
		share = min(max((arrival-from)/(to-from), 0), 1)
	}
	first := r.tails.At(high)
	return first + share*(r.tails.At(low)-first)
}

// partnerOf returns the size of a jump's partner, or 0 if the cut leaves that out.
// random is not used on a ray.
func (c *cut) partnerOf(p *series.Part, arrival, sum float64, random *rand.Rand) float64 {
	if sum < c.leastSum && !p.SumIsFixed {
		return 0
	}
	rank := c.rank(p, arrival, sum, random)
	// The very last pair must not be lost to rounding.
	if rank > c.lastPartner*(1+1e-9) {
		return 0
	}
	return c.partner.At(max(rank, 1e-300))
}
