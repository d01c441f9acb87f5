package crv

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
)

// kernelProbes returns what a parameter of the scores, or alpha, does to the marginal,
// which the other dependences leave alone.
func (r recipe) kernelProbes(q quantity) []probe {
	if r.vector.measureKey == "" || !slices.Contains(r.vector.parameters, q.parameter) {
		return nil
	}
	// Off a line, a distance above order 2 is a bracket, up to order 20, for which seven digits do.
	highest, slack := 20.0, 1e4
	if r.dim == 1 {
		highest, slack = momentOrders[len(momentOrders)-1], 1
	}
	if q.parameter == sdlogParameter {
		return q.lognormalMoments(highest, slack)
	}
	source, _ := r.measureAt(1 / math.Pi) // it was built there before
	size := 1.0
	if typical := source.Moment(3) / source.Moment(2); q.parameter == hierarchicalParameter && typical < math.Inf(1) {
		size = typical
	}
	return append(q.gammaMoments(highest, slack), q.blurredEdges(size, concentration(source))...)
}

func (q quantity) lognormalMoments(highest, slack float64) (probes []probe) {
	const largestExponent = 600
	values, _ := q.formula.Range(formula.Point(0), formula.Interval{Low: 0, High: 1})
	widest := q.high
	if values.High < widest {
		widest = values.High
	}
	for order := min(highest, math.Sqrt(2*largestExponent)/widest); order > 2; order /= 2 {
		probes = append(probes, q.probe(slack*order*order, func(sdlog float64) float64 {
			return math.Exp(order * order * sdlog * sdlog / 2)
		}))
	}
	return probes
}

// gammaMoments are those of a gamma law with the parameter as its shape, over those of shape 1.
func (q quantity) gammaMoments(highest, slack float64) (probes []probe) {
	for order := highest; order > 4; order /= 2 {
		probes = append(probes, q.probe(slack*order, func(shape float64) float64 {
			moment := 1.0
			for k := 0.0; k < order; k++ {
				moment *= (shape + k) / (1 + k)
			}
			return moment
		}))
	}
	return probes
}

// concentration returns about 1 over the squared width, in log s, of a measure's sharpest feature.
func concentration(m Measure) float64 {
	const sharp = 1e12
	if len(m.Kinks()) > 0 || len(levy.Terms(m)[0].Peaks) > 0 {
		return sharp
	}
	spread := m.Moment(1)/m.Moment(2)*m.Moment(3)/m.Moment(2) - 1
	if !(spread > 0 && spread < 1) { // a heavy tail
		return 1
	}
	return 1 / spread
}

// blurredEdges stands for the features of the source as they move with x. A gamma
// variable of shape v = size·parameter moves them by log v, and blurs them by a variance of 1/v.
// In units of its own width a feature then moves by the integral u of 1/width over log v,
// and the waves of frequency ω in it have been damped by e^(−ω²/2).
func (q quantity) blurredEdges(size, concentration float64) (probes []probe) {
	for _, frequency := range []float64{2, 4, 6} {
		for _, phase := range []float64{0, math.Pi / 2} {
			probes = append(probes, q.probe(math.Exp(frequency*frequency/2), func(value float64) float64 {
				u := 2 * math.Sqrt(concentration) * math.Asinh(math.Sqrt(size*value/concentration))
				return 2 + math.Sin(frequency*u+phase)
			}))
		}
	}
	return probes
}
