package location

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
)

// A TestFunction is a positive function of a parameter's value, which a rule in x must integrate
// in the place of what that parameter does to a Lévy measure. It may have Slack times the usual error.
type TestFunction struct {
	At    func(value float64) float64
	Slack float64
}

// Test returns the test function with the usual error.
func Test(at func(value float64) float64) TestFunction { return TestFunction{at, 1} }

// RangeTests returns the test functions that suit a parameter's range. They are enough for
// a parameter of a one-dimensional measure, and for most that leave the marginal alone.
func (p Parameter) RangeTests() (tests []TestFunction) {
	if p.High > 1 { // a rate or a concentration, whose powers are moments
		for _, power := range []float64{-1, -4, 0.25, 4} {
			tests = append(tests, Test(func(v float64) float64 { return math.Pow(v-min(p.Low, 0), power) }))
		}
		return tests
	}
	// A probability, or the power σ of sizes that go down to e⁻¹².
	tests = []TestFunction{
		Test(func(v float64) float64 { return 2 - v }),
		Test(func(v float64) float64 { return math.Exp(12 * v) }),
	}
	if p.High < 1 {
		tests = append(tests, Test(func(sigma float64) float64 { return 1 / (1 - sigma) }))
	}
	return tests
}

// Largest bounds the parameter's values over all x.
func (p Parameter) Largest() float64 {
	values, _ := p.Range(formula.Point(0), formula.Interval{Low: p.Domain.From, High: p.Domain.To})
	if values.High < p.High {
		return values.High
	}
	return p.High
}

// HighestMoment returns the order up to which a rule follows a kernel's moments, and their slack.
// Off a line, a distance above order 2 is a bracket, up to order 20, for which seven digits do.
func HighestMoment(dim int) (order, slack float64) {
	if dim == 1 {
		return highestOrder, 1
	}
	return 20, 1e4
}

// GammaTests returns the test functions of a parameter that acts like the shape of a gamma
// variable, by which a kernel multiplies jumps from the source. That shape is size times the parameter.
func (p Parameter) GammaTests(dim int, source levy.Measure, size float64) []TestFunction {
	return slices.Concat(p.RangeTests(), gammaMoments(dim), smoothedFeatures(size, concentration(source)))
}

// gammaMoments are those of a gamma law with the parameter as its shape, over those of shape 1.
// RangeTests has the orders up to 4.
func gammaMoments(dim int) (tests []TestFunction) {
	highest, slack := HighestMoment(dim)
	for order := highest; order > 4; order /= 2 {
		moment := func(shape float64) float64 {
			product := 1.0
			for k := 0.0; k < order; k++ {
				product *= (shape + k) / (1 + k)
			}
			return product
		}
		tests = append(tests, TestFunction{moment, slack * order})
	}
	return tests
}

// concentration returns about 1 over the squared width, in log s, of a measure's sharpest feature.
func concentration(m levy.Measure) float64 {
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

// smoothedFeatures stands for the features of the source as they move with x. A gamma
// variable of shape v = size·parameter moves them by log v, and smooths them by a variance of 1/v.
// In units of its own width a feature then moves by the integral u of 1/width over log v,
// and the waves of frequency ω in it have been damped by e^(−ω²/2).
func smoothedFeatures(size, concentration float64) (tests []TestFunction) {
	for _, frequency := range []float64{2, 4, 6} {
		for _, phase := range []float64{0, math.Pi / 2} {
			wave := func(value float64) float64 {
				u := 2 * math.Sqrt(concentration) * math.Asinh(math.Sqrt(size*value/concentration))
				return 2 + math.Sin(frequency*u+phase)
			}
			tests = append(tests, TestFunction{wave, math.Exp(frequency * frequency / 2)})
		}
	}
	return tests
}
