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

	// logRates are those of the moments, by place. visit is the last use of the panel.
	logRates []float64
	visit    int
}

// panels covers the sizes at some rates, with panels that are made when first asked for. Nearby rates
// have the same panels, which are kept: a rule over the rates often changes one place alone.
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
	used  []*panel              // at these rates
	kept  map[[2]float64]*panel // by their ends
	spare []*panel
	visit int // counts the resets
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
	const mostKept = 4 // times the number last used
	if withMeans != p.withMeans || len(p.kept) > mostKept*len(p.used) {
		for _, n := range p.kept {
			p.spare = append(p.spare, n)
		}
		clear(p.kept)
	}
	p.logRates, p.withMeans, p.used, p.failed = logRates, withMeans, p.used[:0], false
	p.visit++
	p.middle, p.tails[0], p.tails[1] = p.middle[:0], p.tails[0][:0], p.tails[1][:0]

	p.marks = append(p.marks[:0], p.centre, p.centre+firstWidth)
	for _, logRate := range logRates {
		if logRate > LogNoRate/2 {
			steps := math.Round((p.coordinate(p.law.LogTypicalSize(logRate)) - p.centre) / firstWidth)
			p.marks = append(p.marks, p.centre+steps*firstWidth)
		}
	}
	p.marks = append(p.marks, p.features...)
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
		p.middle = append(p.middle, p.panelOn(from, from+width), p.panelOn(to-width, to))
		from, to = from+width, to-width
	}
	p.middle = append(p.middle, p.panelOn(from, to))
}

// tail returns the k-th panel below the middle, for side 0, or above it.
func (p *panels) tail(side, k int) *panel {
	if k == len(p.tails[side]) {
		near, far := math.Ldexp(firstWidth, k)-firstWidth, math.Ldexp(firstWidth, k+1)-firstWidth
		from, to := p.marks[0]-far, p.marks[0]-near
		if top := p.marks[len(p.marks)-1]; side == 1 {
			from, to = top+near, top+far
		}
		p.tails[side] = append(p.tails[side], p.panelOn(from, to))
	}
	return p.tails[side][k]
}

func (p *panels) halvesOf(whole *panel) [2]*panel {
	if whole.halves[0] == nil {
		middle := (whole.from + whole.to) / 2
		whole.halves = [2]*panel{p.panelOn(whole.from, middle), p.panelOn(middle, whole.to)}
	}
	return whole.halves
}

// panelOn returns the panel on an interval, at the rates. Its values do not depend on whether it was kept.
func (p *panels) panelOn(from, to float64) *panel {
	n := p.kept[[2]float64{from, to}]
	if n == nil {
		n = p.newPanel(from, to)
	}
	if n.visit == p.visit {
		return n
	}
	p.used = append(p.used, n)
	n.visit, n.halves, n.logEmpty = p.visit, [2]*panel{}, kernel.Nodes{}
	for place, moments := range p.moments {
		first, end := p.firstSlots[place], p.firstSlots[place+1]
		if n.logRates[place] != p.logRates[place] {
			var means []kernel.Nodes
			if p.withMeans && !p.pooled {
				means = n.means[first:end]
			}
			n.logRates[place] = p.logRates[place]
			moments(p.logRates[place], &n.logSizes, n.logs[first:end], means)
		}
		add(&n.logEmpty, &n.logs[first])
	}
	if p.pooled {
		p.tilt(n)
	}
	p.failed = p.failed || slices.ContainsFunc(n.logEmpty[:], math.IsNaN)
	return n
}

// newPanel sets and keeps what does not depend on the rates.
func (p *panels) newPanel(from, to float64) *panel {
	if len(p.spare) == 0 {
		p.spare = append(p.spare, &panel{logs: make([]kernel.Nodes, p.slots), logRates: make([]float64, len(p.moments))})
	}
	n := p.spare[len(p.spare)-1]
	p.spare, p.kept[[2]float64{from, to}] = p.spare[:len(p.spare)-1], n
	n.from, n.to, n.logWidth = from, to, math.Log(to-from)
	for place := range n.logRates {
		n.logRates[place] = math.NaN()
	}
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
	return n
}

// addSlots adds some of the terms to a sum. Half of the nodes at a time stay in registers.
func addSlots(sum *kernel.Nodes, terms []kernel.Nodes, slots []placeAndSlot) {
	for first := 0; first <= nodeCount-8; first += 8 {
		s := (*[8]float64)(sum[first:])
		s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		for _, at := range slots {
			t := (*[8]float64)(terms[at.slot][first:])
			s0, s1, s2, s3, s4, s5, s6, s7 = s0+t[0], s1+t[1], s2+t[2], s3+t[3], s4+t[4], s5+t[5], s6+t[6], s7+t[7]
		}
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = s0, s1, s2, s3, s4, s5, s6, s7
	}
}

func add(sum, term *kernel.Nodes) {
	for node := 0; node < nodeCount; node += 4 {
		sum[node] += term[node]
		sum[node+1] += term[node+1]
		sum[node+2] += term[node+2]
		sum[node+3] += term[node+3]
	}
}
