package location

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

const (
	// order is the number of nodes in a cell.
	order = 16
	// tolerance is a panel's error, as a fraction of a test function's scale.
	tolerance = 2e-14
	// poleTolerance is that of a pole's cell that cannot be halved. It keeps its error within half of the stated 1e-11.
	poleTolerance = 5e-13
	// leastWidth is how close the cells come to a pole at 0.
	leastWidth = 1e-100
)

// The Gauss–Legendre rule on (0, 1), increasing.
var unitNodes, unitWeights = func() (nodes, weights [order]float64) {
	quad.Legendre{}.FixedLocations(nodes[:], weights[:], 0, 1)
	if nodes[0] > nodes[1] {
		slices.Reverse(nodes[:])
	}
	return nodes, weights
}()

// A cell is an interval with a Gauss–Legendre rule.
type cell struct {
	from, to float64
	// masses holds the density of the base measure at the nodes.
	masses [order]float64
	// For 1 and then each test function, all times that density: the integral, the first moment
	// about from, and the width times the distance from a polynomial.
	integrals, moments, misses []float64
}

func (c *cell) width() float64 { return c.to - c.from }

func (c *cell) node(j int) float64 { return c.from + c.width()*unitNodes[j] }

// spacing returns the distance from x to the next float64.
func spacing(x float64) float64 { return math.Nextafter(x, math.Inf(1)) - x }

// A fitter holds the cells of an interval, and the error that each test function is allowed there.
type fitter struct {
	Integrand
	cells   []*cell
	allowed []float64
	// cuts holds the edges of cells that are not due to the test functions alone.
	cuts []float64
	err  error // the first from the Tests
}

// resolve halves the cells until each holds a polynomial.
func (f *fitter) resolve(a, b float64) error {
	// Rounding spoils the Mass just beside a pole at the upper end, where a power law serves better.
	besidePole := f.Domain.At(1 - 1e-6)
	cuts := within(f.Cuts, a, b)
	if f.hasPole(f.Domain.To) {
		cuts = slices.DeleteFunc(cuts, func(x float64) bool { return x > besidePole })
	}
	f.cuts = sortedSet([]float64{a, b}, cuts, within(f.Breaks, a, b))
	for k, to := range f.cuts[1:] {
		f.cells = append(f.cells, f.newCell(f.cuts[k], to))
	}
	for count := 0; count < len(f.cells) && f.err == nil; {
		count = len(f.cells)
		if err := f.refine(); err != nil {
			return err
		}
	}
	return f.err
}

// endRounding is the relative error of a set's end that is a sum of a thousand fractions.
const endRounding = 3e-14

// within returns the locations between a and b, but for those that are an end up to rounding.
func within(locations []float64, a, b float64) []float64 {
	outside := func(x float64) bool { return x <= a*(1+endRounding) || x >= b*(1-endRounding) }
	return slices.DeleteFunc(slices.Clone(locations), outside)
}

