package cuts

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/stream"
)

// A draw walks down the jumps of all the series in order of size. It sums them in shells,
// one between each cut and the next, and then adds up the shells from the smallest: an error
// far below the rounding of the draw itself keeps its digits.
//
// Package sim uses the same tables, but draws one cut's jumps in no order, so it cannot
// tell which of them a shorter series would keep.
type draw struct {
	*nested
	clocks []clock
	passed []mark    // the cuts in the order met, each with its time
	shells []float64 // a row for the jumps before each of them, and one for the rest
	// whole is the reference draw. gaps has two rows for each mark: the reference
	// less the truncated draw, with the remainder's mean and without.
	whole, gaps []float64
	unseen      float64 // the variance that the reference lacks
	number      int
	factor      float64           // of the mass
	end         float64           // the time at which the reference stops
	shares      [][bounds]float64 // of each mark, if the shells are in logarithms
}

// A clock holds the next arrival in any of one part's series, and what a worker needs to draw it.
type clock struct {
	part        *series.Part
	own, common float64   // the arrival's time in one of those series, and in all the model's
	sums        []float64 // on a ray, each group's sum of sizes in the open shell

	size, logSize, commonTime *lookup.Table // by the part's own time
	logMean                   *lookup.Table // of each place's later jumps, before its factor, by common time
	activity                  float64       // no jump arrives after this own time
	meanGap                   float64       // between arrivals: one over the number of groups
	uniforms, jump            []float64     // scratch
}

func newClock(s *series.Representation, part int) clock {
	p := &s.Parts[part]
	return clock{
		part: p, sums: scratch(len(p.Groups)),
		size: p.SizeTable(), logSize: p.LogSizeTable(), commonTime: s.ArrivalTable(part), logMean: s.LogMeanTable(part),
		activity: p.Size.Activity(), meanGap: 1 / float64(len(p.Groups)),
		uniforms: scratch(p.Uniforms()), jump: scratch(p.Places()),
	}
}

// advance draws the next arrival. Its common time is +Inf after the last jump.
func (c *clock) advance(random *rand.Rand, factor float64) {
	c.own += random.ExpFloat64() * c.meanGap / factor
	switch {
	case c.own >= c.activity:
		c.common = math.Inf(1)
	case c.part.Share > 0:
		c.common = c.own / c.part.Share
	default:
		c.common = c.commonTime.At(c.own)
	}
}

func newDraw(s *nested) *draw {
	// The spare capacity keeps two workers out of one cache line.
	parts := len(s.series.Parts)
	d := &draw{nested: s, clocks: make([]clock, parts, parts+2), passed: make([]mark, 0, s.marks()+8)}
	d.shells, d.whole, d.gaps = scratch((s.marks()+1)*s.dim), scratch(s.dim), scratch(2*s.marks()*s.dim)
	d.shares = make([][bounds]float64, s.marks(), s.marks()+8)
	for i := range d.clocks {
		d.clocks[i] = newClock(s.series, i)
	}
	return d
}

// next makes a new draw.
func (d *draw) next(source rand.Source) {
	end := d.walk(source)
	d.end = end
	if d.inLogs {
		return
	}
	clear(d.whole)
	d.addMean(d.whole, end, 1)
	for k := len(d.passed) - 1; k >= 0; k-- {
		floats.Add(d.whole, d.shells[(k+1)*d.dim:][:d.dim])
		rows := d.gaps[2*d.passed[k].number*d.dim:][:2*d.dim]
		copy(rows, d.whole)
		copy(rows[d.dim:], d.whole)
		d.addMean(rows, d.passed[k].at, -1)
	}
	floats.Add(d.whole, d.shells[:d.dim])
	d.unseen = 0
	if !math.IsInf(end, 1) {
		d.unseen = d.factor * math.Exp(d.logUnseen.At(end))
	}
}

// gap returns the reference less the draw under one cut.
func (d *draw) gap(cut int, drop bool) []float64 {
	row := 2 * d.markOf[cut]
	if drop {
		row++
	}
	return d.gaps[row*d.dim:][:d.dim]
}

