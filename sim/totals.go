package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// addTotals draws a batch on one set, and adds each draw's coordinates to a row.
// The rows start width apart.
func (d *drawer) addTotals(set *truncated, rows []float64, width int) {
	d.open(set)
	for i := range d.parts {
		p, means := &d.parts[i], d.windows[i].means
		values, stride := d.partTotals(i)
		for g, group := range p.Groups {
			for place, c := range group {
				factor, own := p.Factor(place), values[g*d.batch*stride+min(place, stride-1):]
				if stride == 1 && p.Uniforms() == 0 {
					addColumn(rows[c:], width, factor, own, 1, factor, means)
				} else { // the kernel has applied the factor
					addColumn(rows[c:], width, 1, own, stride, factor, means)
				}
			}
		}
	}
}

// addColumn adds a·values + b·means to a column, which has an entry for each mean.
func addColumn(column []float64, width int, a float64, values []float64, stride int, b float64, means []float64) {
	for draw, mean := range means {
		column[draw*width] += a*values[draw*stride] + b*mean
	}
}

// partTotals returns so many values for each slot: on a ray the sum of the sizes,
// and otherwise the sums of the coordinates.
func (d *drawer) partTotals(part int) (values []float64, perSlot int) {
	p := &d.parts[part]
	if p.Uniforms() == 0 {
		return d.sumSizes(part), 1
	}
	places := p.places()
	d.totals = resized(d.totals, d.slots(part)*places)
	if p.Pools {
		// Such a kernel takes no notice of the arrival times.
		sums := d.sumSizes(part)
		p.FillMany(sums, sums, d.freshUniforms(len(sums)*p.Uniforms()), d.source, d.totals)
		return d.totals, places
	}
	clear(d.totals)
	d.walk(part, func(owners []int32, arrivals []float64) {
		sizes := d.sizes[:len(arrivals)]
		p.sizes(sizes, arrivals)
		d.jumps = resized(d.jumps, len(sizes)*places)
		p.FillMany(arrivals, sizes, d.freshUniforms(len(sizes)*p.Uniforms()), d.source, d.jumps)
		addJumps(d.totals, owners, d.jumps, places)
	})
	return d.totals, places
}

func addJumps(totals []float64, owners []int32, jumps []float64, places int) {
	for k, slot := range owners {
		total, jump := totals[int(slot)*places:][:places], jumps[k*places:][:places]
		if places >= 16 {
			floats.Add(total, jump)
			continue
		}
		for place, value := range jump {
			total[place] += value
		}
	}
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
		if p.Pools {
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
