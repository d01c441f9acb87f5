package coupling

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
)

// Norm bounds (∫‖x − y‖ᵏ)^(1/k) over the whole coupling from above, quadrature
// included. It is +Inf if a model has no moment of that order.
func (s *Solution) Norm(k float64) float64 {
	if !s.hasMoment(k) {
		return math.Inf(1)
	}
	if k == s.order {
		return s.unit * math.Pow(s.cost.high()+s.cutCost(k), 1/k)
	}
	var sum estimate
	for i, b := range s.bands {
		sum = sum.plus(s.moment(b, s.nodes[i], k))
	}
	if !s.same {
		sum.value += s.discrepancyAt(k)
	}
	return s.unit * math.Pow(max(sum.high(), 0)+s.cutCost(k), 1/k)
}

func (p *problem) hasMoment(k float64) bool {
	return !slices.ContainsFunc(slices.Concat(p.parts[0], p.parts[1]), func(s *cutPart) bool {
		return math.IsInf(s.LogNormMomentBelow(k, math.Inf(1)), 1)
	})
}

// Coupling returns the solution in the form that can be drawn.
func (s *Solution) Coupling(ctx context.Context) (crv.Coupling, error) {
	order, dim := s.order, len(s.classOf)
	c := crv.Coupling{Dim: dim}
	var rest estimate
	var small []arc
	for i, b := range s.bands {
		if b.small {
			rest, small = rest.plus(s.moment(b, s.nodes[i], order)), append(small, b.arcs...)
			continue
		}
		norm := func(k float64) float64 {
			if !s.hasMoment(k) {
				return math.Inf(1)
			}
			return s.unit * math.Pow(max(s.moment(b, s.nodes[i], k).high(), 0)/b.rate(), 1/k)
		}
		c.Bands = append(c.Bands, jumppair.Band{Rate: b.rate(), Norm: norm, Work: s.work(s.nodes[i]), NewDrawer: s.drawer(b)})
	}
	unit := math.Pow(s.unit, order)
	c.RestCost = [2]float64{max(rest.low(), 0) * unit, (rest.high() + s.cutCost(order)) * unit}
	for side := range c.Rest {
		var err error
		if c.Rest[side], err = s.remainder(ctx, side, small); err != nil {
			return crv.Coupling{}, err
		}
	}
	return c, nil
}

// work returns about how many numbers a pair of a band takes.
func (s *Solution) work(nodes []node) float64 {
	const overhead = 20 // finding the arc, and the corners of its boxes
	var sum float64
	for _, n := range nodes {
		for _, box := range n.boxes {
			if box != origin {
				sum += s.blocks[box/perBlock].work()
			}
		}
	}
	return overhead + sum/float64(len(nodes))
}

func (s *Solution) drawer(b *band) func() func(*rand.Rand, *jumppair.Jump, *jumppair.Jump) {
	return func() func(*rand.Rand, *jumppair.Jump, *jumppair.Jump) {
		var makers [2]jumpMaker
		places := slices.Concat(s.classes...)
		return func(random *rand.Rand, first, second *jumppair.Jump) {
			a := b.arcAt(random.Float64())
			free := stream{source: *rand.NewPCG(random.Uint64(), random.Uint64())}
			x, y := s.jump(a.boxes[0], free, &makers[0]), s.jump(a.boxes[1], free, &makers[1])
			// One random permutation of each class undoes the sorting of both jumps.
			for i := range max(len(x), len(y)) {
				class := s.classOf[places[i]]
				j := i + random.IntN(s.starts[class]+len(s.classes[class])-i)
				places[i], places[j] = places[j], places[i]
			}
			for i := range x {
				x[i] *= s.unit
			}
			for i := range y {
				y[i] *= s.unit
			}
			*first, *second = jumppair.Jump{Places: places[:len(x)], Values: x}, jumppair.Jump{Places: places[:len(y)], Values: y}
		}
	}
}

// remainder describes one side's jumps that are cut, exactly, and those of the small
// arcs, by two mirrored pairs of jumps from each.
func (s *Solution) remainder(ctx context.Context, side int, small []arc) (jumppair.Remainder, error) {
	means, squares := make([]estimate, len(s.classes)), make([]float64, len(s.classes))
	places, sums := slices.Concat(s.classes...), make([][2]float64, len(s.classes))
	var j jumpMaker
	var free stream
	for _, a := range small {
		if err := ctx.Err(); err != nil {
			return jumppair.Remainder{}, err
		}
		clear(sums)
		for trial := range 4 {
			free.mirror = ^free.mirror
			if trial%2 == 0 {
				free.source.Seed(free.source.Uint64(), uint64(trial))
			}
			for i, x := range s.jump(a.boxes[side], free, &j) {
				class := s.classOf[places[i]]
				share := a.mass / 4 / float64(len(s.classes[class]))
				sums[class][trial/2] += share * x * s.unit
				squares[class] += share * x * x * s.unit * s.unit
			}
		}
		for class, sum := range sums {
			means[class] = means[class].plus(estimate{sum[0] + sum[1], (sum[0] - sum[1]) * (sum[0] - sum[1])})
		}
	}
	r := jumppair.Remainder{Mean: make([]float64, len(places))}
	variances := make([]float64, len(places))
	for i, class := range s.classOf {
		r.Mean[i], variances[i] = means[class].value, 1.1*squares[class]
		r.Deviation = math.Hypot(r.Deviation, means[class].margin())
	}
	for _, from := range s.parts[side] {
		mean, variance := math.Exp(from.LogMomentBelow(1, from.logCut())), math.Exp(from.LogMomentBelow(2, from.logCut()))
		for _, group := range from.Groups {
			for place, i := range group {
				r.Mean[i] += from.Factor(place) * mean
				variances[i] += from.Factor(place) * from.Factor(place) * variance
			}
		}
		r.Accuracy = max(r.Accuracy, 1e-9+from.Size.Accuracy())
	}
	for class, mean := range means {
		r.Accuracy = max(r.Accuracy, mean.margin()/s.models[side].MarginalOf(s.classes[class][0]).Moment(1))
	}
	r.Variance = slices.Max(variances)
	return r, nil
}
