package prior

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
)

// newCurve chooses the nodes that interpolate a family's index and correlation. It
// steps from the middle outwards, until a member is past all that the law needs, or
// the range or the index is at its end. Then it halves intervals until they are accurate.
func newCurve(ctx context.Context, family crv.Family, opt Options) (*curve, error) {
	c := &curve{family: family, opt: opt, axis: axis{proportion: family.High <= 1}}
	low, high := max(c.position(family.Low), -farthest), min(c.position(family.High), farthest)
	middle, err := c.member(ctx, min(max(0, low), high))
	if err != nil {
		return nil, err
	}
	var sides [2][]node
	err = study.Each(ctx, 2, opt.Workers, nil, func(k int) (err error) {
		n, side := middle, float64(2*k-1)
		for step := 1.0; err == nil && n.position != []float64{low, high}[k]; step *= stepGrowth {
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
	farthest  = 30 // position: a proportion beyond it would round to 1
	stencil   = 6  // nodes under one interpolating polynomial
	mostNodes = 400
	// stepGrowth lengthens the steps outwards, where the log odds are straighter.
	stepGrowth = 1.25
)

// member computes the node at a position.
func (c *curve) member(ctx context.Context, position float64) (node, error) {
	value := min(max(c.value(position), c.family.Low), c.family.High)
	model, err := c.family.At(value)
	if err == nil {
		err = cmp.Or(model.Validate(), model.Prepare(ctx))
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

func (c *curve) add(nodes []node) {
	c.nodes = append(c.nodes, nodes...)
	slices.SortFunc(c.nodes, func(a, b node) int { return cmp.Compare(a.position, b.position) })
}

// refine computes the middle of each interval, and halves those where the
// interpolant is too far from it. The middle then joins the nodes.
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
			from, to, absErr := open[i].from, open[i].to, c.errorAt(m)
			if absErr <= c.tolerance(from, m, to) {
				middles[i].interpolationErr = absErr + m.absErr
				c.nodes[c.after(to.position)].interpolationErr = absErr + m.absErr
			} else {
				next = append(next, interval{from, m}, interval{m, to})
			}
		}
		c.add(middles)
		open = next
	}
	return nil
}

// tolerance returns the error allowed at the middle of an interval. Near 0 and 1 it
// shrinks, so that the inverse keeps its digits, except in the tails beyond the grid.
func (c *curve) tolerance(from, middle, to node) float64 {
	const (
		relative = 1e-4 // a prior is worth four decimals
		leastGap = 1e-2 // so that no tolerance is below saturated
		noise    = 4    // in errors of one node, which interpolation magnifies
	)
	scale := max(gap(middle.values[index]), gap(middle.values[correlation]), leastGap)
	if c.inTail(from, to, c.opt.tail()) {
		scale = 1
	}
	return relative*scale + noise*middle.absErr
}

func (c *curve) checkMonotone() error {
	for i, n := range c.nodes[1:] {
		before := c.nodes[i]
		if c.direction()*(before.values[index]-n.values[index]) > before.absErr+n.absErr+saturated {
			return fmt.Errorf("the index turns round near %s = %.3g, so a law of the one does not match one law of the other",
				c.family.Key, c.value(before.position))
		}
	}
	return nil
}
