package series

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// withinTolerance reports whether the mean of a series' later jumps may stand in for them. The
// error is then within DefaultTolerance of the sum that is drawn, and of the deviation of the whole
// series' sum. The bias gets a small share of that, since a sum of many jumps varies by little of itself.
func (b *Breaker) withinTolerance(logVariance, logCrossMoment, logSum, logWholeVariance float64) bool {
	const biasWeight = 30
	logError := LogErrorOfMean(logVariance, b.LogTime+math.Log(biasWeight), logCrossMoment)
	return logError <= math.Log(DefaultTolerance)+min(logSum, (b.LogFactor+logWholeVariance)/2)
}

// A Rest gives the sum of the jumps that a Breaker's sticks leave. It is safe for concurrent use.
type Rest struct {
	series *Representation
	// For each part: the law of each term's sum, or nil if some term has none; and its tilted mean.
	laws     [][]variate.Tempered
	logMeans []logTable
	// logVariances give that of a coordinate of each part's whole series.
	logVariances []func() float64
}

// NewRest returns the Rest of the series' sticks.
func (s *Representation) NewRest() *Rest {
	r := &Rest{series: s, laws: make([][]variate.Tempered, len(s.Parts))}
	for i := range s.Parts {
		p := &s.Parts[i]
		const relative, absolute = 1e-12, 1e-8
		logMean := func(logTime float64) float64 { return p.logTiltedMoment(1, logTime) }
		r.logMeans = append(r.logMeans, newLogTable(logMean, relative, absolute))
		r.logVariances = append(r.logVariances, sync.OnceValue(func() float64 { return p.LogMomentBelow(2, math.Inf(1)) }))
		if terms := levy.Terms(p.Size); !slices.ContainsFunc(terms, func(t levy.Term) bool { return !isGenGamma(t) }) {
			r.laws[i] = slice.Map(terms, func(t levy.Term) variate.Tempered { return variate.NewTempered(t.Sigma) })
		}
	}
	return r
}

// Exact reports whether Draw makes no error.
func (r *Rest) Exact() bool {
	for i := range r.series.Parts {
		if r.laws[i] == nil || !r.series.Parts[i].ClosedUnderConvolution() {
			return false
		}
	}
	return true
}

// Mean sets the logarithm of each coordinate's mean, given the last draw's mass and last clock.
func (r *Rest) Mean(b *Breaker, logs []float64) {
	vanish(logs)
	for i := 0; i < len(r.series.Parts) && b.LogTime < math.Inf(1); i++ {
		p, logMean := &r.series.Parts[i], b.LogFactor+r.logMeans[i].At(b.LogTime)
		for _, group := range p.Groups {
			for place, c := range group {
				logs[c] = special.LogAdd(logs[c], logMean+math.Log(p.Factor(place)))
			}
		}
	}
}

// Draw sets the logarithm of each coordinate's sum, after the last draw's sticks.
func (r *Rest) Draw(b *Breaker, logs []float64) error {
	vanish(logs)
	for i := 0; i < len(r.series.Parts) && b.LogTime < math.Inf(1); i++ {
		p := &r.series.Parts[i]
		for _, group := range p.Groups {
			draw := r.sumJumps
			if p.ClosedUnderConvolution() {
				draw = r.sumSizes
			}
			sums, err := draw(b, i)
			if err != nil {
				return fmt.Errorf("%w: keep the remainder's mean", err)
			}
			for place, c := range group {
				logs[c] = special.LogAdd(logs[c], sums[place])
			}
		}
	}
	return nil
}

func vanish(logs []float64) {
	for i := range logs {
		logs[i] = math.Inf(-1)
	}
}

// sumSizes draws the sum of one series' sizes, and then uses the kernel once.
func (r *Rest) sumSizes(b *Breaker, part int) (logSums []float64, err error) {
	p, logSum, logMean := &r.series.Parts[part], math.Inf(-1), math.Inf(-1)
	for k, law := range r.laws[part] {
		t := &levy.Terms(p.Size)[k]
		logSum = special.LogAdd(logSum, LogTiltedSum(t, law, b.LogFactor+math.Log(t.Weight), logTiltedRate(*t, b.LogTime), b.Random.Rand))
	}
	if r.laws[part] == nil {
		logWhole := p.Size.LogMomentBelow(2, math.Inf(1))
		err = b.descend(p, func(_, logSize float64) { logSum = special.LogAdd(logSum, logSize) }, func(logSize float64) bool {
			logVariance := b.LogFactor + p.Size.LogMomentBelow(2, logSize)
			logMean = b.LogFactor + p.Size.LogMomentBelow(1, logSize)
			return b.withinTolerance(logVariance, logVariance, special.LogAdd(logSum, logMean), logWhole)
		})
	}
	return b.LogJump(p, 0, special.LogAdd(logSum, logMean)), err
}

// sumJumps adds up the jumps of one series, each from the kernel.
func (r *Rest) sumJumps(b *Breaker, part int) (logSums []float64, err error) {
	p, logMean := &r.series.Parts[part], math.Inf(-1)
	logSums = make([]float64, p.Places()) // before the Factors
	vanish(logSums)
	err = b.descend(p, func(arrival, logSize float64) {
		for place, logJump := range b.logScores(p, arrival, logSize) {
			logSums[place] = special.LogAdd(logSums[place], logJump)
		}
	}, func(logSize float64) bool {
		logMean = b.LogFactor + p.logMoments[0]().At(logSize)
		logVariance := b.LogFactor + p.logMoments[1]().At(logSize)
		// Two bounds on ∫ s·v dν, the second by the Cauchy–Schwarz inequality.
		logCross := min(logMean+logSize, (logVariance+b.LogFactor+p.Size.LogMomentBelow(2, logSize))/2)
		return b.withinTolerance(logVariance, logCross, special.LogAdd(slices.Min(logSums), logMean), r.logVariances[part]())
	})
	for place := range logSums {
		logSums[place] = special.LogAdd(logSums[place], logMean) + math.Log(p.Factor(place))
	}
	return logSums, err
}

// descend visits the jumps of one of a part's series that the last draw's sticks leave.
func (b *Breaker) descend(p *Part, visit func(arrival, logSize float64), enough func(logSize float64) bool) error {
	random := b.Random.Rand
	return Descent{p.LogSizeTable().At, math.Exp(b.LogFactor)}.Visit(random, func(arrival, logSize float64) {
		if Survives(logSize+b.LogTime, random) {
			visit(arrival, logSize)
		}
	}, enough)
}

// LogJump draws the logarithms of a jump's coordinates, which are valid until the next call.
func (b *Breaker) LogJump(p *Part, arrival, logSize float64) []float64 {
	logs := b.logScores(p, arrival, logSize)
	for place, factor := range p.Factors {
		logs[place] += math.Log(factor)
	}
	return logs
}

// logScores is LogJump before the part's Factors.
func (b *Breaker) logScores(p *Part, arrival, logSize float64) []float64 {
	size := p.Places() + p.Uniforms()
	b.jump = slices.Grow(b.jump[:0], size)[:size]
	logs, uniforms := b.jump[:p.Places()], b.jump[p.Places():]
	if math.IsInf(logSize, -1) {
		vanish(logs)
		return logs
	}
	for k := range uniforms {
		uniforms[k] = b.Random.Uniform()
	}
	p.Kernel.FillLog(arrival/p.Weight, logSize, uniforms, logs)
	return logs
}
