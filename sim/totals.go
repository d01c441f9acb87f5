package sim

import (
	"math"

	"gonum.org/v1/gonum/floats"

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
			// Such a kernel takes no notice of the arrival times.
			for first, sums := 0, d.sumSizes(i); first < len(sums); first += p.chunk() {
				sizes := sums[first:min(first+p.chunk(), len(sums))]
				for k := range sizes {
					d.owners[k] = int32(first + k)
				}
				d.addJumps(rows, width, p, d.owners[:len(sizes)], sizes, sizes)
			}
		default:
			d.walk(i, func(owners []int32, arrivals []float64) {
				sizes := d.sizes[:len(arrivals)]
				p.sizes(sizes, arrivals)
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
func addColumns(rows []float64, width int, p *part, group []int, values []float64) {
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
func (d *drawer) addJumps(rows []float64, width int, p *part, owners []int32, arrivals, sizes []float64) {
	group, places := p.Groups[0], p.places()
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

// sumSizes returns the sum of the sizes in each slot, with the pooled rest.
func (d *drawer) sumSizes(part int) []float64 {
	p, w := &d.parts[part], &d.windows[part]
	d.sums = resized(d.sums, d.slots(part))
	sums := d.sums
	add := func(owners []int32, arrivals []float64) {
		sizes := d.sizes[:len(arrivals)]
		p.sizes(sizes, arrivals)
		for k, slot := range owners {
			sums[slot] += sizes[k]
		}
	}
	if len(w.counts) == 0 || p.flat == nil {
		d.drawRest(w, sums)
		d.walk(part, add)
		return sums
	}
	d.sumCounted(p.flat(), w, sums)
	d.walkClosing(part, add)
	if w.pooled != nil {
		d.jumps = resized(d.jumps, len(sums))
		d.drawRest(w, d.jumps)
		floats.Add(sums, d.jumps)
	}
	return sums
}

// sumCounted is the inner loop. A vector lane takes each slot or, if there are too
// few to fill the lanes, a share of one.
func (d *drawer) sumCounted(table *vec.Table, w *window, sums []float64) {
	if len(sums) >= vec.Lanes {
		table.Sums(&d.random, sums, w.horizons, w.counts)
		return
	}
	for slot, count := range w.counts {
		var shares, horizons [vec.Lanes]float64
		var counts [vec.Lanes]int64
		for lane := range counts {
			horizons[lane], counts[lane] = w.horizons[slot], (count+int64(lane))/vec.Lanes
		}
		table.Sums(&d.random, shares[:], horizons[:], counts[:])
		sums[slot] = total(shares[:])
	}
}

// drawRest sets each slot's pooled rest, or 0 if there is none.
func (d *drawer) drawRest(w *window, rests []float64) {
	switch {
	case w.pooled == nil:
		clear(rests)
	case w.pooled.law == nil:
		repeated(rests, len(rests), math.Exp(w.pooled.logMean))
	default:
		w.pooled.law.Map(rests, d.freshUniforms(len(rests)))
	}
}

// addLogTotals is addTotals in logarithms.
func (d *drawer) addLogTotals(set *truncated, rows []logSum, width int) {
	d.open(set)
	for i := range d.parts {
		p := &d.parts[i]
		add := func(slot int, arrival, logSize float64) {
			row := rows[slot%d.batch*width:]
			for place, logJump := range d.fillLog(p, arrival, logSize) {
				row[p.Groups[slot/d.batch][place]].add(logJump)
			}
		}
		if p.ClosedUnderConvolution() {
			for slot, sum := range d.sumLogSizes(i) {
				if sum.scaled > 0 {
					add(slot, 0, sum.log())
				}
			}
		} else {
			d.walkLogs(i, add)
		}
		for draw := range d.batch {
			d.addLogMeans(i, draw, rows[draw*width:])
		}
	}
}

// addLogMeans adds the mean of what a part's window leaves out of a draw.
func (d *drawer) addLogMeans(part, draw int, row []logSum) {
	p, logMean := &d.parts[part], d.cut.logMean(d, part, draw)
	for place := range p.places() {
		scaled := logMean + math.Log(p.Factor(place))
		for _, group := range p.Groups {
			row[group[place]].add(scaled)
		}
	}
}

// sumLogSizes is sumSizes in logarithms.
func (d *drawer) sumLogSizes(part int) []logSum {
	w := &d.windows[part]
	d.logSums = resized(d.logSums, d.slots(part))
	sums := d.logSums
	clear(sums)
	if w.pooled != nil {
		d.sums = resized(d.sums, len(sums))
		d.drawRest(w, d.sums)
		for slot, rest := range d.sums {
			if w.pooled.law == nil {
				sums[slot].add(w.pooled.logMean)
			} else {
				sums[slot].add(math.Log(rest))
			}
		}
	}
	d.walkLogs(part, func(slot int, _, logSize float64) { sums[slot].add(logSize) })
	return sums
}
