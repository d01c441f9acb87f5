package sim

import "math/rand/v2"

// A drawer makes draws of one model's series. It holds one worker's scratch space.
type drawer struct {
	parts    []part
	cut      cut
	windows  []window
	uniforms []float64
	jump     []float64
}

func newDrawer(parts []part, c cut) *drawer {
	d := &drawer{parts: parts, cut: c, windows: make([]window, len(parts), len(parts)+2)}
	uniforms, length := 0, 0
	for i, p := range parts {
		d.windows[i].counts = make([]int, len(p.Groups), len(p.Groups)+16)
		uniforms, length = max(uniforms, p.Uniforms()), max(length, len(p.Groups[0]))
	}
	d.uniforms, d.jump = scratch(uniforms), scratch(length)
	return d
}

// scratch leaves room after the numbers, so that two workers' small buffers do
// not share a cache line.
func scratch(n int) []float64 { return make([]float64, n, n+16) }

// sum sets row to the sum of one draw's jumps and its remainder.
func (d *drawer) sum(source rand.Source, row []float64) {
	clear(row)
	d.cut.draw(source, d.windows)
	for i := range d.parts {
		p, w := &d.parts[i], &d.windows[i]
		for g, group := range p.Groups {
			common := w.mean
			if p.Uniforms() == 0 {
				common += p.sumSizes(source, w, g)
			} else {
				for k := range w.arrivals(g) {
					arrival := w.arrival(source, g, k)
					addTo(row, group, d.split(source, p, arrival, p.size.At(arrival)))
				}
			}
			for _, c := range group {
				row[c] += common
			}
		}
	}
}

// sumSizes is the simulator's inner loop on a ray.
func (p *part) sumSizes(source rand.Source, w *window, g int) float64 {
	sum, horizon, size := 0.0, w.horizon, p.size
	if w.closing == g {
		sum = size.At(horizon)
	}
	for range w.counts[g] {
		sum += size.At(horizon * uniform(source))
	}
	return sum
}

func addTo(row []float64, group []int, jump []float64) {
	for j, c := range group {
		row[c] += jump[j]
	}
}

// arrivals returns the number of jumps that group g keeps.
func (w *window) arrivals(g int) int {
	if w.closing == g {
		return w.counts[g] + 1
	}
	return w.counts[g]
}

// arrival draws the time of the k-th of them, in no order.
func (w *window) arrival(source rand.Source, g, k int) float64 {
	if k == w.counts[g] {
		return w.horizon
	}
	return w.horizon * uniform(source)
}

func (d *drawer) freshUniforms(source rand.Source, p *part) []float64 {
	uniforms := d.uniforms[:p.Uniforms()]
	for i := range uniforms {
		uniforms[i] = uniform(source)
	}
	return uniforms
}

// split returns the coordinates of a jump, valid until the next call.
func (d *drawer) split(source rand.Source, p *part, arrival, size float64) []float64 {
	jump := d.jump[:len(p.Groups[0])]
	p.Fill(arrival, size, d.freshUniforms(source, p), jump)
	return jump
}

// eachLogJump makes one draw, and hands over each jump in logarithms, which do
// not underflow. The windows then hold the draw's remainder.
func (d *drawer) eachLogJump(source rand.Source, visit func(group []int, logSize float64, logJump []float64)) {
	d.cut.draw(source, d.windows)
	for i := range d.parts {
		p, w := &d.parts[i], &d.windows[i]
		for g, group := range p.Groups {
			logJump := d.jump[:len(group)]
			for k := range w.arrivals(g) {
				arrival := w.arrival(source, g, k)
				logSize := p.logSize.At(arrival)
				p.FillLog(arrival, logSize, d.freshUniforms(source, p), logJump)
				visit(group, logSize, logJump)
			}
		}
	}
}
