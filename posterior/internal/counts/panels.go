package counts

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
)

// firstWidth is that of the panels next to a feature. They double in width away from it.
const firstWidth = 3

// A panel is an interval of the shape's coordinate, with all that the rows need at its nodes.
// Rows share the panels, and so the costly functions are called once for each count.
type panel struct {
	from, to, logWidth float64
	// logDensity is that of the latent measure, and logEmpty the log-chance that all counts are 0.
	logDensity, logEmpty kernel.Nodes
	logSizes             kernel.Nodes
	// logs and means are the kernel's TiltedMoments, for each place in turn.
	logs, means []kernel.Nodes
	halves      [2]*panel
}

// panels covers the sizes at some rates, with panels that are made when first asked for.
type panels struct {
	*quadraturePlan
	logRates  []float64
	logW      float64 // if the component is pooled
	withMeans bool
	failed    bool // the kernel could not compute a moment
	// middle spans all the features of the density and of the kernel. tails go on from its two ends.
	middle []*panel
	tails  [2][]*panel

	marks []float64
	store []*panel // of which so many are used
	used  int
}

// shapeMarks returns where a shape has its steps, kinks and peaks.
func shapeMarks(s *levy.Shape) (marks []float64) {
	steps := s.Steps()
	for k := 0; k+1 < len(steps); k += 2 {
		marks = append(marks, (steps[k]+steps[k+1])/2)
	}
	for _, kink := range s.Kinks {
		marks = append(marks, s.Coordinate(kink, 1))
	}
	marks = append(marks, s.Peaks...)
	if s.Density.Irregular && !s.Typed {
		marks = append(marks, s.Tail().Edges(1e-60*min(1, s.Tail().Total()))...)
	}
	return slices.DeleteFunc(marks, func(y float64) bool { return math.IsInf(y, 0) })
}

func (p *panels) reset(logRates []float64, withMeans bool) {
	p.logRates, p.withMeans, p.used, p.failed = logRates, withMeans, 0, false
	p.middle, p.tails[0], p.tails[1] = p.middle[:0], p.tails[0][:0], p.tails[1][:0]

	p.marks = append(p.marks[:0], p.centre, p.centre+firstWidth)
	for _, logRate := range logRates {
		if logRate > LogNoRate/2 {
			p.marks = append(p.marks, p.coordinate(p.law.LogTypicalSize(logRate)))
		}
	}
	slices.Sort(p.marks)
	p.marks = slices.CompactFunc(p.marks, func(a, b float64) bool { return a == b })
	spaced := p.marks[:1]
	for _, y := range p.marks[1:] {
		if y-spaced[len(spaced)-1] > firstWidth/2. {
			spaced = append(spaced, y)
		}
	}
	p.marks = append(spaced, p.features...)
	slices.Sort(p.marks)
	p.marks = slices.Compact(p.marks)
	for k := 1; k < len(p.marks); k++ {
		p.span(p.marks[k-1], p.marks[k])
	}
}

// coordinate returns about where a size lies in the shape's coordinate.
func (p *panels) coordinate(logSize float64) float64 {
	y := logSize - p.term.LogScale
	if p.term.Bounded {
		return min(y, 0)
	}
	return y
}

// span covers an interval with panels that widen from both ends.
func (p *panels) span(from, to float64) {
	for width := float64(firstWidth); to-from > 3*width; width *= 2 {
		p.middle = append(p.middle, p.newPanel(from, from+width), p.newPanel(to-width, to))
		from, to = from+width, to-width
	}
	p.middle = append(p.middle, p.newPanel(from, to))
}

// tail returns the k-th panel below the middle, for side 0, or above it.
func (p *panels) tail(side, k int) *panel {
	if k == len(p.tails[side]) {
		near, far := math.Ldexp(firstWidth, k)-firstWidth, math.Ldexp(firstWidth, k+1)-firstWidth
		from, to := p.marks[0]-far, p.marks[0]-near
		if top := p.marks[len(p.marks)-1]; side == 1 {
			from, to = top+near, top+far
		}
		p.tails[side] = append(p.tails[side], p.newPanel(from, to))
	}
	return p.tails[side][k]
}

func (p *panels) halvesOf(whole *panel) [2]*panel {
	if whole.halves[0] == nil {
		middle := (whole.from + whole.to) / 2
		whole.halves = [2]*panel{p.newPanel(whole.from, middle), p.newPanel(middle, whole.to)}
	}
	return whole.halves
}

func (p *panels) newPanel(from, to float64) *panel {
	if p.used == len(p.store) {
		p.store = append(p.store, &panel{logs: make([]kernel.Nodes, p.slots)})
	}
	n := p.store[p.used]
	p.used++
	n.from, n.to, n.logWidth, n.halves, n.logEmpty = from, to, math.Log(to-from), [2]*panel{}, kernel.Nodes{}
	if p.withMeans && n.means == nil {
		n.means = make([]kernel.Nodes, p.slots)
	}

	// At a step of the density, the panel's end takes the value from inside.
	inset := 0.0
	if p.term.Density.Irregular || len(p.features) > 0 {
		inset = min(1e-12*(1+math.Abs(from)), (to-from)/1024)
	}
	for node, t := range &lobatto.nodes {
		y := min(max(from+t*(to-from), from+inset), to-inset)
		n.logDensity[node] = p.logWeight + p.term.Density.Log(y)
		n.logSizes[node] = p.term.LogScale + p.term.LogSize(y)
	}
	for place, moments := range p.moments {
		first, end := p.firstSlots[place], p.firstSlots[place+1]
		var means []kernel.Nodes
		if p.withMeans && !p.pooled {
			means = n.means[first:end]
		}
		moments(p.logRates[place], &n.logSizes, n.logs[first:end], means)
		add(&n.logEmpty, &n.logs[first])
	}
	if p.pooled {
		p.tilt(n)
	}
	p.failed = p.failed || slices.ContainsFunc(n.logEmpty[:], math.IsNaN)
	return n
}

func add(sum, term *kernel.Nodes) {
	for node := 0; node < nodeCount; node += 4 {
		sum[node] += term[node]
		sum[node+1] += term[node+1]
		sum[node+2] += term[node+2]
		sum[node+3] += term[node+3]
	}
}
