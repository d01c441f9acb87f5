package cumul

import (
	"math"
	"slices"
	"sort"

	"github.com/crvsim/crvsim/internal/poly"
)

// A builder makes a Table in one pass along the line, with panels as wide as their errors allow.
type builder struct {
	Density
	*Table
	breaks            []float64 // in z, increasing
	sum, compensation float64   // the running integral, and what rounding took from it
}

const (
	limit     = 0x1p40 // the table covers at most (−limit, limit)
	ceiling   = 1e300  // it ends once the integral passes this
	tolerance = 2e-15  // a panel's error, relative to the integral before it
	// A panel may add at most this multiple of the integral before it, or
	// rounding would spoil the small values at its start.
	maxGrowth = 200
	maxPanels = 8000
	// The density is read at this fraction of the way to a break, to be on its near side.
	shortOfBreak = 0.999
	// In a wider panel than this, the rounding of z is within the least accuracy stated.
	steepPanel = 0.01
	// Within this distance of the origin a density may have features of unit width.
	central = 1000
)

// build tabulates the density in z = sign·y. A density that is noisier than
// it claims would take panels without end, so the allowance for noise is raised
// until the table fits; Accuracy reports the outcome.
func build(d Density, sign float64) *Table {
	if d.Floor == 0 {
		d.Floor = 1e-318
	}
	breaks := make([]float64, len(d.Breaks))
	for i, y := range d.Breaks {
		breaks[i] = sign * y
	}
	slices.Sort(breaks)
	for {
		b := builder{Density: d, breaks: breaks, Table: &Table{sign: sign, accuracy: 1e-13 + 4*d.Noise + d.SmoothError}}
		if b.addPanels() || d.Noise > 1 {
			return b.Table
		}
		d.Noise = max(100*d.Noise, 1e-13)
	}
}

func (b *builder) logAt(z float64) float64 { return b.Log(b.sign * z) }

// widest is the widest panel at z that cannot step over a feature.
func (b *builder) widest(z float64) float64 {
	width := max(4, math.Abs(z)/2)
	if b.Irregular && math.Abs(z) < central {
		width /= 8
	}
	return shortNumber(width)
}

// shortNumber rounds down to three bits, so that edges and centres are exact.
func shortNumber(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ (1<<50 - 1))
}

// start returns a point before which the density is below the floor.
func (b *builder) start() float64 {
	z, logFloor := -limit, math.Log(b.Floor)
	if !(b.logAt(z) < logFloor) {
		b.sum = math.Inf(1)
	}
	for z < limit {
		step := b.widest(z)
		if math.Abs(z) < central {
			step /= 16
		}
		distance := b.toBreak(z)
		if distance < step {
			step = distance
			if !(b.logAt(z+step/2) < logFloor) {
				break
			}
		}
		if !(b.logAt(z+step) < logFloor) {
			break
		}
		z += step
	}
	return z
}

// addPanels covers the line, and reports whether maxPanels were enough.
func (b *builder) addPanels() (fits bool) {
	z := b.start()
	b.edges, b.sums = append(b.edges, z), append(b.sums, b.sum)
	width := b.widest(z)
	// An error that no narrower panel would remove counts against the accuracy.
	type localError struct{ z, err float64 }
	var localErrors []localError
	for z < limit && b.sum < ceiling {
		if len(b.panels) == maxPanels+len(b.breaks) {
			return false
		}
		narrowest, toBreak := narrowestAt(z), b.toBreak(z)
		width = shortNumber(min(width, b.widest(z)))
		room := maxGrowth*b.sum + 100*b.Floor
		for width > narrowest && b.gain(z, min(width, shortOfBreak*toBreak)) > room {
			width = shortNumber(0.8 * width)
		}
		step := (z + min(width, toBreak)) - z // exact, even if z is a break with all its bits
		p, err, allowed := b.fit(z, step)
		if err > allowed {
			if min(width, step) > narrowest {
				width = 0.6 * step
				continue
			}
			localErrors = append(localErrors, localError{z, err})
		}
		z += step
		b.add(p, z)
		if b.Irregular && toBreak <= width {
			localErrors = append(localErrors, localError{z, b.misplaced(z)})
		}
		if b.Irregular && step < steepPanel {
			// On a narrow peak, the rounding of z moves the density by a fraction that shows in its integral.
			change := math.Abs(p.density.At(1)-p.density.At(-1)) / (step / 2)
			localErrors = append(localErrors, localError{z, change * narrowestAt(z) / 8})
		}
		if err < allowed/2 {
			width *= 1.5
		}
	}
	b.endDensity = math.Exp(b.logAt(z))
	b.slope = (b.logAt(z) - b.logAt(z-width)) / width
	for _, f := range localErrors {
		if f.err > b.Floor {
			b.accuracy += f.err / b.At(b.sign*(f.z+1))
		}
	}
	return true
}

