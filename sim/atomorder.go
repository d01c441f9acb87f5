package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/variate"
)

// orderedJumps holds one part's jumps in a batch: draw after draw, each from its largest size down.
// The part's series are alike, so they are taken as one, whose jumps later choose their groups.
type orderedJumps struct {
	starts          []int // of each draw's jumps, and then their end
	closes          []bool
	arrivals, sizes []float64
	// ranks holds the number of each jump among the batch's atoms. It is empty if there is no other part.
	ranks []int32
}

// rank returns the number of a jump among the batch's atoms.
func (o *orderedJumps) rank(k int) int {
	if len(o.ranks) == 0 {
		return k
	}
	return int(o.ranks[k])
}

// setColumn gives each of some jumps a value, at the start of its atom's row. The rows
// start width apart, and the values step apart.
func (o *orderedJumps) setColumn(rows []float64, width, first, end int, values []float64, step int) {
	if len(o.ranks) > 0 {
		for k, rank := range o.ranks[first:end] {
			rows[int(rank)*width] = values[k*step]
		}
		return
	}
	for to, from := first*width, 0; to < end*width; to, from = to+width, from+step {
		rows[to] = values[from]
	}
}

func (d *drawer) exponentials(values []float64) {
	for first := 0; first < len(values); first += chunkValues {
		chunk := values[first:min(first+chunkValues, len(values))]
		variate.Exponentials(chunk, d.freshUniforms(len(chunk)))
	}
}

// count sets the starts from a window whose slots have counts.
func (o *orderedJumps) count(w *window, batch int) {
	o.starts = append(o.starts[:0], make([]int, batch+1)...)
	o.closes = append(o.closes[:0], make([]bool, batch)...)
	counts := o.starts[1:]
	for first := 0; first < len(w.counts); first += batch {
		for draw, count := range w.counts[first:][:batch] {
			counts[draw] += int(count)
		}
	}
	for _, slot := range w.closing {
		draw := uint32(slot) % uint32(batch)
		counts[draw]++
		o.closes[draw] = true
	}
	for draw := range counts {
		counts[draw] += o.starts[draw]
	}
}

// order draws the arrivals in a part's window, in order. The running sums of n + 1 exponential
// variables, over the last sum, are n ordered uniform ones.
func (d *drawer) order(part int, o *orderedJumps) {
	w := &d.windows[part]
	o.count(w, d.batch)
	o.arrivals, d.sums = resized(o.arrivals, o.starts[d.batch]), resized(d.sums, d.batch)
	d.exponentials(o.arrivals)
	d.exponentials(d.sums)
	for draw, lastGap := range d.sums {
		gaps := o.arrivals[o.starts[draw]:o.starts[draw+1]]
		if o.closes[draw] {
			lastGap = 0
		}
		scale, time := w.ends[draw]/(sumOf(gaps)+lastGap), 0.0
		for k, gap := range gaps {
			time += gap
			gaps[k] = time * scale
		}
	}
}

// sumOf keeps four sums, so that none waits for another. The order of its additions does not
// depend on where the values lie in memory, as that of floats.Sum does.
func sumOf(values []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
	}
	for _, value := range values {
		a += value
	}
	return a + b + (c + d)
}

// keepOrder lowers any size that a table's error has put above the one before it, or above the largest.
func (o *orderedJumps) keepOrder(largest float64) {
	for draw, end := range o.starts[1:] {
		sizes, before := o.sizes[o.starts[draw]:end], largest
		for k, size := range sizes {
			if size > before {
				sizes[k], size = before, before
			}
			before = size
		}
	}
}

// A merger ranks the jumps of several parts together.
type merger struct {
	jumps, merged []mergedJump
	ends          []int // of the runs of jumps that are in order
}

type mergedJump struct {
	key         int64 // rises with the size
	part, index int32
}

// rank sets the parts' ranks.
func (m *merger) rank(parts []orderedJumps) {
	for i := range parts {
		parts[i].ranks = resized(parts[i].ranks, len(parts[i].sizes))
	}
	rank := int32(0)
	for draw := range parts[0].closes {
		m.gather(parts, draw)
		for len(m.ends) > 1 {
			m.mergePairs(parts)
		}
		for _, jump := range m.jumps {
			parts[jump.part].ranks[jump.index] = rank
			rank++
		}
	}
}

// gather makes a run of each part's jumps in a draw.
func (m *merger) gather(parts []orderedJumps, draw int) {
	jumps, ends := m.jumps[:0], m.ends[:0]
	for i := range parts {
		from, to := parts[i].starts[draw], parts[i].starts[draw+1]
		for k, size := range parts[i].sizes[from:to] {
			bits := int64(math.Float64bits(size))
			jumps = append(jumps, mergedJump{bits ^ bits>>63&math.MaxInt64, int32(i), int32(from + k)})
		}
		if to > from {
			ends = append(ends, len(jumps))
		}
	}
	m.jumps, m.ends = jumps, ends
}

// mergePairs halves the number of runs.
func (m *merger) mergePairs(parts []orderedJumps) {
	m.merged = resized(m.merged, len(m.jumps))
	from, ends := 0, m.ends[:0]
	for run := 0; run < len(m.ends); run += 2 {
		middle, to := m.ends[run], m.ends[min(run+1, len(m.ends)-1)]
		merge(m.merged[from:to], m.jumps[from:to], middle-from, parts)
		from, ends = to, append(ends, to)
	}
	m.jumps, m.merged, m.ends = m.merged, m.jumps, ends
}

// merge joins the runs before and after the middle.
func merge(merged, jumps []mergedJump, middle int, parts []orderedJumps) {
	left, right, n := 0, middle, 0
	for ; left < middle && right < len(jumps); n++ {
		a, b, fromRight := &jumps[left], &jumps[right], 0
		if b.key > a.key { // compiles to no branch, which would be a coin toss
			fromRight = 1
		}
		// Sizes round to the end of a bounded support.
		if b.key == a.key && parts[b.part].arrivals[b.index] < parts[a.part].arrivals[a.index] {
			fromRight = 1
		}
		merged[n] = jumps[left+(right-left)&-fromRight]
		left, right = left+1-fromRight, right+fromRight
	}
	n += copy(merged[n:], jumps[left:middle])
	copy(merged[n:], jumps[right:])
}
