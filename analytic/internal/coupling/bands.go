package coupling

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// standardErrors of a quadrature are stated as its error.
	standardErrors = 4
	// leastNodes is the fewest nodes of a quadrature in one band.
	leastNodes = 12
)

// A band holds arcs whose jumps are about equally far apart.
type band struct {
	arcs       []arc
	cumulative []float64 // of their masses
	typicalSq  float64   // about the squared distance between their jumps
	moment     float64   // about their ∫‖jump‖ᵖ
	small      bool      // both jumps are too small to be drawn
}

func (b *band) rate() float64 { return b.cumulative[len(b.cumulative)-1] }

func (b *band) cost(order float64) float64 { return b.rate() * power(b.typicalSq, order) }

// arcAt returns the arc at a share of the band's mass.
func (b *band) arcAt(share float64) arc {
	i, _ := slices.BinarySearch(b.cumulative, share*b.rate())
	return b.arcs[min(i, len(b.arcs)-1)]
}

// A pairing is a coupling of the boxes of a cloud.
type pairing struct {
	*cloud
	bands []*band
	// centralPowers is ∫Σxᵢᵖ over each side of the arcs, with each jump at the centre of its box.
	centralPowers [2]float64
}

// centreSq is the squared distance between the centres of an arc's boxes.
func (c *cloud) centreSq(a arc) float64 { return distanceSq(c.point(a.boxes[0]), c.point(a.boxes[1])) }

// extentSq is about the squared length of the longer jumps of an arc.
func (c *cloud) extentSq(a arc) (most float64) {
	for _, box := range a.boxes {
		most = max(most, lengthSq(c.point(box))+12*c.spread(box))
	}
	return most
}

// newPairing sorts arcs into bands. jitter is the share of the boxes' spread that
// shows in the distance between their jumps.
func newPairing(c *cloud, arcs [][]arc, jitter, smallSq float64) *pairing {
	bands := map[int]*band{}
	var b *band
	last := math.MinInt
	for _, list := range arcs {
		for _, a := range list {
			if !(a.mass > 0) {
				continue
			}
			_, octave := math.Frexp(c.centreSq(a) + jitter*(c.spread(a.boxes[0])+c.spread(a.boxes[1])) + 0x1p-200)
			extentSq := c.extentSq(a)
			key, small := 2*octave, extentSq < smallSq
			if small {
				key++
			}
			if key != last {
				last, b = key, bands[key]
				if b == nil {
					b = &band{typicalSq: math.Ldexp(0.7, octave), small: small}
					bands[key] = b
				}
			}
			b.arcs, b.moment = append(b.arcs, a), b.moment+a.mass*power(extentSq, c.order)
		}
	}
	p := &pairing{cloud: c}
	for _, key := range slices.Sorted(maps.Keys(bands)) {
		b, sum := bands[key], 0.0
		b.cumulative = make([]float64, len(b.arcs))
		for i, a := range b.arcs {
			sum += a.mass
			b.cumulative[i] = sum
			for side, box := range a.boxes {
				p.centralPowers[side] += a.mass * c.centralPower(box)
			}
		}
		p.bands = append(p.bands, b)
	}
	return p
}

// A node of a quadrature holds a function's values at a random pair of jumps of
// an arc, and at its mirror image in the two boxes.
type node struct {
	arc
	values [2]float64
	powers [2]float64 // the means of Σxᵢᵖ and of Σyᵢᵖ over the two
}

// An integrand is a function of a pair of sorted jumps.
type integrand func(b *band, a arc, x, y []float64) float64

// sample evaluates an integrand at about count nodes, band by band. Each band has
// nodes for its share of the cost, stratified along its arcs. Some go by the size of
// the jumps instead, in case they are further apart than their boxes' centres suggest.
func (p *pairing) sample(ctx context.Context, count int, newIntegrand func() integrand) ([][]node, error) {
	const insurance = 0.2
	cost, moment := 0x1p-1000, 0x1p-1000
	for _, b := range p.bands {
		cost, moment = cost+b.cost(p.order), moment+b.moment
	}
	if !(cost+moment < math.Inf(1)) {
		return nil, errors.New("the jumps that carry the cost are beyond the range of floating point")
	}
	nodes, starts := make([][]node, len(p.bands)), []int{0}
	for k, b := range p.bands {
		share := (1-insurance)*b.cost(p.order)/cost + insurance*b.moment/moment
		nodes[k] = make([]node, leastNodes+int(float64(count)*share))
		starts = append(starts, starts[k]+len(nodes[k]))
	}
	return nodes, each(ctx, starts[len(nodes)], func() func(int) {
		var makers [2]jumpMaker
		f := newIntegrand()
		return func(task int) {
			k, _ := slices.BinarySearch(starts[1:], task+1)
			free := stream{source: *rand.NewPCG(uint64(task)*0x9e3779b97f4a7c15, uint64(task))}
			i, b := task-starts[k], p.bands[k]
			n := &nodes[k][i]
			n.arc = b.arcAt((float64(i) + free.next()) / float64(len(nodes[k])))
			for m := range n.values {
				x, y := p.jump(n.boxes[0], free, &makers[0]), p.jump(n.boxes[1], free, &makers[1])
				n.values[m] = f(b, n.arc, x, y)
				n.powers[0] += powerSum(x, p.order) / 2
				n.powers[1] += powerSum(y, p.order) / 2
				free.mirror = ^free.mirror
			}
		}
	})
}

// An estimate is an integral, with the variance of its quadrature.
type estimate struct{ value, variance float64 }

func (e estimate) plus(f estimate) estimate {
	return estimate{e.value + f.value, e.variance + f.variance}
}
func (e estimate) margin() float64 { return standardErrors * math.Sqrt(e.variance) }
func (e estimate) high() float64   { return e.value + e.margin() }
func (e estimate) low() float64    { return e.value - e.margin() }

// integrate takes the variance from the differences between neighbouring strata,
// which errs on the high side.
func (b *band) integrate(nodes []node, f func(node) float64) (e estimate) {
	weight, last := b.rate()/float64(len(nodes)), 0.0
	for i, n := range nodes {
		term := weight * f(n)
		e.value += term
		if i > 0 {
			e.variance += (term - last) * (term - last) / 2
		}
		last = term
	}
	return e
}

// moment returns ∫‖x − y‖ᵏ over a band, from nodes that hold squared distances. The
// boxes' centres give most of it, so the nodes need only give the difference.
func (p *pairing) moment(b *band, nodes []node, k float64) estimate {
	e := b.integrate(nodes, func(n node) float64 {
		return (power(n.values[0], k)+power(n.values[1], k))/2 - power(p.centreSq(n.arc), k)
	})
	for _, a := range b.arcs {
		e.value += a.mass * power(p.centreSq(a), k)
	}
	return e
}

// A quadrature is an integral over a pairing, with what its nodes make of the two margins.
type quadrature struct {
	estimate
	margins [2]estimate
}

// integral returns the integral of a function over the pairing, from about count nodes.
func (p *pairing) integral(ctx context.Context, count int, newIntegrand func() integrand) (quadrature, error) {
	nodes, err := p.sample(ctx, count, newIntegrand)
	if err != nil {
		return quadrature{}, err
	}
	var sum estimate
	for k, b := range p.bands {
		sum = sum.plus(b.integrate(nodes[k], func(n node) float64 { return (n.values[0] + n.values[1]) / 2 }))
	}
	return quadrature{sum, p.margins(nodes)}, nil
}