// narrowestAt is the narrowest panel at z: 16 roundings of z.
func narrowestAt(z float64) float64 { return 0x1p-48 * max(1, math.Abs(z)) }

// gain is roughly what a panel adds to the integral where the density rises.
func (b *builder) gain(z, width float64) float64 { return math.Exp(b.logAt(z+width)) * width }

// toBreak returns the distance to the next break that is more than a rounding away, or +Inf.
func (b *builder) toBreak(z float64) float64 {
	i := sort.Search(len(b.breaks), func(i int) bool { return b.breaks[i]-z > narrowestAt(z)/8 })
	if i == len(b.breaks) {
		return math.Inf(1)
	}
	return b.breaks[i] - z
}

// misplaced returns what the integral gains or loses if a step at z is off by a rounding.
func (b *builder) misplaced(z float64) float64 {
	near := narrowestAt(z)
	return math.Abs(math.Exp(b.logAt(z+near))-math.Exp(b.logAt(z-near))) * near / 8
}

// fit interpolates the density on a panel, and returns the estimated error of
// its integral beside the error allowed.
func (b *builder) fit(z, width float64) (p panel, err, allowed float64) {
	half := width / 2
	var values poly.Polynomial
	least, most := math.Inf(1), 0.0
	for j, u := range poly.Fine.Nodes {
		v := half * math.Exp(b.logAt(z+half+half*u))
		values[j] = v
		least, most = min(least, v), max(most, v)
	}
	err = poly.Fine.Interpolate(values[:], p.density[:])
	for k, c := range p.density {
		p.rise[k] = c / float64(k+1)
	}
	if b.Irregular && b.Breaks == nil {
		// A step can hide between the outermost node and the edge.
		for _, u := range [2]float64{-1, 1} {
			err += math.Abs(p.density.At(u)-half*math.Exp(b.logAt(z+half+half*u))) / 64
		}
	}
	allowed = tolerance*b.sum + b.Floor
	if most > maxGrowth*(b.sum+b.Floor) {
		return p, most, allowed
	}
	if most > 0 {
		// Rounding in the log-density, and in the nodes' places.
		noise := b.Noise + 0x1p-52*math.Abs(math.Log(most/half))
		if b.LocalNoise != nil {
			noise += b.LocalNoise(b.sign * (z + half))
		}
		allowed += noise*most + 0x1p-52*(1+math.Abs(z))*(most-least)/half
	}
	return p, err, allowed
}

// add appends a panel that ends at z, with Kahan's compensated sum.
func (b *builder) add(p panel, z float64) {
	before := p.rise.At(-1)
	p.base = b.sum + (before + b.compensation)
	gain := max(before+p.rise.At(1), 0) + b.compensation
	next := max(b.sum+gain, b.sum)
	b.sum, b.compensation = next, gain-(next-b.sum)
	b.panels = append(b.panels, p)
	b.edges, b.sums = append(b.edges, z), append(b.sums, b.sum)
}
