package location

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vec"
)

// A densityGrid gives the test functions of a measure that depends on x: its Lévy density at many sizes.
// A rule that integrates them has the right tail everywhere, and with it every moment. The zero value has none.
type densityGrid struct {
	Intensity
	// A size is scale times that of the shape at a coordinate.
	bounded     bool
	scale       float64
	coordinates []float64
	// noise is the density's rounding error, as a multiple of a plain one's.
	noise float64
}

// highestOrder is the largest order of a distance.
const highestOrder = 100

// momentOrders spans the orders of the moments that a rule in x keeps.
var momentOrders = []float64{0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 70, highestOrder}

// gridSpacing is the step in log s between two sizes of the grid. The narrowest peak of a named
// density, times s¹⁰⁰, has a standard deviation of 0.07.
const gridSpacing = 0.2

// newDensityGrid spreads the sizes over all that matter at some location. It adds
// the features of a typed density to the integrand.
func (t Intensity) newDensityGrid(in *Integrand) (densityGrid, error) {
	if t.Measure == nil {
		return densityGrid{}, nil
	}
	middle, err := t.Measure(t.Domain.Interior())
	if err != nil {
		return densityGrid{}, err
	}
	g := densityGrid{Intensity: t, bounded: levy.Terms(middle)[0].Bounded, scale: 1, noise: 1}
	if g.bounded {
		g.scale = levy.Terms(middle)[0].Scale
	}
	var own []float64
	if t.Density != nil {
		own = g.typedCoordinates()
		for _, y := range own {
			if err := in.addFeatures(*t.Density, g.size(y)); err != nil {
				return g, err
			}
		}
	}
	const evenSteps = 8
	locations := sortedSet(in.Breaks, in.Cuts)
	for k := range evenSteps + 1 {
		locations = sortedSet(locations, []float64{t.Domain.At(float64(k) / evenSteps)})
	}
	for k := range len(locations) - 1 {
		locations[k] = (locations[k] + locations[k+1]) / 2
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range append(locations, t.Domain.From) {
		logDensity, logWeight, err := g.logDensity(x)
		if err == nil { // a test function reports it, unless it is at an end
			from, to := g.bulk(logDensity)
			low, high = min(low, from), max(high, to)
			g.noise = max(g.noise, 1+math.Abs(logWeight)/10)
		}
	}
	g.noise += math.Abs(high) / 10
	for y := low; y <= high; y += gridSpacing {
		g.coordinates = append(g.coordinates, y)
	}
	g.coordinates = append(g.coordinates, own...)
	return g, nil
}

func (g densityGrid) size(y float64) float64 {
	return g.scale * (&levy.Shape{Bounded: g.bounded}).Size(y)
}

func (g densityGrid) logSize(y float64) float64 {
	return (&levy.Shape{Bounded: g.bounded}).LogSize(y)
}

// landmarks returns places in every step and narrow peak of some formulas, along one variable.
// A search that fails is left to the model's own, as the formula may hide that part.
func landmarks(formulas []formula.Formula, along formula.Variables, low, high, other float64) (places []float64) {
	over := formula.Interval{Low: max(low, 1e-30), High: high}
	var breaks []float64
	for _, f := range formulas {
		found, _ := f.Features(along, over, other)
		breaks, places = sortedSet(breaks, found.Breaks), sortedSet(places, found.Peaks())
	}
	if len(breaks) == 0 {
		return places
	}
	const beside = 1.2 // how far to look past the outer breaks, as a ratio
	ends := sortedSet(breaks, []float64{max(over.Low, breaks[0]/beside), min(over.High, breaks[len(breaks)-1]*beside)})
	for k := 1; k < len(ends); k++ {
		places = append(places, (ends[k-1]+ends[k])/2)
	}
	return places
}

// typedCoordinates returns those of typical sizes, and of one size in each step and narrow peak of the
// density. A factor in x can hide those, so they are sought in each step and peak of the parts in x.
func (g densityGrid) typedCoordinates() (coordinates []float64) {
	var local levy.Measure
	locations := append(g.Domain.NearEnds(), g.Domain.Interior())
	add := func(sizes []float64) {
		coordinate := func(size float64) float64 { return levy.Terms(local)[0].Coordinate(size, g.scale) }
		coordinates = sortedSet(coordinates, slice.Map(sizes, coordinate))
	}
	largest := 0.0
	for _, x := range locations {
		local, _ = g.Measure(x) // it was built there before
		largest = max(largest, min(local.Upper(), 1e30))
		add(typicalSizes(local))
	}
	add(landmarks(g.Density.Parts(formula.Size), formula.Size, 0, largest, g.Domain.From))
	for _, x := range sortedSet(locations, landmarks(g.Density.Parts(formula.Location), formula.Location, g.Domain.From, g.Domain.To, 0)) {
		add(landmarks([]formula.Formula{g.Density.Formula}, formula.Size, 0, largest, x))
	}
	return slices.DeleteFunc(coordinates, func(y float64) bool { return math.IsInf(y, 0) || math.IsNaN(y) })
}

// logDensity returns the log-density of the coordinate at x, which takes no tables,
// and a constant in it that may cancel.
func (g densityGrid) logDensity(x float64) (f func(y float64) float64, logWeight float64, err error) {
	if g.Density != nil {
		return func(y float64) float64 {
			s := g.size(y)
			value := s * g.Density.At(s, x)
			if g.bounded {
				value /= 1 + math.Exp(y)
			}
			if !(value > 0) || math.IsInf(value, 1) { // a bad value is reported when the model is built
				return math.Inf(-1)
			}
			return math.Log(value)
		}, 0, nil
	}
	local, err := g.Measure(x)
	if err != nil {
		return nil, 0, err
	}
	t := levy.Terms(local)[0]
	logWeight = math.Log(t.Weight)
	return func(y float64) float64 { return logWeight + t.Density.Log(y-t.LogScale) }, logWeight, nil
}

// bulk returns the coordinates between which a density holds its moments, or a heavy tail's start.
func (g densityGrid) bulk(logDensity func(y float64) float64) (from, to float64) {
	const (
		widest     = 80.0 // the |y| up to which the centre is sought
		around     = 12.0 // how far in y the grid extends from the centre
		negligible = 36.0 // a fall in the logarithm that leaves nothing in float64
	)
	centre, top := 0.0, math.Inf(-1)
	for y := -widest; y <= widest; y++ {
		if value := logDensity(y) + 2*g.logSize(y); value > top {
			centre, top = y, value
		}
	}
	if centre == widest {
		centre = 0
	}
	for to, top = centre, math.Inf(-1); to < centre+around; to += gridSpacing {
		value := logDensity(to) + highestOrder*g.logSize(to)
		top = max(top, value)
		if value < top-negligible {
			break
		}
	}
	return centre - around, to
}

// spareTests is room for the usual test functions that follow the densities.
const spareTests = 8

// at appends the densities at x.
func (g densityGrid) at(values []float64, x float64) ([]float64, error) {
	if g.coordinates == nil {
		return values, nil
	}
	logDensity, _, err := g.logDensity(x)
	if err != nil {
		return values, err
	}
	first := len(values)
	values = slices.Grow(values, len(g.coordinates)+spareTests)
	for _, y := range g.coordinates {
		values = append(values, logDensity(y))
	}
	vec.Exps(values[first:], values[first:])
	return values, nil
}

// scales measures the error at each size against the moment on which it weighs most.
// A moment of order k is allowed 1 + k times the error, as its rounding is.
func (g densityGrid) scales(integrals []float64) {
	integrals = integrals[:len(g.coordinates)]
	logs, logSizes := slice.Map(integrals, math.Log), slice.Map(g.coordinates, g.logSize)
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
		integrals[i] = g.noise * math.Exp(value)
	}
}
