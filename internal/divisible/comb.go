package divisible

import "math"

// Jumps that concentrate round one size a make their sum nearly a lattice variable: its
// density is a comb of period a. Lattices too coarse for it all smooth it away, and so
// agree with each other. The characteristic function φ does not miss it: |φ(t)| peaks again
// at t = 2π/a, and the ripple that this stands for moves a quantile by less than |φ(t)|·π/t.
//
// Those peaks are too narrow to search for, so they are bounded. Cut into horizontal
// layers, the Lévy density is a sum of uniform densities. One of rate w, centre c and
// half-width h adds w·(1 − cos(tc)·sinc(th)) to −log|φ(t)|, and |sinc u| ≤ 1/√(1 + u²/3).

const (
	// binsPerOctave is the histogram's resolution where the density is even.
	binsPerOctave = 2
	// combOctaves is how far below a window's width combs are sought. A finer one moves
	// no quantile by 1e-6 of that width.
	combOctaves = 20
	// maxSplits narrows a bin until 1e9 jumps spread over it would still make a comb.
	maxSplits = 22
	// uneven is the ratio of a bin's density to its average at which it is split.
	uneven = 1.3
	// fewJumps is a rate too low for a comb, which takes two jumps at least.
	fewJumps = 1e-4
)

// A bin holds jumps at some rate, spread evenly between two sizes.
type bin struct{ from, to, rate float64 }

// A histogram follows a Lévy density down from a size, as far as it is asked to. It
// takes its rates from the tail, so no spike is too narrow for it.
type histogram struct {
	measure Measure
	bins    []bin // in decreasing order
	// least is the size reached so far, and tail the rate above it.
	least, tail float64
}

func newHistogram(m Measure, largest float64) *histogram {
	return &histogram{measure: m, least: largest, tail: m.Tail(largest)}
}

func (h *histogram) extend(least float64) {
	for h.least > least {
		from := h.least * math.Exp2(-1.0/binsPerOctave)
		h.add(from, h.measure.Tail(from), maxSplits)
	}
}

// add takes in the sizes down to from, where the tail is as given.
func (h *histogram) add(from, tail float64, splits int) {
	b := bin{from, h.least, max(tail-h.tail, 0)}
	rounding := 1e-9 * tail
	if splits > 0 && b.rate > fewJumps+rounding && !h.isEven(b) {
		middle := (b.from + b.to) / 2
		h.add(middle, h.measure.Tail(middle), splits-1)
		h.add(from, tail, splits-1)
		return
	}
	h.bins, h.least, h.tail = append(h.bins, b), from, tail
}

func (h *histogram) isEven(b bin) bool {
	width := b.to - b.from
	for _, fraction := range []float64{0.25, 0.75} {
		ratio := h.measure.Density(b.from+fraction*width) * width / b.rate
		if ratio > uneven || ratio < 1/uneven {
			return false
		}
	}
	return true
}

// layers cuts the histogram between two sizes into its horizontal layers. Those that
// are still open at the lower size go on to 0.
func (h *histogram) layers(least, largest float64) (layers []bin) {
	h.extend(least)
	type edge struct{ size, density float64 }
	open := []edge{{}} // the upper ends of the unfinished layers, lowest layer first
	stepTo := func(size, density float64) {
		end := size
		for top := len(open) - 1; open[top].density > density; top-- {
			end = open[top].size
			height := open[top].density - max(open[top-1].density, density)
			layers, open = append(layers, bin{size, end, height * (end - size)}), open[:top]
		}
		if density > open[len(open)-1].density {
			open = append(open, edge{end, density})
		}
	}
	for _, b := range h.bins {
		if b.from < largest && b.to > least {
			stepTo(b.to, b.rate/(b.to-b.from))
		}
	}
	stepTo(0, 0)
	return layers
}

// isNarrow reports whether a layer can make a comb: whether the sums of one and of two
// of its jumps come near to leaving a gap between them.
func (b bin) isNarrow() bool { return b.to < 3*b.from }

// ripple returns how far the quantiles in a window may be moved by combs that a
// lattice of so many cells cannot show. Larger jumps than the width have no part in it.
func (h *histogram) ripple(width float64, cells int) (shift float64) {
	least := width * math.Exp2(-combOctaves)
	layers := h.layers(least, width)
	narrow := 0.0
	for _, layer := range layers {
		if layer.isNarrow() {
			narrow += layer.rate
		}
	}
	if narrow < fewJumps {
		return 0
	}
	// A lattice shows periods of four cells or more. The ratio of successive frequencies
	// is small enough for one to fall between the foot of a peak of |φ| and its top.
	const shown, ratio = 4, 1.25
	for t := 2 * math.Pi * float64(cells) / (shown * width); t*least < math.Pi && math.Pi/t > shift; t *= ratio {
		shift = max(shift, peakBound(layers, t)*math.Pi/t)
	}
	return shift
}

// peakBound bounds what two or more jumps from narrow layers add to |φ| near a frequency.
// One such jump gives only the shape of the Lévy density itself.
func peakBound(layers []bin, t float64) float64 {
	// Before this phase a layer's term has not yet come back from its first trough.
	const returning = 1.5 * math.Pi
	damping, inPhase := 0.0, 0.0
	for _, layer := range layers {
		phase, u := t*(layer.from+layer.to)/2, t*(layer.to-layer.from)/2
		if phase < returning {
			damping += layer.rate * (1 - math.Cos(phase)*math.Sin(u)/u)
			continue
		}
		u /= uneven // a bin can be that much wider than the jumps in it
		coherent := layer.rate / math.Sqrt(1+u*u/3)
		damping += layer.rate - coherent
		if layer.isNarrow() {
			inPhase += coherent
		}
	}
	twoOrMore := -math.Expm1(-inPhase) - inPhase*math.Exp(-inPhase)
	return math.Exp(-damping) * twoOrMore
}
