package crv

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/crv/internal/tilt"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
)

// Tilted implements kernel.Tilter.
func (c *claytonKernel) Tilted(Measure) (Measure, kernel.Tilted) { return c.tilted() }

// claytonCoordinate is the law of a coordinate given the frailty τ, whose measure is
// e^τ dτ/Γ(1 + 1/θ). Its level log U(s) is τ − log(E)/θ, for a unit exponential E, and s is 0 if
// the tail U does not reach that. The latent log-size is shift − τ.
//
// Its variable y is that of a levy.Shape: log s, or logit(s/upper) for a bounded marginal.
type claytonCoordinate struct {
	marginal     Measure
	theta, shift float64
	axis         levy.Term
}

func newClaytonTilt(marginal Measure, theta float64) (latent Measure, law kernel.Tilted) {
	a := 1 / theta
	c := &claytonCoordinate{marginal: marginal, theta: theta, shift: a * math.Log(max(a, 1))}
	c.axis = levy.Term{Shape: &levy.Shape{}, Scale: 1}
	if upper := marginal.Upper(); !slices.ContainsFunc(levy.Terms(marginal), func(t levy.Term) bool { return !t.Bounded }) {
		c.axis = levy.Term{Shape: &levy.Shape{Bounded: true}, Scale: upper, LogScale: math.Log(upper)}
	}
	logGamma, _ := math.Lgamma(1 + a)
	frailty := &levy.Shape{Density: cumul.Density{Log: func(logSize float64) float64 { return -logSize }}}
	const tolerance = 2e-11
	return levy.New(frailty.Tabulated(), math.Exp(c.shift-logGamma), 1), tilt.New(tilt.Density{
		At: c.at, Coordinate: c.coordinate, Breaks: c.breaks(), Draw: c.draw, Sized: c, TypicalSize: c.typicalSize,
		Tolerance: max(tolerance, marginal.Accuracy()),
	})
}

func (c *claytonCoordinate) coordinate(logValue float64) float64 {
	return c.axis.CoordinateAtLog(logValue - c.axis.LogScale)
}

// breaks returns the marginal's kinks and narrow peaks, and the centre of each of a few terms.
func (c *claytonCoordinate) breaks() (breaks []float64) {
	const fewTerms = 8
	for _, kink := range c.marginal.Kinks() {
		breaks = append(breaks, c.axis.Coordinate(kink, c.axis.Scale))
	}
	terms := levy.Terms(c.marginal)
	for k, t := range terms {
		ys := slices.Clone(t.Peaks)
		if k == 0 || len(terms) <= fewTerms {
			ys = append(ys, t.Centre())
		}
		for _, y := range ys {
			breaks = append(breaks, c.coordinate(t.LogScale+t.LogSize(y)))
		}
	}
	return slices.DeleteFunc(breaks, func(y float64) bool { return math.IsInf(y, 0) })
}

// at returns the level, with the density of y's hazard: the slope of the level.
func (c *claytonCoordinate) at(y float64) tilt.Point {
	logValue := c.axis.LogScale + c.axis.LogSize(y)
	level, logDensity := math.Inf(-1), math.Inf(-1)
	for _, t := range levy.Terms(c.marginal) {
		own, logSlope := y, 0.0 // the term's coordinate, and its slope in y
		if t.Bounded != c.axis.Bounded || t.Scale != c.axis.Scale {
			own = t.CoordinateAtLog(logValue - t.LogScale)
			if t.Bounded {
				logSlope += special.Softplus(own)
			}
			if c.axis.Bounded {
				logSlope -= special.Softplus(y)
			}
		}
		if math.IsInf(own, 1) {
			continue
		}
		logWeight, here := math.Log(t.Weight), t.Density.Log(own)
		level = special.LogAdd(level, logWeight+logTail(t.Shape, own, here))
		logDensity = special.LogAdd(logDensity, logWeight+here+logSlope)
	}
	if !(level > math.Inf(-1)) {
		return tilt.Point{LogValue: logValue, LogDensity: math.Inf(-1), Level: math.Inf(-1)}
	}
	return tilt.Point{LogValue: logValue, LogDensity: math.Log(c.theta) + logDensity - level, Level: level}
}

// logTail returns the logarithm of a shape's tail, given that of its density at y. Past the ends
// of the table the density is nearly exponential, and a short rule integrates it.
func logTail(s *levy.Shape, y, logDensity float64) float64 {
	const largest, falls = 1e290, 36
	tail := s.Tail().At(y)
	if tail > 1e15*s.Density.Floor+1/largest && tail < largest || math.IsInf(logDensity, -1) {
		return math.Log(tail)
	}
	step := 1e-6 * (1 + math.Abs(y))
	slope := (logDensity - s.Density.Log(y+step)) / step
	if !(slope > 0) {
		return math.Log(tail)
	}
	if noisy := math.Abs(logDensity) > 1e12; noisy {
		return logDensity - math.Log(slope)
	}
	sum := 0.0
	for k, t := range &tailRule.nodes {
		sum += tailRule.weights[k] * math.Exp(s.Density.Log(y+falls*t/slope)-logDensity)
	}
	return logDensity + math.Log(sum*falls/slope)
}

var tailRule = func() (rule struct{ nodes, weights [20]float64 }) {
	quad.Legendre{}.FixedLocations(rule.nodes[:], rule.weights[:], 0, 1)
	return rule
}()

// logExponential returns the log E that leads to a level.
func (c *claytonCoordinate) logExponential(logSize, level float64) float64 {
	return c.theta * (c.shift - logSize - level)
}

func (c *claytonCoordinate) LogFactor(logSize, level float64) float64 {
	logE := c.logExponential(logSize, level)
	return logE - math.Exp(logE)
}

// logValue is the inverse of logExponential, as far as log s.
func (c *claytonCoordinate) logValue(logSize, logE float64) float64 {
	return c.marginal.LogInverseTail(math.Exp(c.shift - logSize - logE/c.theta))
}

func (c *claytonCoordinate) Peak(logSize float64) float64 {
	return c.coordinate(c.logValue(logSize, 0))
}

// linearExponential is the logarithm below which 1 − e⁻ᴱ is E, in float64.
const linearExponential = -40

func (c *claytonCoordinate) LogBelow(logSize, level float64) float64 {
	logE := c.logExponential(logSize, level)
	if logE < linearExponential {
		return logE
	}
	return math.Log(-math.Expm1(-math.Exp(logE)))
}

func (c *claytonCoordinate) LogQuantile(logSize, logChance float64) float64 {
	if logChance < linearExponential {
		return c.logValue(logSize, logChance)
	}
	return c.logValue(logSize, math.Log(-math.Log1p(-math.Exp(logChance))))
}

func (c *claytonCoordinate) draw(logSize float64, random *rand.Rand) float64 {
	const largestLogE, lowestLevel = 4, -90 // a table of the tail may end below that
	if c.shift-logSize-largestLogE/c.theta < lowestLevel {
		return math.NaN()
	}
	return c.logValue(logSize, math.Log(random.ExpFloat64()))
}

// typicalSize leaves out the far tail, where jumps are too rare to matter at a count of 1.
func (c *claytonCoordinate) typicalSize(logRate float64) float64 {
	const rare = 1e-3
	least := rare * min(1, c.marginal.Activity())
	return -math.Log(min(max(c.marginal.TailAtLog(-logRate), least), math.MaxFloat64))
}
