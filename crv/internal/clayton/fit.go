package clayton

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/poly"
)

const (
	fitTolerance = 2e-12
	// narrow is the width below which a panel must hold a kink. Its error then
	// counts only as far as it moves the second moment.
	narrow = 0.2
)

// An estimate is a value with its relative error.
type estimate struct{ value, err float64 }

// A piece is a falling polynomial for the logarithm of the tail, from one
// coordinate to another, in a variable that runs from −1 to 1.
type piece struct {
	from, to     float64
	value, slope poly.Polynomial
}

func newPiece(from, to float64, value poly.Polynomial) piece {
	p := piece{from: from, to: to, value: value}
	for k := 1; k < len(value); k++ {
		p.slope[k-1] = float64(k) * value[k] * 2 / (to - from)
	}
	return p
}

func (p *piece) at(y float64) (value, slope float64) {
	u := (2*y - p.from - p.to) / (p.to - p.from)
	return p.value.At(u), p.slope.At(u)
}

// A panel is one batch of values of the tail, and the pieces through them.
type panel struct {
	from, to float64
	pieces   []piece
	samples  []sample
	// err is the error of the pieces, and floor the error that is not worth a split.
	err, floor float64
	// moment is the panel's part of ∫ s·tail(s) ds. blur is what the rounding of its
	// ends does to that, which a split cannot gain back.
	moment, blur float64
}

// A sample is the tail at a size, which stands for a stretch of sizes of some width.
type sample struct {
	estimate
	size, width float64
}

// meanError averages the samples' errors with the weight lever(s)·tail(s) ds.
func meanError(samples []sample, lever func(sample) float64) float64 {
	var sum, total float64
	for _, s := range samples {
		weight := lever(s) * s.width * s.value
		sum, total = sum+weight*s.err, total+weight
	}
	if total == 0 {
		return 0
	}
	return sum / total
}

func bySize(s sample) float64 { return s.size }

// A fitter approximates the logarithm of a tail by continuous, falling pieces,
// so that minus its slope is a density with the right mass.
type fitter struct {
	axis
	tails func(sizes []float64) ([]estimate, error)
	kinks []float64 // as coordinates
	// steps are the kinks at which the tail all but jumps. Each has a panel of its own.
	steps []float64
	// ends keeps the first value found at each end of a panel. Where the tail all
	// but jumps, a second search might find another, and break the continuity.
	ends map[float64]estimate
}

// fit splits the panel whose error matters most, until none needs it or the
// splits are used up. The errors of the samples it returns include the pieces'.
func (f *fitter) fit(breaks []float64, splits int) (pieces []piece, samples []sample, err error) {
	panels, err := f.newPanels(breaks...)
	if err != nil {
		return nil, nil, err
	}
	for range splits {
		i := worstPanel(panels)
		if i < 0 {
			break
		}
		from, to := panels[i].from, panels[i].to
		share := 0.5
		// Next to a kink, shrink faster.
		if left, right := slices.Contains(f.kinks, from), slices.Contains(f.kinks, to); left && !right {
			share = 0.25
		} else if right && !left {
			share = 0.75
		}
		halves, err := f.newPanels(from, from+share*(to-from), to)
		if err != nil {
			return nil, nil, err
		}
		panels = slices.Replace(panels, i, i+1, halves...)
	}
	for _, p := range panels {
		pieces = append(pieces, p.pieces...)
		for _, s := range p.samples {
			s.err += p.err
			samples = append(samples, s)
		}
	}
	return pieces, samples, nil
}

// worstPanel returns the index of the panel to split next, or −1.
func worstPanel(panels []panel) int {
	worst, most, total := -1, -1.0, 0.0
	for _, p := range panels {
		total += p.moment
	}
	for i, p := range panels {
		harm, width := p.err*p.moment, p.to-p.from
		if p.err <= p.floor || width < narrow && harm <= total*fitTolerance/8+p.blur || width < 1e-11 {
			continue
		}
		if harm > most {
			worst, most = i, harm
		}
	}
	return worst
}