func sortedSet(lists ...[]float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// notableCuts returns the cuts beside cells that hold more than a trace of the mass.
func (f *fitter) notableCuts() (notable []float64) {
	const trace = 1e-7
	cuts := sortedSet(f.cuts)
	for _, c := range f.cells {
		for _, edge := range [...]float64{c.from, c.to} {
			if _, isCut := slices.BinarySearch(cuts, edge); isCut && c.integrals[0] > trace*f.allowed[0]/tolerance {
				notable = append(notable, edge)
			}
		}
	}
	return notable
}

// checkSteps refuses steps of the Mass so high that it matters how their places are rounded.
func (f *fitter) checkSteps() error {
	const tenDigits = 2e-11
	moved := 0.0
	for _, x := range within(f.Breaks, f.Domain.From, f.Domain.To) {
		moved += math.Abs(f.Mass(x*(1+endRounding))-f.Mass(x*(1-endRounding))) * spacing(x) / 2
		if moved > tenDigits*f.allowed[0]/tolerance {
			return fmt.Errorf("the mass near x = %.4g lies in too narrow a spike for ten digits", x)
		}
	}
	return nil
}

// refine halves each cell that is not yet resolved, once.
func (f *fitter) refine() error {
	totals := make([]float64, len(f.cells[0].integrals))
	for _, c := range f.cells {
		for i, integral := range c.integrals {
			totals[i] += integral
		}
		if i := slices.IndexFunc(c.masses[:], func(mass float64) bool { return !(mass >= 0) || math.IsInf(mass, 1) }); i >= 0 {
			return fmt.Errorf("at x = %.4g, mass = %g is out of range: it must be finite and not negative", c.node(i), c.masses[i])
		}
	}
	f.allowed = slices.Clone(totals)
	if f.Scales != nil {
		f.Scales(f.allowed[1:])
	}
	for i := range f.allowed {
		f.allowed[i] = tolerance*f.allowed[i] + underflow
	}
	finer := make([]*cell, 0, len(f.cells)+2)
	for _, c := range f.cells {
		middle := (c.from + c.to) / 2
		narrow := c.width() < max(leastWidth, order*spacing(c.from))
		switch end, pole := f.pole(c); {
		case f.resolved(c, tolerance), narrow && !pole:
			finer = append(finer, c)
		case pole && f.resolved(c, poleTolerance) && (f.tooCoarse(c) || c.to == f.Domain.To && f.losesDigits()):
			finer = append(finer, c)
		case narrow, pole && f.tooCoarse(c):
			return fmt.Errorf("the mass is not integrable towards x = %g, or too nearly so for ten digits", end)
		case len(finer) > maxCells:
			return tooRough(middle)
		default:
			finer = append(finer, f.newCell(c.from, middle), f.newCell(middle, c.to))
			if c.misses[0] > 10*f.allowed[0] {
				f.cuts = append(f.cuts, middle)
			}
		}
	}
	f.cells = finer
	return nil
}

// underflow is the size below which an integral has lost digits.
const underflow = 1e-290

// resolved asks less of a polynomial's values than of its integral, which is far better.
func (f *fitter) resolved(c *cell, fraction float64) bool {
	for i, miss := range c.misses {
		if !(miss <= 10*f.allowed[i]*(fraction/tolerance)) {
			return false
		}
	}
	return true
}

// tooCoarse reports whether halving a pole's cell would leave too much mass where float64 are sparse.
// The Mass is interpolated between those, which errs by the square of their spacing, or by
// the spacing itself if the Mass loses digits. The limits keep either error near 2e-12.
func (f *fitter) tooCoarse(c *cell) bool {
	const ofSquare, ofSpacing = 1e-10, 1e-11
	fraction, coarseness := c.integrals[0]/(f.allowed[0]/tolerance), spacing(c.from)/c.width()
	return fraction*coarseness*coarseness > ofSquare || fraction*coarseness > ofSpacing && f.losesDigits()
}

// losesDigits looks for the noise of a factor like 1 − x² in fourth differences near the upper end.
func (f *fitter) losesDigits() bool {
	// The step is an odd number of floats, and a ten-thousandth of the distance.
	const floats, clean = 858993, 2e-12
	from := f.Domain.To * (1 - 0x1p-20)
	step := floats * spacing(from)
	var logs [12]float64
	for k := range logs {
		logs[k] = math.Log(f.Mass(from + step*float64(k)))
	}
	for v := logs[:]; len(v) > 4; v = v[1:] {
		if math.Abs(v[0]-4*v[1]+6*v[2]-4*v[3]+v[4]) > clean {
			return true
		}
	}
	return false
}

// at returns 1 and the test functions at x, all times a factor.
func (f *fitter) at(x, factor float64) []float64 {
	values := append(make([]float64, 0, max(1, len(f.allowed))), 1)
	if f.Tests != nil && f.err == nil {
		values, f.err = f.Tests(values, x)
	}
	if f.err != nil {
		return nil
	}
	for i := range values {
		values[i] *= factor
		if factor == 0 { // also where the value is infinite
			values[i] = 0
		}
	}
	return values
}

// massAt returns the Mass at a fraction t of the cell, which may lie between two float64.
func (f *fitter) massAt(c *cell, t float64) float64 {
	x := c.from + c.width()*t
	mass, rest := f.Mass(x), c.width()*t-(x-c.from)
	next := math.Nextafter(x, math.Copysign(math.Inf(1), rest))
	if math.Abs(rest) > 1e-15*c.width() && c.from < min(x, next) && max(x, next) < c.to {
		mass += (f.Mass(next) - mass) * rest / (next - x)
	}
	return mass
}

func (f *fitter) newCell(from, to float64) *cell {
	c := &cell{from: from, to: to}
	end, pole := f.pole(c)
	average, relativeError := 0.0, 0.0
	if pole {
		average, relativeError = f.powerLaw(end, (from-end)+(to-end)) // from + to would be rounded
	}
	var values [order][]float64
	for j, t := range unitNodes {
		c.masses[j] = average
		if !pole {
			c.masses[j] = f.massAt(c, t)
		}
		values[j] = f.at(c.node(j), c.masses[j])
	}
	count := len(values[0])
	c.integrals, c.moments, c.misses = make([]float64, count), make([]float64, count), make([]float64, count)
	for j, t := range unitNodes {
		for i, value := range values[j] {
			c.integrals[i] += c.width() * unitWeights[j] * value
			c.moments[i] += c.width() * unitWeights[j] * value * c.width() * t
		}
	}
	if !pole {
		f.setMisses(c, values)
		return c
	}
	// The mass is spread evenly over the cell, which moves it by up to half of the width.
	for i, integral := range c.integrals {
		c.misses[i] = integral*(relativeError+c.width()/2/f.Domain.Length()) + c.width()/2*math.Abs(values[order-1][i]-values[0][i])
	}
	return c
}

// setMisses compares the polynomials through the nodes with the values in the middle,
// and near the edges, where a step could hide outside the first node.
func (f *fitter) setMisses(c *cell, values [order][]float64) {
	edge := min(max(1e-13, 2*endRounding*c.to/c.width()), unitNodes[0]/2)
	for _, t := range [...]float64{edge, 0.5, 1 - edge} {
		for i, value := range f.at(c.from+c.width()*t, f.massAt(c, t)) {
			var column [order]float64
			for j := range column {
				column[j] = values[j][i]
			}
			// The nodes are rounded, which shows in a steep function.
			noise := 8 * spacing(c.to) * (slices.Max(column[:]) - slices.Min(column[:]))
			c.misses[i] = max(c.misses[i], math.Abs(interpolate(column[:], t)-value)*c.width()-noise)
		}
	}
}

// hasPole counts 0·∞ as a pole too.
func (f *fitter) hasPole(end float64) bool { return !(f.Mass(end) < math.Inf(1)) }

// pole reports whether the cell touches an end of the Domain at which the Mass is infinite.
func (f *fitter) pole(c *cell) (end float64, found bool) {
	for _, end := range [...]float64{0, f.Domain.To} {
		if (c.from == end || c.to == end) && f.hasPole(end) {
			return end, true
		}
	}
	return 0, false
}

// powerLaw returns the average Mass from an end to end + step, where it is taken for a
// power of the distance, and a relative error from how that power drifts.
func (f *fitter) powerLaw(end, step float64) (average, relativeError float64) {
	// A long baseline keeps rounding out of the power. It stops a few floats short of the end.
	const mostOctaves, spare = 4, 4
	var distances, masses [4]float64
	octaves := int(max(1, min(mostOctaves, (math.Log2(math.Abs(step)/spacing(end+step))-spare)/3)))
	if end == f.Domain.To && f.losesDigits() { // its noise grows faster than the baseline
		octaves = 1
	}
	_, exponent := math.Frexp(step)
	for k := range masses {
		// At a power of two, a factor like 3 − 3x is exact.
		x := end + math.Ldexp(math.Copysign(0.5, step), exponent-k*octaves)
		distances[k], masses[k] = math.Abs(x-end), f.Mass(x)
	}
	if masses == [4]float64{} {
		return 0, 0
	}
	// The power of the distance in the integral.
	power := func(k int) float64 {
		return 1 + math.Log(masses[k]/masses[k+1])/math.Log(distances[k]/distances[k+1])
	}
	last := power(2)
	if !(last > 1e-3 && last < math.Inf(1)) || math.Abs(step) > f.Domain.Length()/4 {
		return max(masses[1], masses[2]), math.Inf(1)
	}
	// The drift goes on over the 1/power e-folds that hold the integral.
	drift := 4 * math.Abs(power(1)/last-1) / last / float64(octaves)
	atEdge := masses[0] * math.Pow(math.Abs(step)/distances[0], last-1)
	return atEdge / last, drift + float64(octaves)*math.Abs(power(0)-last)
}
