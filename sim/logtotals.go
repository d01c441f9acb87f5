package sim

import "math"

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
	clear(sums)
	if w.remainder != nil {
		d.sums = resized(d.sums, len(sums))
		d.drawRemainders(w, d.sums)
		for slot, rest := range d.sums {
			if w.remainder.quantiles == nil {
				sums[slot].add(w.remainder.logMean)
			} else {
				sums[slot].add(math.Log(rest))
			}
		}
	}
	d.walkLogs(part, func(slot int, _, logSize float64) { sums[slot].add(logSize) })
	return sums
}
