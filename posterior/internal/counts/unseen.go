package counts

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/vector"
)

// Unseen draws the atoms that showed no count. They are the prior's series, in which each jump
// is kept with the chance e^(−u·s). A series stops once the error of the rest is within the
// tolerance, relative to the root sum of squares of the jumps kept. It is not safe for concurrent use.
type Unseen struct {
	// LogTotals holds log Σx over the last draw's jumps, for each coordinate, and LogRest that of the
	// jumps after them. Without ListAtoms the two may be split in any way.
	LogTotals, LogRest []float64
	// LogAtoms holds log x for each jump in turn, with ListAtoms.
	LogAtoms []float64
	// Jumps counts the terms of the series so far.
	Jumps int

	UnseenOptions
	rates *Rates
	logs  []float64
}

// UnseenOptions say how to draw the unseen atoms.
type UnseenOptions struct {
	Tolerance float64
	ListAtoms bool
	// DropRest says that the caller ignores LogRest, so that the tolerance must cover it.
	DropRest bool
}

// NewUnseen returns a sampler at whatever rates are set.
func (r *Rates) NewUnseen(opt UnseenOptions) *Unseen {
	dim := r.model.Dim
	return &Unseen{UnseenOptions: opt, rates: r, LogTotals: make([]float64, dim), LogRest: make([]float64, dim), logs: make([]float64, dim)}
}

// Draw makes a draw at the given mass.
func (u *Unseen) Draw(mass float64, random *rand.Rand) error {
	m := u.rates.model
	vanish(u.LogTotals)
	vanish(u.LogRest)
	u.LogAtoms = u.LogAtoms[:0]
	for k, c := range m.components {
		if _, ok := c.law.(kernel.TiltedConvolution); ok {
			if err := u.drawConvolution(c, &u.rates.states[k], mass, random); err != nil {
				return err
			}
		}
	}
	for k := range m.parts {
		part := &m.parts[k]
		if _, ok := part.Kernel.(kernel.Convolution); ok {
			continue
		}
		for _, group := range part.Groups {
			if err := u.drawJumps(part, group, mass, random); err != nil {
				return err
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

// keep adds the jump in u.logs to the draw.
func (u *Unseen) keep(group []int) {
	for _, i := range group {
		u.LogTotals[i] = special.LogAdd(u.LogTotals[i], u.logs[i])
	}
	if u.ListAtoms {
		u.LogAtoms = append(u.LogAtoms, u.logs...)
	}
}

// drawConvolution draws sizes alone, since the sum of some sizes gives the sum of their jumps in one step.
func (u *Unseen) drawConvolution(c *component, s *state, mass float64, random *rand.Rand) error {
	vanish(u.logs)
	logRest, err := u.drawSizes(c, s, mass, random)
	if err != nil {
		return err
	}
	c.drawCoordinates(s.logRates, logRest, nil, random, u.logs)
	for _, i := range c.group {
		u.LogRest[i] = special.LogAdd(u.LogRest[i], u.logs[i])
	}
	return nil
}

// drawSizes returns the logarithm of the sum of a convolution's sizes, but for those that it keeps
// as atoms. A size v shows no count with the chance e^(−v·w), which leaves a tempered measure tempered.
func (u *Unseen) drawSizes(c *component, s *state, mass float64, random *rand.Rand) (logRest float64, err error) {
	t := &c.term
	if batch, ok := s.integrator.(batchIntegrator); ok && t.Tempered && !u.ListAtoms {
		return series.LogTiltedSum(t, c.total, math.Log(mass)+c.logWeight, batch.logTilt(), random), nil
	}
	sizes, logW := levy.New(t.Shape, t.Weight*mass, t.Scale), c.logExponent(s.logRates)
	logRest, logSquares, logMean := math.Inf(-1), math.Inf(-1), math.Inf(-1)
	err = u.descend(sizes, random, func(_, logSize float64) {
		if !series.Survives(logSize+logW, random) {
			return
		}
		logSquares = special.LogAdd(logSquares, 2*logSize)
		if !u.ListAtoms {
			logRest = special.LogAdd(logRest, logSize)
			return
		}
		c.drawCoordinates(s.logRates, logSize, nil, random, u.logs)
		u.keep(c.group)
	}, func(logSize float64) bool {
		logMean = sizes.LogMomentBelow(1, logSize)
		return u.withinTolerance(logMean, sizes.LogMomentBelow(2, logSize), logW, logSquares)
	})
	return special.LogAdd(logRest, logMean), err
}

// logExponent returns the logarithm of the sum of a convolution's exponents w.
func (c *component) logExponent(logRates []float64) float64 {
	law := c.law.(kernel.TiltedConvolution)
	logW := law.LogExponent(logRates[0])
	for _, logRate := range logRates[1:] {
		logW = special.LogAdd(logW, law.LogExponent(logRate))
	}
	return logW
}

// drawJumps thins the series of one of a part's groups.
func (u *Unseen) drawJumps(part *vector.Part, group []int, mass float64, random *rand.Rand) error {
	logRates, logSumOfRates := make([]float64, len(group)), math.Inf(-1)
	for place, i := range group {
		logRates[place] = u.rates.logRates[i] + math.Log(part.Factor(place))
		logSumOfRates = special.LogAdd(logSumOfRates, logRates[place])
	}
	uniforms, logJump := make([]float64, part.Kernel.Uniforms()), make([]float64, len(group))
	logSquares, logMean := slices.Repeat([]float64{math.Inf(-1)}, len(group)), math.Inf(-1)
	vanish(u.logs)
	err := u.descend(part.Sizes().Times(mass), random, func(time, logSize float64) {
		stream.Fill(random, uniforms, 1)
		part.Kernel.FillLog(time/(mass*part.Weight), logSize, uniforms, logJump)
		sum := 0.0
		for place, i := range group {
			u.logs[i] = logJump[place] + logRates[place]
			sum += math.Exp(u.logs[i])
		}
		if random.ExpFloat64() < sum {
			return
		}
		for place, logValue := range logJump {
			logSquares[place] = special.LogAdd(logSquares[place], 2*logValue)
		}
		u.keep(group)
	}, func(logSize float64) bool {
		logMean = math.Log(mass) + part.LogMomentBelow(1, logSize)
		return u.withinTolerance(logMean, math.Log(mass)+part.LogMomentBelow(2, logSize), logSumOfRates, slices.Min(logSquares))
	})
	for place, i := range group {
		u.LogRest[i] = special.LogAdd(u.LogRest[i], logMean+logRates[place])
	}
	return err
}

// withinTolerance takes the prior's mean and variance of the rest. Thinning at a rate lowers
// that mean by at most the rate times the variance.
func (u *Unseen) withinTolerance(logMean, logVariance, logRate, logSquares float64) bool {
	logError := series.LogErrorOfMean(logVariance, logRate, logVariance)
	if u.DropRest {
		logError = special.LogAdd(logError, logMean)
	}
	return logError <= math.Log(u.Tolerance)+logSquares/2
}

// descend visits a Poisson process from its largest size down, and counts its jumps.
func (u *Unseen) descend(sizes levy.Measure, random *rand.Rand, visit func(time, logSize float64), enough func(logSize float64) bool) error {
	err := series.Descent{LogSize: sizes.LogInverseTail, Rate: 1}.Visit(random, func(time, logSize float64) {
		u.Jumps++
		visit(time, logSize)
	}, enough)
	if err != nil {
		return fmt.Errorf("%w: raise the tolerance", err)
	}
	return nil
}
