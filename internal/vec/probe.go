package vec

import "math"

// A Probe looks for the arcs of least Slack from a pack of points x, whose
// potentials are u, to points y with potentials v.
type Probe struct {
	Hi, Lo Pack // u
	Upper  Pack // u, rounded up by more than the rounding of a slack
	X      []Pack
	// Best lists the least slacks so far, in increasing order. The last is the
	// limit that an arc must beat. It must not be empty.
	Best []Arcs
}

// Arcs holds an arc for each point of a pack: its slack, and the number of its y.
type Arcs struct{ Slack, To Pack }

func (p *Probe) limit() *Pack { return &p.Best[len(p.Best)-1].Slack }

// Offer lists the arcs to the points first, first + 1 and so on, if they beat the
// limit. It takes their costs, their potentials v, and those rounded up, by which
// it passes over most arcs without working out the slack.
func (p *Probe) Offer(costs []Pack, v []Wide, upper []float64, first int) {
	if len(costs) > 0 {
		offer(p, costs, v[:len(costs):len(v)], upper[:len(costs):len(upper)], float64(first))
	}
}

func offerPlain(p *Probe, costs []Pack, v []Wide, upper []float64, first float64) {
	limit := p.limit()
	for j, above := range upper {
		for lane, cost := range &costs[j] {
			if cost-above-p.Upper[lane] < limit[lane] {
				p.insert(lane, Slack(cost, Wide{p.Hi[lane], p.Lo[lane]}, v[j]), first+float64(j))
			}
		}
	}
}

func (p *Probe) insert(lane int, slack, to float64) {
	for k := range p.Best {
		if a := &p.Best[k]; slack < a.Slack[lane] {
			a.Slack[lane], a.To[lane], slack, to = slack, to, a.Slack[lane], a.To[lane]
		}
	}
}

// An Axis describes a box of points y along one coordinate, and a function f on
// the box. With z = y − Centre, f is
//
//	Σ (1 − Bend)·z² − 2·Pull·z   for ParabolaMargin,
//	Σ Bend·z                     for TangentMargin.
//
// The margin of a box is a lower bound on cost(x, y) − f(y) − u(x) − limit(x),
// over the box and the pack. The kernels know the order of the fields.
type Axis struct {
	Centre, Half float64
	Pull         float64 // from the centre to the x that is likeliest to go there
	Bend, Unbend float64 // for ParabolaMargin, Bend is positive and Unbend is 1/Bend
}

// ParabolaMargin returns the margin of a box when the cost is |x − y|², taken
// keep times at the centre to allow for rounding. Along each axis, cost − f is a
// convex parabola.
func (p *Probe) ParabolaMargin(box []Axis, keep float64) float64 {
	return parabolaMargin(p, box, keep)
}

func parabolaMarginPlain(p *Probe, box []Axis, keep float64) float64 {
	var length, rest Pack
	for k, a := range box {
		for lane, x := range &p.X[k] {
			d := x - a.Centre
			e := math.Abs(d - a.Pull)
			z := math.Float64frombits(min(math.Float64bits(e*a.Unbend), math.Float64bits(a.Half))) // neither is negative
			length[lane] += float64(d * d)
			rest[lane] += float64(z * (float64(a.Bend*z) - (e + e)))
		}
	}
	least, limit := math.Inf(1), p.limit()
	for lane := range PackSize {
		least = lower(least, float64(length[lane]*keep)+rest[lane]-p.Upper[lane]-limit[lane])
	}
	return least
}

// lower is min, but passes over a margin that is NaN.
func lower(least, margin float64) float64 {
	if margin < least {
		return margin
	}
	return least
}

// likeliest returns the place z in the box to which x is likeliest to go, and the
// move to there.
func (a *Axis) likeliest(x float64) (z, move float64) {
	d := x - a.Centre
	z = min(max(d-a.Pull, -a.Half), a.Half)
	return z, z - d
}

// Likeliest sets the squared lengths of the moves from each x to the place in the
// box where it is likeliest to go.
func (p *Probe) Likeliest(lengths *Pack, box []Axis) {
	likeliest(p, box, lengths)
}

func likeliestPlain(p *Probe, box []Axis, lengths *Pack) {
	*lengths = Pack{}
	for k := range box {
		for lane, x := range &p.X[k] {
			_, move := box[k].likeliest(x)
			lengths[lane] += float64(move * move)
		}
	}
}

// TangentMargin returns the margin of a box when the cost is |x − y|^order. The
// cost is convex in y, so it lies above its tangent plane at the likeliest place,
// where it has the given lengths and costs. Each term gives up the share rounding.
func (p *Probe) TangentMargin(box []Axis, lengths, costs *Pack, order, rounding float64) float64 {
	return tangentMargin(p, box, lengths, costs, order, rounding)
}

func tangentMarginPlain(p *Probe, box []Axis, lengths, costs *Pack, order, rounding float64) float64 {
	least, limit := math.Inf(1), p.limit()
	for lane, cost := range costs {
		factor := order * cost / max(lengths[lane], 0x1p-1000)
		rest, size := 0.0, cost
		for k := range box {
			a := &box[k]
			z, move := a.likeliest(p.X[k][lane])
			gradient := float64(factor * move)
			rest += float64(gradient*z) + float64(math.Abs(gradient-a.Bend)*a.Half)
			size += float64(math.Abs(gradient) * a.Half)
		}
		least = lower(least, cost-rest-float64(rounding*size)-p.Upper[lane]-limit[lane])
	}
	return least
}
