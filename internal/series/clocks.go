package series

import (
	"math"
	"math/rand/v2"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// This file draws the clocks and the sizes of Sticks, exactly: in closed form if all the sizes
// come from one generalized gamma measure, and otherwise from the series of any measure.

// A Breaker draws the sizes of Sticks. It is not safe for concurrent use. Seed it before use.
type Breaker struct {
	// LogSizes holds those of the last draw's sticks, in their order, and Origins their series.
	LogSizes []float64
	Origins  []Origin
	// LogTime is when the last stick's clock rang. It is +Inf if the jumps ran out.
	LogTime float64
	// LogFactor is that of the draw's mass.
	LogFactor float64
	// Random may serve the caller too.
	Random variate.Generator

	series        *Representation
	n             int
	genGamma      *genGammaClocks // or nil
	lanes         vec.Random
	scratch, jump []float64
	first         clockHeap
}

// An Origin names the series of a stick. Its Arrival there is set if the kernel needs it.
type Origin struct {
	Part, Group int32
	Arrival     float64
}

// NewBreaker returns a Breaker of n sticks.
func (s *Representation) NewBreaker(n int) *Breaker {
	padded := (n + vec.Lanes - 1) / vec.Lanes * vec.Lanes // whole vectors are the quickest
	b := &Breaker{series: s, n: n, LogSizes: make([]float64, padded), Origins: make([]Origin, n), scratch: make([]float64, 2*padded)}
	b.genGamma = s.genGammaClocks()
	return b
}

// Seed makes all further draws depend on the source alone.
func (b *Breaker) Seed(source rand.Source) {
	b.Random.Seed(source)
	b.lanes.Seed(source)
}

// Uniforms fills values with uniform numbers in (0, 1).
func (b *Breaker) Uniforms(values []float64) { b.lanes.Uniforms(values) }

// Draw draws a mass, if that is random, and the sticks.
func (b *Breaker) Draw() {
	factor := b.series.Factor.Draw(b.Random.Rand)
	if b.series.Factor.Random() {
		b.LogFactor = math.Log(factor)
	}
	if b.genGamma != nil {
		b.drawGenGamma(factor)
		return
	}
	b.first = b.first[:0]
	for part := range b.series.Parts {
		b.offerSeries(part)
	}
	b.LogTime = b.deadline()
	sort.Sort(sort.Reverse(&b.first))
	b.LogSizes, b.Origins = b.LogSizes[:len(b.first)], b.Origins[:len(b.first)]
	for k, c := range b.first {
		b.LogSizes[k], b.Origins[k] = c.logSize, c.Origin
	}
}

// genGammaClocks are those of the sizes v^(−1−σ) e^(−rate·v). At the time t the rate has become
// r = rate + t, so ψ(t) is in proportion to (r^σ − rate^σ)/σ, and a size is Gamma(1 − σ)/r.
type genGammaClocks struct {
	levy.Term
	mean   float64                 // of the sum of the sizes, at rate 1
	shares []float64               // of the parts, added up
	sizes  func() *variate.Inverse // at rate 1
	// plain says that there is one series, whose kernel takes no arrival time.
	plain bool
}

// newGenGammaClocks returns nil for any other sizes.
func (s *Representation) newGenGammaClocks() *genGammaClocks {
	terms := levy.Terms(s.Sizes)
	if len(terms) != 1 || !isGenGamma(terms[0]) || !s.SharesAreFixed() {
		return nil
	}
	c := &genGammaClocks{Term: terms[0], mean: terms[0].Weight * math.Gamma(1-terms[0].Sigma)}
	c.sizes = sync.OnceValue(func() *variate.Inverse { return variate.NewGamma(1 - c.Sigma) })
	sum := 0.0
	for _, p := range s.Parts {
		sum += p.Share * float64(len(p.Groups))
		c.shares = append(c.shares, sum)
	}
	c.plain = len(s.Parts) == 1 && len(s.Parts[0].Groups) == 1 && !s.Parts[0].takesArrival()
	return c
}

func (p *Part) takesArrival() bool {
	_, ok := p.Kernel.(kernel.Copula)
	return ok
}

// negligibleSigma changes no digit of a generalized gamma measure.
const negligibleSigma = 1e-30

// latestArrival keeps arrival times, and their sums, within float64.
const latestArrival = 1e290

// toLogRates turns increasing values of ψ(t), under a Factor, into log r at the shape's own
// scale. It returns how many are finite: the others lie past the last jump.
func (c *genGammaClocks) toLogRates(values []float64, factor float64) (finite int) {
	perArrival := min(1/(factor*c.mean), latestArrival)
	if math.Abs(c.Sigma) < negligibleSigma {
		floats.Scale(perArrival, values)
		return len(values)
	}
	floats.Scale(perArrival*c.Sigma, values)
	finite = sort.Search(len(values), func(k int) bool { return values[k] <= -1 })
	if c.Stable {
		vec.Logs(values, values)
	} else {
		vec.Log1ps(values[:finite], values[:finite])
	}
	floats.Scale(1/c.Sigma, values)
	return finite
}

// logTime returns log t, given log r.
func (c *genGammaClocks) logTime(logRate float64) float64 {
	if c.Stable {
		return logRate - c.LogScale
	}
	return logRate + math.Log(-math.Expm1(-logRate)) - c.LogScale
}

func (b *Breaker) drawGenGamma(factor float64) {
	c := b.genGamma
	padded := len(b.scratch) / 2
	logRates, uniforms, rung := b.scratch[:b.n], b.scratch[padded:], 0.0
	b.lanes.Uniforms(uniforms)
	variate.Exponentials(b.scratch[:padded], uniforms)
	for k, gap := range logRates {
		rung += gap
		logRates[k] = rung
	}
	count := c.toLogRates(logRates, factor)
	b.LogSizes, b.Origins, b.LogTime = b.LogSizes[:count], b.Origins[:count], math.Inf(1)
	if count == b.n {
		b.LogTime = c.logTime(logRates[count-1])
	}
	b.lanes.Uniforms(uniforms)
	c.sizes().ManyLogQuantiles(b.LogSizes[:padded], uniforms)
	for k, logRate := range logRates[:count] {
		b.LogSizes[k] += c.LogScale - logRate
	}
	for k := 0; k < count && !c.plain; k++ {
		part := sort.SearchFloat64s(c.shares[:len(c.shares)-1], b.Random.Uniform())
		p := &b.series.Parts[part]
		b.Origins[k] = Origin{Part: int32(part), Group: b.drawGroup(p)}
		if p.takesArrival() {
			b.Origins[k].Arrival = min(p.Size.TailAtLog(b.LogSizes[k]), latestArrival)
		}
	}
}

func (b *Breaker) drawGroup(p *Part) int32 {
	if len(p.Groups) == 1 {
		return 0
	}
	return int32(b.Random.IntN(len(p.Groups)))
}

// A clock is a jump with the time at which it rings.
type clock struct {
	Origin
	logTime, logSize float64
}

// A clockHeap holds the earliest clocks so far, with the latest of them on top.
type clockHeap []clock

func (h *clockHeap) Len() int           { return len(*h) }
func (h *clockHeap) Less(i, j int) bool { return (*h)[i].logTime > (*h)[j].logTime }
func (h *clockHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }

// offer keeps a clock if it is among the first n.
func (h *clockHeap) offer(c clock, n int) {
	if len(*h) < n {
		*h = append(*h, c)
		if len(*h) == n {
			sort.Sort(h) // a sorted slice is a heap
		}
		return
	}
	first, at := *h, 0
	if c.logTime >= first[0].logTime {
		return
	}
	for child := 1; child < n; child = 2*at + 1 {
		if child+1 < n && h.Less(child+1, child) {
			child++
		}
		if first[child].logTime <= c.logTime {
			break
		}
		first[at], at = first[child], child
	}
	first[at] = c
}

// deadline returns the log time before which a clock must ring to be among the first.
func (b *Breaker) deadline() float64 {
	if len(b.first) < b.n {
		return math.Inf(1)
	}
	return b.first[0].logTime
}

// offerSeries goes down a part's series, all its groups together. A jump rings at −log(1 − U)/v,
// for a uniform U. To beat the deadline t it needs U < t·v, and no later jump is larger than the
// last. So only a share t·v of the later arrivals are visited, and that share soon falls to nothing.
func (b *Breaker) offerSeries(part int) {
	const logNever = -45 // of the expected number of sticks that the end of the search loses
	p := &b.series.Parts[part]
	logRate := b.LogFactor + math.Log(float64(len(p.Groups)))
	logArrival, logSize := math.Inf(-1), math.Inf(1)
	for {
		logShare := 0.0
		if len(b.first) == b.n && logArrival > math.Inf(-1) {
			logShare = min(b.deadline()+logSize, 0)
		}
		if logShare+logRate+logArrival < logNever && b.deadline()+logRate+p.Size.LogMomentBelow(1, logSize) < logNever {
			return
		}
		logArrival = special.LogAdd(logArrival, math.Log(b.Random.ExpFloat64())-logRate-logShare)
		logSize = p.logSizeAtLog(logArrival)
		if !(logSize > -math.MaxFloat64) {
			return
		}
		origin := Origin{int32(part), b.drawGroup(p), min(math.Exp(logArrival), latestArrival)}
		b.first.offer(clock{origin, logExponential(logShare+math.Log(b.Random.Uniform())) - logSize, logSize}, b.n)
	}
}

// logExponential returns log(−log(1 − u)), given log u.
func logExponential(logU float64) float64 {
	const linearBelow = -40
	if logU < linearBelow {
		return logU
	}
	return math.Log(-math.Log1p(-math.Exp(logU)))
}

// logSizeAtLog returns the log size at an arrival time that may lie beyond float64. There the
// tail goes on as a power law. As σ nears 1, such jumps hold a fair share of the mass.
func (p *Part) logSizeAtLog(logArrival float64) float64 {
	table := p.LogSizeTable()
	if arrival := math.Exp(logArrival); arrival < latestArrival {
		return table.At(arrival)
	}
	const span = 1e10
	last := table.At(latestArrival)
	return last + (last-table.At(latestArrival/span))/math.Log(span)*(logArrival-math.Log(latestArrival))
}