func (f *fitter) newPanels(breaks ...float64) (panels []panel, err error) {
	panels = make([]panel, max(len(breaks)-1, 0))
	for i := 0; i < len(panels) && err == nil; i++ {
		panels[i], err = f.newPanel(breaks[i], breaks[i+1])
	}
	return panels, err
}

func (f *fitter) newPanel(from, to float64) (panel, error) {
	const n = poly.MaxNodes
	// The places are the two ends, and between them the nodes in increasing order.
	var places, sizes, logs [n + 2]float64
	places[0], places[n+1] = from, to
	for j, u := range poly.Fine.Nodes {
		places[n-j] = (from+to)/2 + (to-from)/2*u
	}
	isStep := f.closeInOnStep(places[:])
	for j, y := range places {
		sizes[j] = f.size(y)
	}
	tails, err := f.tails(sizes[:])
	if err != nil {
		return panel{}, err
	}
	p := panel{from: from, to: to}
	for j, tail := range tails {
		if first, ok := f.ends[places[j]]; ok {
			tail = first
		} else if j == 0 || j == n+1 {
			f.ends[places[j]] = tail
		}
		logs[j] = math.Log(tail.value)
		width := (sizes[min(j+1, n+1)] - sizes[max(j-1, 0)]) / 2
		p.samples = append(p.samples, sample{tail, sizes[j], width})
		p.moment += sizes[j] * width * tail.value
	}
	fall, jitter := math.Abs(logs[0]-logs[n+1]), f.rounding(to)/(to-from)
	p.floor = meanError(p.samples, bySize)/4 + fitTolerance*(1+fall/8+math.Abs(logs[0])/32) + jitter*fall
	p.blur = jitter * (p.samples[0].value - p.samples[n+1].value) * sizes[n+1] * sizes[n+1]
	if isStep {
		p.join(places[:], logs[:])
		p.err, p.floor = 0, 1 // the lines are wrong only over widths that weigh nothing
	} else {
		p.interpolate(places[:], logs[:])
	}
	return p, nil
}

// interpolate sets one polynomial through the values if that falls and is the
// better fit, and otherwise straight lines.
func (p *panel) interpolate(places, logs []float64) {
	last := len(logs) - 1
	var values, curve poly.Polynomial
	for j := range values {
		values[j] = logs[last-1-j]
	}
	p.err = poly.Fine.Interpolate(values[:], curve[:])
	left, right := logs[0]-curve.At(-1), logs[last]-curve.At(1)
	curve[0], curve[1] = curve[0]+(left+right)/2, curve[1]+(right-left)/2
	p.err = max(p.err, math.Abs(left)/4, math.Abs(right)/4)
	p.pieces = []piece{newPiece(p.from, p.to, curve)}

	// A rise of the curve would be cut from the density, which would gain that mass.
	rise, before := 0.0, logs[0]
	for i := 1; i <= 128; i++ {
		here := curve.At(-math.Cos(math.Pi * float64(i) / 128))
		rise, before = rise+max(here-before, 0), here
	}
	if rise > fitTolerance {
		p.join(places, logs)
	}
}

// join sets straight lines through the values.
func (p *panel) join(places, logs []float64) {
	last := len(logs) - 1
	p.pieces, p.err = nil, 0
	for j := 1; j <= last; j++ {
		p.pieces = append(p.pieces, newPiece(places[j-1], places[j], poly.Polynomial{(logs[j] + logs[j-1]) / 2, (logs[j] - logs[j-1]) / 2}))
		if j < last {
			share := (places[j] - places[j-1]) / (places[j+1] - places[j-1])
			p.err += math.Abs(logs[j-1]+share*(logs[j+1]-logs[j-1])-logs[j]) / float64(last)
		}
	}
}
