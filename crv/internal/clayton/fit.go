package clayton

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/poly"
)

// A fitter approximates the logarithm of a tail by continuous, falling pieces,
// so that minus its slope is a density with the right mass.
type fitter struct {
	axis
	tails tailFunc
	kinks []float64 // as coordinates
	// steps are the kinks at which the tail all but jumps. Each has a panel of its own.
	steps []float64
	// ends keeps the first value found at each end of a panel. Where the tail all
	// but jumps, a second search might find another, and break the continuity.
	ends map[float64]estimate
}

// A tailFunc estimates the tail of the sum at increasing sizes.
type tailFunc func(sizes []float64) ([]estimate, error)

const (
	fitTolerance = 2e-12
	// narrow is the width below which a panel must hold a kink. Its error then
	// counts only as far as it moves the second moment. No panel below narrowest is split.
	narrow, narrowest = 0.2, 1e-11
)

// fit splits the panel whose error matters most, until none needs it or the
// splits are used up. The errors of the samples it returns include the pieces'.
func (f *fitter) fit(breaks []float64, splits int) (pieces poly.Panels[piece], samples []sample, err error) {
	interpolate := func(in poly.Interval, _ *interpolant) (p interpolant) {
		if err == nil {
			p, err = f.newInterpolant(in)
		}
		return p
	}
	splitWorst := func(panels poly.Panels[interpolant]) []poly.Split {
		i := worstPanel(panels)
		if err != nil || splits == 0 || i < 0 {
			return nil
		}
		splits--
		return []poly.Split{{Index: i, At: f.splitPoint(panels[i].Interval)}}
	}
	for _, p := range poly.Refine(breaks, 1, interpolate, splitWorst) {
		pieces = append(pieces, p.Fit.pieces...)
		for _, s := range p.Fit.samples {
			s.err += p.Fit.err
			samples = append(samples, s)
		}
	}
	return pieces, samples, err
}

// splitPoint is the middle of a panel, or nearer to a kink at one end, to close in on it faster.
func (f *fitter) splitPoint(in poly.Interval) float64 {
	left, right := slices.Contains(f.kinks, in.From), slices.Contains(f.kinks, in.To)
	fraction := 0.5
	switch {
	case left && !right:
		fraction = 0.25
	case right && !left:
		fraction = 0.75
	}
	return in.From + fraction*in.Width()
}

// worstPanel returns the index of the panel to split next, or −1.
func worstPanel(panels poly.Panels[interpolant]) int {
	worst, most, total := -1, -1.0, 0.0
	for _, p := range panels {
		total += p.Fit.moment
	}
	for i, p := range panels {
		momentError := p.Fit.err * p.Fit.moment
		harmlessKink := p.Width() < narrow && momentError <= total*fitTolerance/8+p.Fit.momentRounding
		if p.Fit.err <= p.Fit.tolerance || harmlessKink || p.Width() < narrowest {
			continue
		}
		if momentError > most {
			worst, most = i, momentError
		}
	}
	return worst
}

// An interpolant is a panel's values of the tail, and the pieces through them.
type interpolant struct {
	pieces  poly.Panels[piece]
	samples []sample
	// err is the error of the pieces, and tolerance the error that is not worth a split.
	err, tolerance float64
	// moment is the panel's part of ∫ s·tail(s) ds. momentRounding is what the rounding of
	// its ends does to that, which a split cannot gain back.
	moment, momentRounding float64
}

func (f *fitter) newInterpolant(in poly.Interval) (interpolant, error) {
	const n = poly.MaxNodes
	// ys holds the two ends, and between them the nodes in increasing order.
	var ys, sizes, logs [n + 2]float64
	ys[0], ys[n+1] = in.From, in.To
	for j, u := range poly.Fine.Nodes {
		ys[n-j] = in.Point(u)
	}
	isStep := f.closeInOnStep(ys[:])
	for j, y := range ys {
		sizes[j] = f.size(y)
	}
	tails, err := f.tails(sizes[:])
	if err != nil {
		return interpolant{}, err
	}
	var p interpolant
	for j, tail := range tails {
		if first, ok := f.ends[ys[j]]; ok {
			tail = first
		} else if j == 0 || j == n+1 {
			f.ends[ys[j]] = tail
		}
		logs[j] = math.Log(tail.value)
		width := (sizes[min(j+1, n+1)] - sizes[max(j-1, 0)]) / 2
		p.samples = append(p.samples, sample{tail, sizes[j], width})
		p.moment += sizes[j] * width * tail.value
	}
	fall, rounding := math.Abs(logs[0]-logs[n+1]), f.rounding(in.To)/in.Width()
	// No fit is better than its samples, or than the rounding of their logarithms and of their sizes.
	p.tolerance = meanError(p.samples, bySize)/4 + fitTolerance*(1+fall/8+math.Abs(logs[0])/32) + rounding*fall
	p.momentRounding = rounding * (p.samples[0].value - p.samples[n+1].value) * sizes[n+1] * sizes[n+1]
	switch {
	case isStep:
		p.setLines(ys[:], logs[:])
		p.err, p.tolerance = 0, 1 // the lines are wrong only over widths that weigh nothing
	case !p.setPolynomial(in, logs[:]):
		p.setLines(ys[:], logs[:])
	}
	return p, nil
}

// setPolynomial sets one polynomial through the values, and reports whether it falls.
// A rise would be cut from the density, which would gain that mass.
func (p *interpolant) setPolynomial(in poly.Interval, logs []float64) (falls bool) {
	last := len(logs) - 1
	var values, curve poly.Polynomial
	for j := range values {
		values[j] = logs[last-1-j]
	}
	p.err = poly.Fine.Interpolate(values[:], curve[:])
	// A linear correction takes it through the two ends.
	left, right := logs[0]-curve.At(-1), logs[last]-curve.At(1)
	curve[0] += (left + right) / 2
	curve[1] += (right - left) / 2
	p.err = max(p.err, math.Abs(left)/4, math.Abs(right)/4)
	p.pieces = poly.Panels[piece]{newPiece(in, curve)}

	const checks = 128 // six between each two nodes
	rise, before := 0.0, logs[0]
	for i := 1; i <= checks; i++ {
		here := curve.At(-math.Cos(math.Pi * float64(i) / checks))
		rise += max(here-before, 0)
		before = here
	}
	return !(rise > fitTolerance)
}

// setLines sets straight lines through the values. Their error is the mean distance of a
// value from the chord between its neighbours.
func (p *interpolant) setLines(ys, logs []float64) {
	last := len(logs) - 1
	p.pieces, p.err = nil, 0
	for j := 1; j <= last; j++ {
		line := poly.Polynomial{(logs[j] + logs[j-1]) / 2, (logs[j] - logs[j-1]) / 2}
		p.pieces = append(p.pieces, newPiece(poly.Interval{From: ys[j-1], To: ys[j]}, line))
		if j < last {
			fraction := (ys[j] - ys[j-1]) / (ys[j+1] - ys[j-1])
			p.err += math.Abs(logs[j-1]+fraction*(logs[j+1]-logs[j-1])-logs[j]) / float64(last)
		}
	}
}

// A piece is a falling polynomial for the logarithm of the tail, with its derivative in y.
type piece struct{ value, slope poly.Polynomial }

func newPiece(in poly.Interval, value poly.Polynomial) poly.Panel[piece] {
	p := piece{value: value}
	for k := 1; k < len(value); k++ {
		p.slope[k-1] = float64(k) * value[k] * 2 / in.Width()
	}
	return poly.Panel[piece]{Interval: in, Fit: p}
}
