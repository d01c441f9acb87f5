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
	margin := math.Sqrt(2*exponent/draws) * math.Sqrt(secondMoment)
	t := Test{centre: centre, margin: margin, draws: draws}
	if margin > 0 {
		t.lambda = 2 * exponent / draws / margin
	}
	return t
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
	// The estimate strays towards the wrong target by at most
	// λV/2 + log(1/miss)/(nλ), which is this share of the margin.
	stray := (1 - math.Log(miss)/exponent) / 2
	ratio := (1 + stray) * math.Sqrt(secondMoment) / gap
	return math.Ceil(2 * exponent * ratio * ratio)
}