// squaredError is a cut's squared distance from the reference, plus the variance
// that the reference lacks. That is the conditional mean of the true squared
// error given the jumps drawn, so it has no bias, and no more variance.
func (d *draw) squaredError(cut int, drop bool) float64 {
	squared := d.unseen
	for _, x := range d.gap(cut, drop) {
		squared += x * x
	}
	return squared
}

// walk fills the shells, and returns the time at which the reference stops.
func (d *draw) walk(source rand.Source) (end float64) {
	random := rand.New(source)
	d.factor = d.series.Factor.Draw(random)
	clear(d.shells)
	if d.inLogs {
		floats.AddConst(math.Inf(-1), d.shells)
	}
	d.passed = d.passed[:0]
	for i := range d.clocks {
		d.clocks[i].own = 0
		d.clocks[i].advance(random, d.factor)
	}
	reference := d.referenceJumps / min(d.factor, 1) // a small mass gets as many jumps as the mean mass
	byCount, byTime, end := d.byCount, d.byTime, reference
	for count := 1.0; ; count++ {
		next := 0
		for i := 1; i < len(d.clocks); i++ {
			if d.clocks[i].common < d.clocks[next].common {
				next = i
			}
		}
		now := d.clocks[next].common
		for ; len(byTime) > 0 && byTime[0].at < now; byTime = byTime[1:] {
			d.pass(byTime[0])
		}
		if math.IsInf(now, 1) { // finite activity: every jump has come
			for _, m := range byCount {
				d.pass(mark{m.number, now})
			}
			end = now
		}
		if math.IsInf(now, 1) || now > reference && len(byCount) == 0 {
			d.closeShell()
			return end
		}
		d.addJump(source, next)
		d.clocks[next].advance(random, d.factor)
		for ; len(byCount) > 0 && byCount[0].at == count; byCount = byCount[1:] {
			d.pass(mark{byCount[0].number, now})
			end = max(end, now)
		}
	}
}

func (d *draw) openShell() []float64 { return d.shells[len(d.passed)*d.dim:][:d.dim] }

func (d *draw) addJump(source rand.Source, i int) {
	c, p, g := &d.clocks[i], d.clocks[i].part, 0
	if len(c.sums) > 1 {
		g = int(stream.Uniform(source) * float64(len(c.sums)))
	}
	size := c.size.At(c.own)
	if len(c.uniforms) == 0 && (!d.inLogs || size > 1e-250 && size < 1e250) {
		c.sums[g] += size
		return
	}
	stream.Fill(source, c.uniforms, 1)
	shell := d.openShell()
	if d.inLogs {
		p.FillLog(c.own, c.logSize.At(c.own), c.uniforms, c.jump)
		for j, coordinate := range p.Groups[g] {
			shell[coordinate] = special.LogAdd(shell[coordinate], c.jump[j])
		}
		return
	}
	p.Fill(c.own, size, c.uniforms, c.jump)
	for j, coordinate := range p.Groups[g] {
		shell[coordinate] += c.jump[j]
	}
}

func (d *draw) pass(m mark) {
	d.closeShell()
	d.passed = append(d.passed, m)
}

func (d *draw) closeShell() {
	shell := d.openShell()
	for i := range d.clocks {
		p, sums := d.clocks[i].part, d.clocks[i].sums
		for g, group := range p.Groups {
			if !d.inLogs {
				p.AddToGroup(shell, group, sums[g])
				continue
			}
			for place := 0; place < len(group) && sums[g] > 0; place++ {
				shell[group[place]] = special.LogAdd(shell[group[place]], math.Log(sums[g]*p.Factor(place)))
			}
		}
		clear(sums)
	}
}

// addMean adds to row a multiple of the mean of the jumps after a time.
func (d *draw) addMean(row []float64, time, multiple float64) {
	if math.IsInf(time, 1) {
		return
	}
	for i := range d.clocks {
		c := &d.clocks[i]
		c.part.AddToCoordinates(row, multiple*d.factor*math.Exp(c.logMean.At(time)))
	}
}

// scratch leaves room after the numbers, so that two workers' small buffers do
// not share a cache line.
func scratch(n int) []float64 { return make([]float64, n, n+16) }
