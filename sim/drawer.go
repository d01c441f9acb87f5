package sim

import (
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// A chunk is the jumps that are looked up together: at most so many, with at most so
// many coordinates, unless one jump has more.
const chunkJumps, chunkValues = 512, 1024

// A drawer makes a batch of draws at a time. It holds one worker's generators and
// scratch space. A batch is always drawn whole, so that a longer run starts with a
// shorter one.
type drawer struct {
	batch  int
	random vec.Random
	source rand.Source
	spare  [64]float64 // uniform numbers, of which the first few are unused
	unused int

	// The set that is being drawn.
	*truncated
	windows []window
	lasts   []float64 // each draw's last arrival, under largestCut

	// A chunk of jumps.
	owners          [chunkJumps]int32
	arrivals, sizes [chunkJumps]float64
	uniforms, jumps []float64
	sums            []float64 // of the sizes, by slot
	logSums         []logSum
}

// seed starts a block of draws.
func (d *drawer) seed(source rand.Source) {
	d.random.Seed(source)
	d.source, d.unused = source, 0
}

// open draws the windows of a batch on one set.
func (d *drawer) open(set *truncated) {
	d.truncated = set
	for len(d.windows) < len(set.parts) {
		d.windows = append(d.windows, window{})
	}
	set.cut.draw(d)
}

func (d *drawer) slots(part int) int { return d.batch * len(d.parts[part].Groups) }

func (d *drawer) uniform() float64 {
	if d.unused == 0 {
		d.random.Uniforms(d.spare[:])
		d.unused = len(d.spare)
	}
	d.unused--
	return d.spare[d.unused]
}

// freshUniforms is valid until the next call.
func (d *drawer) freshUniforms(n int) []float64 {
	d.uniforms = resized(d.uniforms, n)
	d.random.Uniforms(d.uniforms)
	return d.uniforms
}

// A visitor takes a chunk of one part's arrivals, with the slot of each.
type visitor func(owners []int32, arrivals []float64)

// chunk returns how many of a part's jumps to take together.
func (p *part) chunk() int {
	return max(1, min(chunkJumps, chunkValues/max(1, p.Uniforms())))
}

// walk hands over all the arrivals in a part's window, in no order.
func (d *drawer) walk(part int, visit visitor) {
	w, chunk := &d.windows[part], d.parts[part].chunk()
	slots := float64(d.slots(part))
	for left := w.dealt; left > 0; left -= chunk {
		n := min(left, chunk)
		arrivals := d.arrivals[:n]
		d.random.Uniforms(arrivals)
		for k, u := range d.freshUniforms(n) {
			d.owners[k], arrivals[k] = int32(u*slots), arrivals[k]*w.horizon
		}
		visit(d.owners[:n], arrivals)
	}
	d.walkCounted(w, chunk, visit)
	d.walkClosing(part, visit)
}

// walkCounted goes in rounds over the slots, so that no sum waits for the one before it.
func (d *drawer) walkCounted(w *window, chunk int, visit visitor) {
	if len(w.counts) == 0 {
		return
	}
	n := 0
	for round, rounds := int64(0), slices.Max(w.counts); round < rounds; round++ {
		for slot := 0; slot < len(w.counts); {
			if slot, n = d.gather(w, round, slot, n, chunk); n == chunk {
				d.visitGathered(n, visit)
				n = 0
			}
		}
	}
	if n > 0 {
		d.visitGathered(n, visit)
	}
}

// gather adds to a chunk of n jumps those of a round, from a slot on, until it is full.
// It notes their horizons in place of their arrivals.
func (d *drawer) gather(w *window, round int64, slot, n, chunk int) (nextSlot, gathered int) {
	end := min(len(w.counts), slot+chunk-n)
	counts, horizons := w.counts[:end], w.horizons[:end]
	for ; slot < end; slot++ {
		d.owners[uint(n)%chunkJumps], d.arrivals[uint(n)%chunkJumps] = int32(slot), horizons[slot]
		n += int(uint64(round-counts[slot]) >> 63) // a branch would be a coin toss
	}
	return slot, n
}

func (d *drawer) visitGathered(n int, visit visitor) {
	arrivals := d.arrivals[:n]
	for k, u := range d.freshUniforms(n) {
		arrivals[k] *= u
	}
	visit(d.owners[:n], arrivals)
}

func (d *drawer) walkClosing(part int, visit visitor) {
	w, chunk := &d.windows[part], d.parts[part].chunk()
	for left := w.closing; len(left) > 0; left = left[min(chunk, len(left)):] {
		owners := left[:min(chunk, len(left))]
		for k, slot := range owners {
			d.arrivals[k] = w.horizons[slot]
		}
		visit(owners, d.arrivals[:len(owners)])
	}
}

// fillLog returns the logarithms of one jump's coordinates, until the next call.
func (d *drawer) fillLog(p *part, arrival, logSize float64) []float64 {
	d.jumps = resized(d.jumps, p.places())
	p.FillLog(arrival, logSize, d.freshUniforms(p.Uniforms()), d.jumps)
	return d.jumps
}

// walkLogs is walk for the logarithms of the sizes, which do not underflow.
func (d *drawer) walkLogs(part int, visit func(slot int, arrival, logSize float64)) {
	d.walk(part, func(owners []int32, arrivals []float64) {
		logs := d.sizes[:len(arrivals)]
		d.parts[part].logSizes(logs, arrivals)
		for k, slot := range owners {
			visit(int(slot), arrivals[k], logs[k])
		}
	})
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
