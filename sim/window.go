package sim

import "slices"

// A window says which arrivals of one part's series a batch of draws keeps: those before
// an end, in the series' own time. Given their number, the arrivals of a Poisson process before
// a time are independent and uniform, so a series needs no running sum and no sorting.
//
// A slot is one series in one draw. Its number is group·batch + draw.
type window struct {
	// Either each slot has a count of arrivals before an end of its own,
	counts []int64
	ends   []float64
	// or so many arrivals before one end are dealt out to the slots at random.
	dealt int
	end   float64
	// closing lists the slots that have one more arrival, at their end itself.
	closing []int32
	// means stands in for the later arrivals, in each coordinate, by draw. It is empty if they
	// are dropped, and under a threshold, where the set has one mean for all its draws.
	means []float64
	// remainder stands in for the sum of their sizes instead, unless it is nil.
	remainder remainderSum
}

// reset leaves no arrivals and no remainder, and keeps the memory.
func (w *window) reset() {
	w.counts, w.closing, w.means = w.counts[:0], w.closing[:0], w.means[:0]
	w.dealt, w.remainder = 0, nil
}

// A visitor takes a chunk of one part's arrivals, with the slot of each.
type visitor func(owners []int32, arrivals []float64)

// walk hands over all the arrivals in a part's window, in no order.
func (d *drawer) walk(part int, visit visitor) {
	w, chunk := &d.windows[part], chunkOf(&d.parts[part])
	slots := float64(d.slots(part))
	for left := w.dealt; left > 0; left -= chunk {
		n := min(left, chunk)
		arrivals := d.arrivals[:n]
		d.random.Uniforms(arrivals)
		for k, u := range d.freshUniforms(n) {
			d.owners[k], arrivals[k] = int32(u*slots), arrivals[k]*w.end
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
			slot, n = d.gather(w, round, slot, n, chunk)
			if n == chunk {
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
// It notes their ends in place of their arrivals.
func (d *drawer) gather(w *window, round int64, slot, n, chunk int) (nextSlot, gathered int) {
	end := min(len(w.counts), slot+chunk-n)
	counts, ends := w.counts[:end], w.ends[:end]
	for ; slot < end; slot++ {
		d.owners[uint(n)%chunkJumps], d.arrivals[uint(n)%chunkJumps] = int32(slot), ends[slot]
		n += int(uint64(round-counts[slot]) >> 63) // 1 if round < count: a branch would be a coin toss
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
	w, chunk := &d.windows[part], chunkOf(&d.parts[part])
	for left := w.closing; len(left) > 0; left = left[min(chunk, len(left)):] {
		owners := left[:min(chunk, len(left))]
		for k, slot := range owners {
			d.arrivals[k] = w.ends[slot]
		}
		visit(owners, d.arrivals[:len(owners)])
	}
}

// walkLogs is walk for the logarithms of the sizes, which do not underflow.
func (d *drawer) walkLogs(part int, visit func(slot int, arrival, logSize float64)) {
	d.walk(part, func(owners []int32, arrivals []float64) {
		logs := d.jumpSizes[:len(arrivals)]
		d.sizes[part].logSizes(logs, arrivals)
		for k, slot := range owners {
			visit(int(slot), arrivals[k], logs[k])
		}
	})
}
