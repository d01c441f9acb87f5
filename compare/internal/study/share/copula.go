package share

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
)

// A copula serves a part whose coordinate is the size that arrives a random gap G
// later, in log time. If f(t) is the chance that the size at t rings, the
// coordinate rings with chance E f(t·exp(G)). The panels of the sizes resolve f,
// however sharply it falls, and so give the rule for that mean.
type copula struct {
	sizes meshes
	atom  float64
	// kernel is exp(−G) times the density of G. It is smooth between the breaks, and
	// next to nothing past the last.
	kernel *lookup.Table
	breaks []float64
	// The Gauss–Legendre rule on (0, 1).
	places, weights [10]float64
}

// newCopula returns nil for a part of another kind.
func newCopula(p *crv.Part) *copula {
	gap := p.LevelGap()
	if gap == nil {
		return nil
	}
	c := &copula{atom: gap.Atom}
	c.sizes.edges = edgesFor(p.Size)
	c.sizes.jumpsAt = func(logTime, _, _ float64) []jump {
		time := math.Exp(logTime)
		return []jump{newJump(time, p.Size.LogInverseTail(time), time)}
	}
	c.kernel = lookup.Within(func(g float64) float64 { return math.Exp(-g) * gap.Density(g) }, 1e-10, 0)
	for _, exponent := range []float64{1.5, 5, 14, 32} {
		c.breaks = append(c.breaks, exponent/(1+gap.Rate))
	}
	quad.Legendre{}.FixedLocations(c.places[:], c.weights[:], 0, 1)
	return c
}

func (c *copula) ring(logLambda [2]float64) ring {
	ofSize := ringOf(func(logLambda float64) func(float64) float64 {
		return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize + logLambda)) }
	}, logLambda)
	panels, _ := c.sizes.integrate([]ring{ofSize})
	return func(j jump) [2]float64 {
		logTime := max(math.Log(j.arrival), panels[0].from)
		own, later, time := ofSize(j), c.convolve(panels, logTime), math.Exp(logTime)
		return [2]float64{c.atom*own[0] + later[0]/time, c.atom*own[1] + later[1]/time}
	}
}

// convolve integrates the kernel against the panels' densities from a log time on.
func (c *copula) convolve(panels []panel, logTime float64) (sums [2]float64) {
	from, breaks := 0.0, c.breaks
	for len(panels) > 0 && len(breaks) > 0 {
		p := &panels[0]
		to, half := min(p.to-logTime, breaks[0]), (p.to-p.from)/2
		if to > from && p.density[1][0] != 0 {
			for k, place := range c.places {
				gap := from + (to-from)*place
				u, weight := (logTime+gap-p.from)/half-1, c.weights[k]*(to-from)/half*c.kernel.At(gap)
				sums[0] += weight * p.at(0, u)
				sums[1] += weight * p.at(1, u)
			}
		}
		if to == breaks[0] {
			breaks = breaks[1:]
		} else {
			panels = panels[1:]
		}
		from = max(from, to)
	}
	return sums
}
