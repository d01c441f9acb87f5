package series

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/variate"
)

// This file draws a tilted measure e^(−t·v) ρ(dv): the jumps that are left once each has had the
// chance 1 − e^(−t·v) to be taken, by a stick or by an observation. They are the series of ρ,
// thinned, until the mean can stand in for the rest. A generalized gamma measure stays one.

// mostTiltedJumps bounds one series of one draw.
const mostTiltedJumps = 1 << 23

// A Descent is a Poisson process of sizes, to be visited from the largest down.
type Descent struct {
	// LogSize is the inverse tail of a Lévy measure, in logarithms, and Rate a multiple of that measure.
	LogSize func(time float64) float64
	Rate    float64
}

// Visit hands over each size with its arrival time. Now and then it asks whether the sizes below
// the last may be left, and it ends with such a question, at −Inf if no size is left.
func (d Descent) Visit(random *rand.Rand, visit func(time, logSize float64), enough func(logSize float64) bool) error {
	const spacing = 4 // a question comes after each quarter more of jumps
	time, nextQuestion := 0.0, 1
	for count := 1; count <= mostTiltedJumps; count++ {
		time += random.ExpFloat64() / d.Rate
		logSize := d.LogSize(time)
		if math.IsInf(logSize, -1) {
			enough(logSize)
			return nil
		}
		visit(time, logSize)
		if count == nextQuestion {
			if enough(logSize) {
				return nil
			}
			nextQuestion += 1 + count/spacing
		}
	}
	return stream.TooManyJumps(fmt.Sprintf("the unseen atoms of a draw take over %d jumps", mostTiltedJumps))
}

// Survives draws whether a jump is left by a tilt, given the logarithm of t·v.
func Survives(logExponent float64, random *rand.Rand) bool {
	return random.ExpFloat64() >= math.Exp(logExponent)
}

// LogErrorOfMean bounds the root mean squared error when the mean of some jumps, before a tilt,
// stands in for their sum after it. The tilt lowers that mean by at most t·∫ s·v dν.
func LogErrorOfMean(logVariance, logTime, logCrossMoment float64) float64 {
	return special.LogAdd(logVariance/2, logTime+logCrossMoment)
}

// isGenGamma reports whether a term has the density v^(−1−σ) e^(−rate·v), with a rate that may be 0.
func isGenGamma(t levy.Term) bool { return t.Tempered || t.Stable }

// logTiltedRate returns the rate of a generalized gamma term after a tilt, at its shape's own scale.
func logTiltedRate(t levy.Term, logTime float64) float64 {
	if t.Stable {
		return logTime + t.LogScale
	}
	return special.LogAdd(0, logTime+t.LogScale)
}

// LogTiltedSum draws the sum of all the jumps of a generalized gamma term. It takes the law for
// the term's σ, its weight, and its rate after the tilt at the shape's own scale.
func LogTiltedSum(t *levy.Term, law variate.Tempered, logWeight, logRate float64, random *rand.Rand) float64 {
	return law.LogDraw(logWeight+t.Sigma*logRate, random) + t.LogScale - logRate
}
