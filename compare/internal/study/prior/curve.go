package prior

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// An axis spreads a quantity over the line: a share by its log odds, and a scale by its logarithm.
type axis struct{ share bool }

func (a axis) position(value float64) float64 {
	if a.share {
		return math.Log(value / (1 - value))
	}
	return math.Log(value)
}

func (a axis) value(position float64) float64 {
	if a.share {
		return 1 / (1 + math.Exp(-position))
	}
	return math.Exp(position)
}

// The quantities that a curve holds.
const (
	index = iota
	correlation
)

// saturated is how near 0 or 1 an index must be for the curve to end there.
const saturated = 1e-6

// A curve interpolates the index and the correlation of a family. Their log odds
// are nearly linear in the parameter's position, so a few dozen members suffice.
type curve struct {
	family crv.Family
	opt    Options
	axis
	nodes []node // by position
}

type node struct {
	position float64
	values   [2]float64
	absErr   float64 // of the values
	// miss bounds the error of the curve from the node before up to this one.
	miss float64
}

// odds are log odds that stay finite at 0 and 1.
func odds(x float64) float64 { return math.Log((x + saturated) / (1 - x + saturated)) }

func fromOdds(y float64) float64 {
	return min(max((1+2*saturated)/(1+math.Exp(-y))-saturated, 0), 1)
}

