package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/series"
)

// addLogTotals draws a batch on one set, and adds each draw's coordinates to a row of sums in
// logarithms, which neither underflow nor overflow. The rows start width apart.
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
		switch {
		case p.OnRay():
			sums := d.sumLogSizes(i)
			for g, group := range p.Groups {
				addLogColumns(rows, width, p, group, sums[g*d.batch:][:d.batch])
			}
		case p.ClosedUnderConvolution():
			for slot, sum := range d.sumLogSizes(i) {
				if sum.scaled > 0 {
					add(slot, 0, sum.log())
				}
			}
		default:
			d.walkLogs(i, add)
		}
		for draw := 0; draw < d.batch && d.windows[i].remainder == nil; draw++ {
			d.addLogMeans(i, draw, rows[draw*width:])
		}
	}
}

// addLogColumns adds a sum for each draw to a group's coordinates, times their factors.
func addLogColumns(rows []logSum, width int, p *series.Part, group []int, sums []logSum) {
	for place, c := range group {
		factor := p.Factor(place)
		for draw, sum := range sums {
			if to := &rows[draw*width+c]; to.scaled == 0 {
				*to = logSum{sum.largest, factor * sum.scaled}
			} else {
				to.add(sum.largest + math.Log(factor*sum.scaled))
			}
		}
	}
}

// addLogMeans adds the mean of what a part's window leaves out of a draw.
func (d *drawer) addLogMeans(part, draw int, row []logSum) {
	p, logMean := &d.parts[part], d.cut.logMean(d, part, draw)
	for place := range p.Places() {
		scaled := logMean + math.Log(p.Factor(place))
		for _, group := range p.Groups {
			row[group[place]].add(scaled)
		}
	}
}

// sumLogSizes returns the sum of the sizes in each slot, with its remainderSum.
func (d *drawer) sumLogSizes(part int) []logSum {
	w := &d.windows[part]
	d.logSums = resized(d.logSums, d.slots(part))
	sums := d.logSums
	if w.remainder == nil {
		clear(sums)
	} else {
		d.sums = resized(d.sums, len(sums))
		w.remainder.drawLogs(d, d.sums)
		for slot, log := range d.sums {
			sums[slot] = logSum{log, 1}
			if log < -math.MaxFloat64 {
				sums[slot] = logSum{}
			}
		}
	}
	d.walkLogs(part, func(slot int, _, logSize float64) { sums[slot].add(logSize) })
	return sums
}
