package sim

import (
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/stream"
)

// batchSize is the most jumps whose sizes are looked up together.
const batchSize = 128

// A drawer makes draws of one model's series. It holds one worker's scratch space.
type drawer struct {
	parts    []part
	cut      cut
	windows  []window
	uniforms []float64
	jump     []float64
	// A batch of jumps: their arrival times, their sizes and, in a coupled draw, their partners.
	arrivals, sizes, partners [batchSize]float64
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

// nextArrivals takes the next batch of a group's arrivals out of the window, in no order.
func (d *drawer) nextArrivals(source rand.Source, w *window, g int) []float64 {
	n := min(w.counts[g], batchSize)
	w.counts[g] -= n
	arrivals := d.arrivals[:n]
	stream.Fill(source, arrivals, w.horizon)
	if w.closing == g {
		arrivals[0], w.closing = w.horizon, -1
	}
	return arrivals
}

// next is nextArrivals with the sizes that a table gives them.
func (d *drawer) next(source rand.Source, w *window, g int, size *lookup.Table) (arrivals, sizes []float64) {
	arrivals = d.nextArrivals(source, w, g)
	size.Map(d.sizes[:], arrivals)
	return arrivals, d.sizes[:len(arrivals)]
}

// sum sets row to the sum of one draw's jumps and its remainder.
func (d *drawer) sum(source rand.Source, row []float64) {
	clear(row)
	d.cut.draw(source, d.windows)
	for i := range d.parts {
		p, w := &d.parts[i], &d.windows[i]
		for g, group := range p.Groups {
			common := w.mean
			for w.counts[g] > 0 {
				if p.Uniforms() == 0 {
					common += p.size.Sum(d.nextArrivals(source, w, g))
					continue
				}
				arrivals, sizes := d.next(source, w, g, p.size)
				for k, size := range sizes {
					addTo(row, group, d.split(source, p, arrivals[k], size))
				}
			}
			for _, c := range group {
				row[c] += common
			}
		}
	}
}

// total adds in a fixed order. gonum's floats.Sum does not: its order depends
// on where the slice lies in memory.
func total(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum
}

func addTo(row []float64, group []int, jump []float64) {
	for j, c := range group {
		row[c] += jump[j]
	}
}

func (d *drawer) freshUniforms(source rand.Source, p *part) []float64 {
	uniforms := d.uniforms[:p.Uniforms()]
	stream.Fill(source, uniforms, 1)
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
			for w.counts[g] > 0 {
				arrivals, logSizes := d.next(source, w, g, p.logSize)
				for k, logSize := range logSizes {
					p.FillLog(arrivals[k], logSize, d.freshUniforms(source, p), logJump)
					visit(group, logSize, logJump)
				}
			}
		}
	}
}
