package sim

import (
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vec"
)

// addTotals draws a batch on one set, and adds each draw's coordinates to a row.
// The rows start width apart.
func (d *drawer) addTotals(set *truncated, rows []float64, width int) {
	d.open(set)
	for i := range d.parts {
		p, w := &d.parts[i], &d.windows[i]
		switch {
		case p.OnRay():
			sums := d.sumSizes(i)
			for g, group := range p.Groups {
				own := sums[g*d.batch:][:d.batch]
				if len(w.means) > 0 {
					floats.Add(own, w.means)
				}
				addColumns(rows, width, p, group, own)
			}
			continue
		case p.ClosedUnderConvolution():
			// Such a kernel does not use the arrival times.
			for first, sums := 0, d.sumSizes(i); first < len(sums); first += chunkOf(p) {
				sizes := sums[first:min(first+chunkOf(p), len(sums))]
				for k := range sizes {
					d.owners[k] = int32(first + k)
				}
				d.addJumps(rows, width, p, d.owners[:len(sizes)], sizes, sizes)
			}
		default:
			d.walk(i, func(owners []int32, arrivals []float64) {
				sizes := d.jumpSizes[:len(arrivals)]
				d.sizes[i].sizes(sizes, arrivals)
				d.addJumps(rows, width, p, owners, arrivals, sizes)
			})
		}
		for _, group := range p.Groups {
			addColumns(rows, width, p, group, w.means)
		}
	}
	for c, mean := range set.mean {
		for draw := 0; mean > 0 && draw < d.batch; draw++ {
			rows[draw*width+c] += mean
		}
	}
}

// addColumns adds a value for each draw to a group's coordinates, times their factors.
func addColumns(rows []float64, width int, p *series.Part, group []int, values []float64) {
	for place, c := range group {
		factor := p.Factor(place)
		if width == 1 {
			floats.AddScaled(rows[:len(values)], factor, values)
			continue
		}
		for draw, value := range values {
			rows[draw*width+c] += factor * value
		}
	}
}

// addJumps spreads sizes by a part's kernel, and adds the jumps to their owners' rows.
func (d *drawer) addJumps(rows []float64, width int, p *series.Part, owners []int32, arrivals, sizes []float64) {
	group, places := p.Groups[0], p.Places()
	d.jumps = resized(d.jumps, len(sizes)*places)
	p.FillScores(arrivals, sizes, d.freshUniforms(len(sizes)*p.Uniforms()), d.source, d.jumps)
	if len(p.Groups) > 1 || p.Factors != nil || group[places-1]-group[0] >= places {
		for k, slot := range owners {
			row := rows[int(slot)%d.batch*width:]
			for place, c := range p.Groups[int(slot)/d.batch] {
				row[c] += p.Factor(place) * sizes[k] * d.jumps[k*places+place]
			}
		}
		return
	}
	// The usual case: one group of neighbours.
	vec.AddRows(rows[group[0]:], width, owners, sizes, d.jumps, places)
}

// sumSizes returns the sum of the sizes in each slot, with the remainderSum.
func (d *drawer) sumSizes(part int) []float64 {
	table, w := &d.sizes[part], &d.windows[part]
	d.sums = resized(d.sums, d.slots(part))
	sums := d.sums
	add := func(owners []int32, arrivals []float64) {
		sizes := d.jumpSizes[:len(arrivals)]
		table.sizes(sizes, arrivals)
		for k, slot := range owners {
			sums[slot] += sizes[k]
		}
	}
	if len(w.counts) == 0 || table.vector == nil {
		d.drawRemainders(w, sums)
		d.walk(part, add)
		return sums
	}
	d.sumCounted(table.vector(), w, sums)
	d.walkClosing(part, add)
	if w.remainder != nil {
		d.jumps = resized(d.jumps, len(sums))
		d.drawRemainders(w, d.jumps)
		floats.Add(sums, d.jumps)
	}
	return sums
}

// sumCounted is the inner loop. A vector lane takes each slot or, if there are too
// few to fill the lanes, a piece of one.
func (d *drawer) sumCounted(table *vec.Table, w *window, sums []float64) {
	if len(sums) >= vec.Lanes {
		table.Sums(&d.random, sums, w.ends, w.counts)
		return
	}
	for slot, count := range w.counts {
		var pieces, ends [vec.Lanes]float64
		var counts [vec.Lanes]int64
		for lane := range counts {
			ends[lane], counts[lane] = w.ends[slot], (count+int64(lane))/vec.Lanes
		}
		table.Sums(&d.random, pieces[:], ends[:], counts[:])
		sums[slot] = slice.Sum(pieces[:])
	}
}

// drawRemainders sets each slot's remainderSum, or 0 if there is none.
func (d *drawer) drawRemainders(w *window, sums []float64) {
	if w.remainder == nil {
		clear(sums)
		return
	}
	w.remainder.draw(d, sums)
}
