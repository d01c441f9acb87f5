package catoni

import "math"

// A Test estimates one mean from a fixed number of draws.
type Test struct {
	centre, lambda, margin, draws float64
}

// New returns the test for n draws of a variable whose second moment about
// centre is at most secondMoment. The estimate passes the margin on one given
// side with chance at most sideLevel.
func New(centre, secondMoment float64, n int, sideLevel float64) Test {
	exponent, draws := -math.Log(sideLevel), float64(n)
	margin := Margin(secondMoment, n, sideLevel)
	t := Test{centre: centre, margin: margin, draws: draws}
	if margin > 0 {
		t.lambda = 2 * exponent / draws / margin
	}
	return t
}

// Margin returns √(2VL/n) for V = secondMoment and L = −log(sideLevel).
func Margin(secondMoment float64, n int, sideLevel float64) float64 {
	return math.Sqrt(-2*math.Log(sideLevel)/float64(n)) * math.Sqrt(secondMoment)
}

// Deviation returns λV/2 + log(1/chance)/(nλ): how far an estimate made at any λ
// lies from the true mean, on one given side, except with that chance.
func Deviation(lambda, secondMoment float64, n int, chance float64) float64 {
	return lambda*secondMoment/2 - math.Log(chance)/(float64(n)*lambda)
}

// Flat is the influence function of Catoni and Giulini: x − x³/6, flat beyond
// ±√2. It too has exp(±Flat(x)) ≤ 1 ± x + x²/2, so the same margins hold. It
// needs no logarithm, but gives large values less of a say than Test.Score does.
func Flat(x float64) float64 {
	square := x * x
	if square > 2 {
		return math.Copysign(2*math.Sqrt2/3, x)
	}
	return x * (1 - square*(1.0/6))
}

// Score is one draw's term: z − centre, shrunk where it is very large.
func (t Test) Score(z float64) float64 {
	gap := z - t.centre
	x := math.Abs(t.lambda * gap)
	if x < 0x1p-6 {
		// The series of ψ(x)/x, good to 1e-14, spares most draws a logarithm.
		return gap * (1 + x*x*(-1.0/6+x*(1.0/8+x*(-1.0/20+x*x/56))))
	}
	return gap * math.Log1p(x+x*x/2) / x
}

// Estimate turns the sum of the n scores into the estimate of the mean.
func (t Test) Estimate(sumOfScores float64) float64 { return t.centre + sumOfScores/t.draws }

// Margin is the deviation that the estimate exceeds, on one side, with chance
// at most the level.
func (t Test) Margin() float64 { return t.margin }

// Draws returns how many draws make a test reject a target that is wrong by
// gap, except with chance miss.
func Draws(secondMoment, gap, sideLevel, miss float64) float64 {
	exponent := -math.Log(sideLevel)
	// The estimate deviates towards the wrong target by at most
	// λV/2 + log(1/miss)/(nλ), which is this share of the margin.
	deviation := (1 - math.Log(miss)/exponent) / 2
	ratio := (1 + deviation) * math.Sqrt(secondMoment) / gap
	return math.Ceil(2 * exponent * ratio * ratio)
}
