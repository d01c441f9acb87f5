package tilt

import (
	"math"
	"math/rand/v2"
)

// LogDraw implements kernel.Tilted. It tries rejection from the untilted law. If that fails, it
// picks a panel of the moment's integral, and draws there by rejection from the density itself.
func (l *Law) LogDraw(logRate, logSize, count float64, random *rand.Rand) float64 {
	const tries, tolerance = 64, 1e-10
	if l.Sized == nil {
		logRate, logSize = logRate+logSize, 0
	}
	logCount := math.Log(max(count, 1))
	for range tries {
		logX := logRate + l.Draw(logSize, random)
		if -random.ExpFloat64() < logTilt(count, logX-logCount) {
			return logX
		}
	}
	q := l.newIntegrals(count, []float64{logSize}, []float64{logRate}, max(tolerance, l.Tolerance))
	if !(q.logIntegral(0, 0) > vanished) {
		return math.NaN()
	}
	return logRate + q.drawLogValue(random)
}

// drawLogValue draws log s from the integrand that was last integrated.
func (q *integrals) drawLogValue(random *rand.Rand) float64 {
	rest := random.Float64()*q.total - math.Exp(q.logBelow-q.logUnit)
	if rest < 0 {
		return q.Sized.LogQuantile(q.logSizes[q.size], q.logBelow-random.ExpFloat64())
	}
	var s *piece
	for k := 0; k < len(q.pieces) && rest >= 0; k++ {
		if next := &q.pieces[k]; next.scale > 0 {
			s, rest = next, rest-next.scale*next.integral
		}
	}
	const logOvershoot = 0.25 // a resolved integrand rises by less between two nodes
	const mostTries = 1 << 16
	for try := 0; s != nil && try < mostTries; try++ {
		point := q.At(s.from + (s.to-s.from)*random.Float64())
		if logOvershoot-random.ExpFloat64() < q.sizeTerm(point)+q.rateTerm(point)-s.top {
			return point.LogValue
		}
	}
	return math.NaN()
}
