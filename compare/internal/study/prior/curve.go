package prior

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// A curve interpolates the index and the correlation of a family. Their log odds
// are nearly linear in the parameter's position, so a few dozen members suffice.
type curve struct {
	family crv.Family
	opt    Options
	axis
	nodes []node // by position
}

// A node is one member of the family, computed exactly.
type node struct {
	position float64
	values   [2]float64
	absErr   float64 // of the values
	// interpolationErr bounds the error of the curve from the node before up to this one.
	interpolationErr float64
}

// The quantities that a curve holds.
const (
	index = iota
	correlation
)

// saturated is how near 0 or 1 an index must be for the curve to end there.
const saturated = 1e-6

// gap is how far an index is from the nearer of 0 and 1.
func gap(index float64) float64 { return min(index, 1-index) }

// odds are log odds that stay finite at 0 and 1.
func odds(x float64) float64 { return math.Log((x + saturated) / (1 - x + saturated)) }

func fromOdds(y float64) float64 {
	return min(max((1+2*saturated)/(1+math.Exp(-y))-saturated, 0), 1)
}

// after returns the place of the first node at or after a position, or else of the last.
func (c *curve) after(position float64) int {
	place, _ := slices.BinarySearchFunc(c.nodes, position, func(n node, x float64) int { return cmp.Compare(n.position, x) })
	return min(place, len(c.nodes)-1)
}

// errorAt returns how far the curve is from a member.
func (c *curve) errorAt(n node) float64 {
	return max(math.Abs(c.at(index, n.position)-n.values[index]), math.Abs(c.at(correlation, n.position)-n.values[correlation]))
}

func (c *curve) ends() (first, last node) { return c.nodes[0], c.nodes[len(c.nodes)-1] }

// covers reports whether a position lies between the ends.
func (c *curve) covers(position float64) bool {
	first, last := c.ends()
	return first.position <= position && position <= last.position
}

// direction is 1 if the index rises with the parameter, and otherwise −1.
func (c *curve) direction() float64 {
	first, last := c.ends()
	return math.Copysign(1, last.values[index]-first.values[index])
}

// at interpolates a quantity by Lagrange's formula. Past the ends its log odds go straight on.
func (c *curve) at(quantity int, position float64) float64 {
	const farOut = 1e3 // past the logarithm of any number, yet finite
	first, last := c.ends()
	start := max(min(c.after(position)-stencil/2, len(c.nodes)-stencil), 0)
	near, sum := c.nodes[start:min(start+stencil, len(c.nodes))], 0.0
	if position < first.position {
		near, position = near[:2], max(position, -farOut)
	} else if position > last.position {
		near, position = near[len(near)-2:], min(position, farOut)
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
	excess := func(position float64) float64 { return c.direction() * (odds(c.at(index, position)) - odds(target)) }
	switch {
	case excess(first.position) > 0:
		return math.Inf(-1)
	case excess(last.position) < 0:
		return math.Inf(1)
	}
	return roots.Crossing(excess, (first.position+last.position)/2, first.position, last.position)
}
