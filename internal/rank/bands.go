package rank

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
)

// stride is the ratio of the arrival times at the two ends of a band, before any split.
const stride = 4

func (c *cut) bands() (bands []jumppair.Band) {
	var kernels *kernelBounds
	for i := range c.parts {
		p := c.parts[i]
		lastArrival := p.Size.TailAtLog(c.logSizes[i])
		switch {
		case !(lastArrival > 0):
		case p.OnRay():
			bands = append(bands, c.rayOf(p).bands(0, lastArrival)...)
		default:
			if kernels == nil {
				kernels = &kernelBounds{c, c.fourthMoment()}
			}
			bands = append(bands, kernels.bands(p, lastArrival)...)
		}
	}
	if c.lastPartner > c.lastOwn {
		bands = append(bands, c.alone().bands(c.lastOwn, c.lastPartner)...)
	}
	return bands
}

// band returns the pairs of a part that arrive between two times.
func (c *cut) band(p *series.Part, from, to float64, norm func(k float64) float64, newDrawer func() drawer) jumppair.Band {
	return jumppair.Band{Rate: float64(len(p.Groups)) * (to - from), Norm: norm, Work: c.work(p), NewDrawer: newDrawer}
}

// A ray is a series whose jumps are size·v. Both the size and the partner fall with
// the arrival time, so a band's two ends bound the distance of all its pairs.
type ray struct {
	order, dim float64
	// v is mean·(1, …, 1) plus a vector of length across.
	mean, across float64
	at           func(arrival float64) knot
	band         func(from, to float64, norm func(k float64) float64) jumppair.Band
}

// A knot is the size of the jump that arrives at a time, and that of its partner.
type knot struct{ arrival, size, partner float64 }

func (c *cut) rayOf(p *series.Part) ray {
	d := float64(c.model.Dim())
	r := ray{order: c.order, dim: d, mean: p.SumBound / d}
	squared := (d - float64(len(p.Groups[0]))) * r.mean * r.mean
	for j := range p.Groups[0] {
		squared += (p.Factor(j) - r.mean) * (p.Factor(j) - r.mean)
	}
	r.across = math.Sqrt(squared)
	knotOf := func(arrival, size float64) knot {
		return knot{arrival, size, c.partnerOf(p, arrival, p.SumBound*size, nil)}
	}
	// Knots are too few to pay for a table of the sizes.
	r.at = func(arrival float64) knot { return knotOf(arrival, p.Size.InverseTail(arrival)) }
	// The tolerance is above the noise of the tables that the values come from.
	partner := lookup.Within(func(arrival float64) float64 { return knotOf(arrival, p.SizeTable().At(arrival)).partner }, 3e-10, 1e-300)
	r.band = func(from, to float64, norm func(float64) float64) jumppair.Band {
		return c.band(p, from, to, norm, func() drawer { return c.rayDrawer(p, partner, from, to) })
	}
	return r
}

// alone is the series of the partner's jumps that come from the origin.
func (c *cut) alone() ray {
	return ray{
		order: c.order, dim: float64(c.model.Dim()),
		at: func(arrival float64) knot { return knot{arrival, 0, c.target.InverseTail(arrival)} },
		band: func(from, to float64, norm func(float64) float64) jumppair.Band {
			return jumppair.Band{Rate: to - from, Norm: norm, Work: 2, NewDrawer: func() drawer { return c.aloneDrawer(from, to) }}
		},
	}
}

// distance is ‖size·v − partner·(1, …, 1)‖.
func (r ray) distance(size, partner float64) float64 {
	return math.Hypot(r.across*size, math.Sqrt(r.dim)*(r.mean*size-partner))
}

// lengths is the sum of the lengths of a jump and a partner.
func (r ray) lengths(size, partner float64) float64 {
	return r.distance(size, 0) + r.distance(0, partner)
}

// widest bounds the distance from an early knot to a late one. The distance is
// convex, so it peaks at a corner of their box. The rest allows for the tables' error.
func (r ray) widest(early, late knot) float64 {
	return 1e-8*r.lengths(early.size, early.partner) +
		max(r.distance(early.size, late.partner), r.distance(late.size, early.partner), r.distance(early.size, early.partner), r.distance(late.size, late.partner))
}

// logCost is the logarithm of the cost of so many pairs at a distance.
func (r ray) logCost(pairs, distance float64) float64 {
	return math.Log(pairs) + r.order*math.Log(distance)
}

// knots returns knots a stride apart, in order. It leaves out first arrivals that are
// too rare to be drawn and, beside the rest, cost nothing.
func (r ray) knots(from, to float64) []knot {
	const rare, rarest, negligible, huge = 1e-20, 1e-280, 30, 1e150
	knots, peak := []knot{r.at(to)}, math.Inf(-1)
	for k := knots[0]; k.arrival > from; {
		k = r.at(max(k.arrival/stride, from))
		knots = append(knots, k)
		length := r.lengths(k.size, k.partner)
		height := r.logCost(k.arrival, length)
		peak = max(peak, height)
		if k.arrival < rare && (height < peak-negligible || k.arrival < rarest || length > huge) {
			break
		}
	}
	slices.Reverse(knots)
	return knots
}

// bands splits the arrivals between two times into bands of nearly one distance.
func (r ray) bands(from, to float64) (bands []jumppair.Band) {
	knots := r.knots(from, to)
	costs := make([]float64, len(knots)-1)
	for i := range costs {
		costs[i] = r.logCost(knots[i+1].arrival-knots[i].arrival, max(r.widest(knots[i], knots[i]), r.widest(knots[i+1], knots[i+1])))
	}
	// A band this cheap is not worth a split.
	slight := floats.Max(costs) + math.Log(1e-4)
	// Distances within this ratio have costs within a factor 1.65.
	ratio, smallStep := 1+0.5/r.order, min(0.05, 0.25/r.order)

	var split func(early, late knot)
	split = func(early, late knot) {
		widest, first, last := r.widest(early, late), r.widest(early, early), r.widest(late, late)
		step := r.lengths(early.size-late.size, early.partner-late.partner)
		switch pairs := late.arrival - early.arrival; {
		case step <= smallStep*r.lengths(early.size, early.partner):
			// Nearly equal measures stay far closer than the corners of any box.
			widest = min(widest, ratio*max(first, last))
		case widest > ratio*min(first, last) && r.logCost(pairs, widest) > slight && pairs > 1e-12*late.arrival:
			middle := r.at(math.Sqrt(early.arrival) * math.Sqrt(late.arrival))
			split(early, middle)
			split(middle, late)
			return
		}
		bands = append(bands, r.band(early.arrival, late.arrival, func(float64) float64 { return widest }))
	}
	for i := range costs {
		split(knots[i], knots[i+1])
	}
	return bands
}
