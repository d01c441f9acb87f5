package analytic

import (
	"math"
)

// tailError estimates how far the errors of the measures can move the integral. A
// tail that is off by the share ε shifts its inverse by ε in log t, a logarithm
// carries its own rounding, and |Q₁ − Q₂|^p moves by p·|Q₁ − Q₂|^(p−1) times either.
func (l *lineIntegral) tailError(knots []knot) float64 {
	accuracy := [2]float64{l.measures[0].Accuracy(), l.measures[1].Accuracy()}
	sum := 0.0
	for i, right := range knots[1:] {
		left := knots[i]
		if !(l.logDepth(left, right) < negligible) {
			continue
		}
		width, shift := right.v-left.v, 0.0
		for side, eps := range accuracy {
			size := math.Exp(left.logSize[side] - left.logLarger())
			fall := size - math.Exp(right.logSize[side]-left.logLarger())
			shift += eps*math.Abs(fall) + rounding*(4+math.Abs(left.v)+math.Abs(left.logLarger()))*size*width
		}
		widest := widestGap(left, right) + quadTolerance
		weight := func(k knot) float64 {
			return l.logEnvelope(k) - l.logUnit + (l.order-1)*math.Log(min(k.relativeGap()+shift/width, widest*math.Exp(left.logLarger()-k.logLarger())))
		}
		sum += math.Exp(max(weight(left)+width/2, weight(right))) * shift
	}
	return l.order * sum
}

// stepError is the error that tailError leaves out: where a gap in the support makes Q jump, a tail
// that is off by the share ε moves that step by ε in log t, however close the two measures are.
func (l *lineIntegral) stepError() (sum float64) {
	for side, m := range l.measures {
		last := math.NaN()
		for _, kink := range m.Kinks() {
			v := math.Log(m.Tail(kink))
			if v == last || !(math.Abs(v) < logEdge) {
				continue
			}
			last = v
			eps := m.Accuracy() + rounding*math.Abs(v)
			before, after := l.at(v-eps), l.at(v+eps)
			fall := math.Exp(before.logSize[side]-before.logLarger()) - math.Exp(after.logSize[side]-before.logLarger())
			if fall > 0 {
				sum += 2 * eps * l.order * fall * math.Exp(l.logEnvelope(before)-l.logUnit+(l.order-1)*math.Log(widestGap(before, after)))
			}
		}
	}
	return sum
}