// newCurve covers the family from its middle outwards, until a member is past all
// that the law needs, or the range or the index is at its end.
func newCurve(ctx context.Context, family crv.Family, opt Options) (*curve, error) {
	c := &curve{family: family, opt: opt, axis: axis{share: family.High <= 1}}
	low, high := max(c.position(family.Low), -farthest), min(c.position(family.High), farthest)
	middle, err := c.member(ctx, min(max(0, low), high))
	if err != nil {
		return nil, err
	}
	var sides [2][]node
	err = study.Each(ctx, 2, opt.Workers, nil, func(k int) (err error) {
		n, side := middle, float64(2*k-1)
		for step := 1.0; err == nil && n.position != []float64{low, high}[k]; step *= 1.25 {
			if len(sides[k]) >= stencil/2 && (gap(n.values[index]) < saturated || c.passed(middle, n)) {
				break
			}
			n, err = c.member(ctx, min(max(n.position+side*step, low), high))
			sides[k] = append(sides[k], n)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.add(slices.Concat(sides[0], sides[1], []node{middle}))
	if err := c.refine(ctx); err != nil {
		return nil, err
	}
	return c, c.checkMonotone()
}

const (
	farthest  = 30 // position: a share beyond it would round to 1
	stencil   = 6  // nodes under one interpolating polynomial
	mostNodes = 400
)

// gap is how far an index is from the nearer of 0 and 1.
func gap(index float64) float64 { return min(index, 1-index) }

func (c *curve) member(ctx context.Context, position float64) (node, error) {
	value := min(max(c.value(position), c.family.Low), c.family.High)
	model, err := c.family.At(value)
	if err == nil {
		err = model.Prepare(ctx)
	}
	if err != nil {
		return node{}, err
	}
	r, err := analytic.Index(model)
	if err != nil {
		return node{}, err
	}
	// The mean over all pairs of coordinates: Scatter is (d − 1)·variance·(1 − that).
	rho := 1 - model.Scatter()/float64(model.Dim()-1)/model.Marginal().Moment(2)
	return node{position: position, values: [2]float64{r.Index, min(max(rho, 0), 1)}, absErr: r.Error}, nil
}

// lawAt returns the distribution function of the law given, at a node.
func (c *curve) lawAt(n node) float64 {
	if c.opt.OnIndex {
		return c.opt.Law.CDF(n.values[index])
	}
	return c.opt.Law.CDF(c.value(n.position))
}

// inTail reports whether two nodes both lie in a tail of the law that has that chance.
func (c *curve) inTail(a, b node, chance float64) bool {
	p, q := c.lawAt(a), c.lawAt(b)
	return max(p, q) < chance || min(p, q) > 1-chance
}

// passed reports whether the law needs nothing beyond a node, as seen from the middle.
func (c *curve) passed(middle, n node) bool {
	rising := n.position > middle.position
	if c.opt.OnIndex {
		rising = n.values[index] > middle.values[index]
	}
	return rising && c.lawAt(n) > 1-negligible || !rising && c.lawAt(n) < negligible
}

// after returns the place of the first node at or after a position, or else of the last.
func (c *curve) after(position float64) int {
	place, _ := slices.BinarySearchFunc(c.nodes, position, func(n node, x float64) int { return cmp.Compare(n.position, x) })
	return min(place, len(c.nodes)-1)
}

func (c *curve) add(nodes []node) {
	c.nodes = append(c.nodes, nodes...)
	slices.SortFunc(c.nodes, func(a, b node) int { return cmp.Compare(a.position, b.position) })
}

// refine computes the middle of each interval, and halves those where the
// interpolant missed it. The middle then joins the nodes.
func (c *curve) refine(ctx context.Context) error {
	type interval struct{ from, to node }
	var open []interval
	for i := range len(c.nodes) - 1 {
		open = append(open, interval{c.nodes[i], c.nodes[i+1]})
	}
	for len(open) > 0 {
		if len(c.nodes)+len(open) > mostNodes {
			return fmt.Errorf("the index is too rough a function of %s to interpolate", c.family.Key)
		}
		middles := make([]node, len(open))
		progress := func(done, total int64) { c.opt.Progress.Tell(len(c.nodes)+int(done), len(c.nodes)+int(total)) }
		err := study.Each(ctx, len(open), c.opt.Workers, progress, func(i int) (err error) {
			middles[i], err = c.member(ctx, (open[i].from.position+open[i].to.position)/2)
			return err
		})
		if err != nil {
			return err
		}
		var next []interval
		for i, m := range middles {
			miss := c.missAt(m)
			// Near 0 and 1 the tolerance shrinks, so that the inverse keeps its digits there.
			from, to, tolerance := open[i].from, open[i].to, 1e-4*max(gap(m.values[index]), gap(m.values[correlation]), 1e-2)
			if c.inTail(from, to, c.opt.Tail) {
				tolerance = 1e-4
			}
			if miss <= tolerance+4*m.absErr {
				middles[i].miss, c.nodes[c.after(to.position)].miss = miss+m.absErr, miss+m.absErr
			} else {
				next = append(next, interval{from, m}, interval{m, to})
			}
		}
		c.add(middles)
		open = next
	}
	return nil
}

// missAt returns how far the curve is from a member.
func (c *curve) missAt(n node) float64 {
	return max(math.Abs(c.at(index, n.position)-n.values[index]), math.Abs(c.at(correlation, n.position)-n.values[correlation]))
}

func (c *curve) checkMonotone() error {
	for i, n := range c.nodes[1:] {
		if before := c.nodes[i]; c.direction()*(before.values[index]-n.values[index]) > before.absErr+n.absErr+saturated {
			return fmt.Errorf("the index turns round near %s = %.3g, so a law of the one does not match one law of the other", c.family.Key, c.value(before.position))
		}
	}
	return nil
}

func (c *curve) ends() (first, last node) { return c.nodes[0], c.nodes[len(c.nodes)-1] }

// direction is 1 if the index rises with the parameter, and otherwise −1.
func (c *curve) direction() float64 {
	first, last := c.ends()
	return math.Copysign(1, last.values[index]-first.values[index])
}

// at interpolates a quantity by Lagrange's formula. Past the ends its log odds go straight on.
func (c *curve) at(quantity int, position float64) float64 {
	first, last := c.ends()
	start := max(min(c.after(position)-stencil/2, len(c.nodes)-stencil), 0)
	near, sum := c.nodes[start:min(start+stencil, len(c.nodes))], 0.0
	if position < first.position {
		near, position = near[:2], max(position, -1e3)
	} else if position > last.position {
		near, position = near[len(near)-2:], min(position, 1e3)
	}
	for i, n := range near {
		term := odds(n.values[quantity])
		for j, other := range near {
			if j != i {
				term *= (position - other.position) / (n.position - other.position)
			}
		}
		sum += term
	}
	return fromOdds(sum)
}

// positionOf inverts the index. It is infinite past the ends.
func (c *curve) positionOf(target float64) float64 {
	first, last := c.ends()
	miss := func(position float64) float64 { return c.direction() * (odds(c.at(index, position)) - odds(target)) }
	switch {
	case miss(first.position) > 0:
		return math.Inf(-1)
	case miss(last.position) < 0:
		return math.Inf(1)
	}
	return roots.Crossing(miss, (first.position+last.position)/2, first.position, last.position)
}
