package crv

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// momentOrders spans the orders of the moments that a rule in x keeps, up to the largest of a distance.
var momentOrders = []float64{0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 70, 100}

// probeSpacing is the step in log s between two probes. The narrowest peak of a named
// density, times s¹⁰⁰, has a standard deviation of 0.07.
const probeSpacing = 0.2

// densityProbes are a recipe's Lévy density at many sizes, as functions of x. A rule that
// integrates them has the right tail everywhere, and with it every moment. The zero value has none.
type densityProbes struct {
	recipe
	// A size is scale times that of the shape at a coordinate.
	bounded     bool
	scale       float64
	coordinates []float64
	// noise is the density's rounding error, as a multiple of a plain one's.
	noise float64
}

// newDensityProbes spreads the sizes over all that matter at some location. It adds
// the features of a typed density to the integrand.
func (r recipe) newDensityProbes(in *location.Integrand) (densityProbes, error) {
	middle, err := r.measureAt(1 / math.Pi)
	if err != nil {
		return densityProbes{}, err
	}
	p := densityProbes{recipe: r, bounded: levy.Terms(middle)[0].Bounded, scale: 1, noise: 1}
	if p.bounded {
		p.scale = levy.Terms(middle)[0].Scale
	}
	var own []float64
	if r.densityVaries() {
		own = p.typedCoordinates()
		for _, y := range own {
			if err := addFeatures(in, r.density, p.size(y)); err != nil {
				return p, r.values[densityKey].fault(err)
			}
		}
	}
	const evenSteps = 8
	homes := union(in.Breaks, in.Cuts)
	for k := range evenSteps + 1 {
		homes = union(homes, []float64{float64(k) / evenSteps})
	}
	for k := range len(homes) - 1 {
		homes[k] = (homes[k] + homes[k+1]) / 2
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range append(homes, 0) {
		logDensity, logWeight, err := p.logDensity(x)
		if err == nil { // a probe reports it, unless it is at an end
			from, to := p.bulk(logDensity)
			low, high, p.noise = min(low, from), max(high, to), max(p.noise, 1+math.Abs(logWeight)/10)
		}
	}
	p.noise += math.Abs(high) / 10
	for y := low; y <= high; y += probeSpacing {
		p.coordinates = append(p.coordinates, y)
	}
	p.coordinates = append(p.coordinates, own...)
	return p, nil
}

func (p densityProbes) size(y float64) float64 {
	return p.scale * (&levy.Shape{Bounded: p.bounded}).Size(y)
}

func (p densityProbes) logSize(y float64) float64 {
	return (&levy.Shape{Bounded: p.bounded}).LogSize(y)
}

// landmarks returns places in every step and narrow peak of some formulas, along one variable.
// A search that fails is left to the model's own, as the formula may hide that part.
func landmarks(formulas []formula.Formula, along formula.Variables, high, other float64) (places []float64) {
	over := formula.Interval{Low: 1e-30, High: high}
	var breaks []float64
	for _, f := range formulas {
		found, _ := f.Features(along, over, other)
		breaks, places = union(breaks, found.Breaks), union(places, found.Peaks())
	}
	if len(breaks) == 0 {
		return places
	}
	const beside = 1.2 // how far to look past the outer breaks, as a ratio
	ends := union(breaks, []float64{max(over.Low, breaks[0]/beside), min(over.High, breaks[len(breaks)-1]*beside)})
	for k := 1; k < len(ends); k++ {
		places = append(places, (ends[k-1]+ends[k])/2)
	}
	return places
}

// typedCoordinates returns those of typical sizes, and of one size in each step and narrow peak of the
// density. A factor in x can hide those, so they are sought in each step and peak of the parts in x.
func (p densityProbes) typedCoordinates() (coordinates []float64) {
	var local Measure
	homes := []float64{1e-9, 1 / math.Pi, 1 - 1e-9}
	add := func(sizes []float64) {
		coordinates = union(coordinates, slice.Map(sizes, func(s float64) float64 { return levy.Terms(local)[0].Coordinate(s, p.scale) }))
	}
	largest := 0.0
	for _, home := range homes {
		local, _ = p.measureAt(home) // it was built there before
		largest = max(largest, min(local.Upper(), 1e30))
		add(typicalSizes(local))
	}
	add(landmarks(p.density.Parts(formula.Size), formula.Size, largest, 0))
	for _, home := range union(homes, landmarks(p.density.Parts(formula.Location), formula.Location, 1, 0)) {
		add(landmarks([]formula.Formula{p.density}, formula.Size, largest, home))
	}
	return slices.DeleteFunc(coordinates, func(y float64) bool { return math.IsInf(y, 0) || math.IsNaN(y) })
}

// logDensity returns the log-density of the coordinate at x, which takes no tables,
// and a constant in it that may cancel.
func (p densityProbes) logDensity(x float64) (f func(y float64) float64, logWeight float64, err error) {
	if p.densityVaries() {
		return func(y float64) float64 {
			s := p.size(y)
			value := s * p.density.At(s, x)
			if p.bounded {
				value /= 1 + math.Exp(y)
			}
			if !(value > 0) || math.IsInf(value, 1) { // a bad value is reported when the model is built
				return math.Inf(-1)
			}
			return math.Log(value)
		}, 0, nil
	}
	local, err := p.measureAt(x)
	if err != nil {
		return nil, 0, err
	}
	t := levy.Terms(local)[0]
	logWeight = math.Log(t.Weight)
	return func(y float64) float64 { return logWeight + t.Density.Log(y-t.LogScale) }, logWeight, nil
}

// bulk returns the coordinates between which a density holds its moments, or a heavy tail's start.
func (p densityProbes) bulk(logDensity func(y float64) float64) (from, to float64) {
	const widest, around, negligible = 80.0, 12.0, 36.0
	centre, top := 0.0, math.Inf(-1)
	for y := -widest; y <= widest; y++ {
		if value := logDensity(y) + 2*p.logSize(y); value > top {
			centre, top = y, value
		}
	}
	if centre == widest {
		centre = 0
	}
	highest := momentOrders[len(momentOrders)-1]
	for to, top = centre, math.Inf(-1); to < centre+around; to += probeSpacing {
		value := logDensity(to) + highest*p.logSize(to)
		if top = max(top, value); value < top-negligible {
			break
		}
	}
	return centre - around, to
}

// at appends the probes' values at x.
func (p densityProbes) at(values []float64, x float64) ([]float64, error) {
	if p.coordinates == nil {
		return values, nil
	}
	logDensity, _, err := p.logDensity(x)
	if err != nil {
		return values, err
	}
	for _, y := range p.coordinates {
		values = append(values, math.Exp(logDensity(y)))
	}
	return values, nil
}

// scales measures the error at each size against the moment on which it weighs most.
// A moment of order k is allowed 1 + k times the error, as its rounding is.
func (p densityProbes) scales(integrals []float64) {
	integrals = integrals[:len(p.coordinates)]
	logs, logSizes := slice.Map(integrals, math.Log), slice.Map(p.coordinates, p.logSize)
	least := slices.Repeat([]float64{math.Inf(1)}, len(logs))
	for _, order := range momentOrders {
		peak := math.Inf(-1) // which stands for the moment
		for i, value := range logs {
			peak = max(peak, value+order*logSizes[i])
		}
		peak += math.Log1p(order)
		for i := range least {
			least[i] = min(least[i], peak-order*logSizes[i])
		}
	}
	for i, value := range least {
		integrals[i] = p.noise * math.Exp(value)
	}
}
