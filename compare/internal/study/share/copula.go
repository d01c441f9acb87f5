package share

import (
	"math"

	gonumquad "gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
)

// A copula serves a part whose coordinate is the size that arrives a random gap G
// later, in log time. If f(t) is 1 − exp(−λs) for the size s at t, the
// coordinate's integrand is E f(t·exp(G)). The panels of the sizes resolve f,
// however sharply it falls, and so give the rule for that mean.
type copula struct {
	sizes meshes
	atom  float64
	// marginal is a coordinate's Lévy measure over that of the sizes.
	marginal float64
	// gapWeight is exp(−G) times the density of G. It is smooth between the breaks, and
	// next to nothing past the last.
	gapWeight *lookup.Table
	breaks    []float64
}

// gaussNodes integrate a panel's polynomial times gapWeight far more closely than Accuracy.
const gaussNodes = 8

// gauss is the Gauss–Legendre rule on (0, 1).
var gauss = func() (r struct{ abscissae, weights [gaussNodes]float64 }) {
	gonumquad.Legendre{}.FixedLocations(r.abscissae[:], r.weights[:], 0, 1)
	return r
}()

// newCopula returns nil for a part of another kind.
func newCopula(p *series.Part) *copula {
	k, isCopula := p.Kernel.(kernel.Copula)
	if !isCopula {
		return nil
	}
	gap := k.LevelGap()
	c := &copula{atom: gap.Atom}
	c.sizes.edges = edgesFor(p.Size)
	c.sizes.jumpsAt = func(logTime, _, _ float64) []jump {
		time := math.Exp(logTime)
		return []jump{newJump(time, p.Size.LogInverseTail(time), time)}
	}
	c.gapWeight = lookup.Within(func(g float64) float64 { return math.Exp(-g) * gap.Density(g) }, 1e-10, 0)
	for _, exponent := range []float64{1.5, 5, 12, 28} {
		c.breaks = append(c.breaks, exponent/(1+gap.Rate))
	}
	rest, _ := quad.Adaptive(c.gapWeight.At, append([]float64{0}, c.breaks...), 1e-9, 0)
	c.marginal = c.atom + rest
	return c
}

// sizeLaplace is 1 − exp(−λ·size).
func sizeLaplace(logLambda float64) func(logSize float64) float64 {
	return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize + logLambda)) }
}

// marginalIntegrand has the same integral over all times as integrand, and costs far less:
// a coordinate's Lévy measure is a fixed fraction of the sizes'.
func (c *copula) marginalIntegrand(logLambda [2]float64) integrand {
	ofSize := integrandOf(sizeLaplace, logLambda)
	return func(j jump) [2]float64 {
		own := ofSize(j)
		return [2]float64{c.marginal * own[0], c.marginal * own[1]}
	}
}

func (c *copula) integrand(logLambda [2]float64) integrand {
	ofSize := integrandOf(sizeLaplace, logLambda)
	panels, _ := c.sizes.integrate([]integrand{ofSize})
	for len(panels) > 1 && panels[len(panels)-1].Fit.after(1, -1) < floor {
		panels = panels[:len(panels)-1]
	}
	return func(j jump) [2]float64 {
		logTime := max(math.Log(j.arrival), panels[0].From)
		own, later, time := ofSize(j), c.convolve(panels, logTime), math.Exp(logTime)
		return [2]float64{c.atom*own[0] + later[0]/time, c.atom*own[1] + later[1]/time}
	}
}

// convolve integrates gapWeight against the panels' densities from a log time on.
func (c *copula) convolve(panels []panel, logTime float64) (sums [2]float64) {
	from, breaks := 0.0, c.breaks
	for len(panels) > 0 && len(breaks) > 0 {
		p := &panels[0]
		to := min(p.To-logTime, breaks[0])
		if to > from {
			below, above := c.overPiece(p, logTime, from, to)
			sums[0] += below
			sums[1] += above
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

// overPiece is convolve over the gaps from one value to another, within one panel.
func (c *copula) overPiece(p *panel, logTime, from, to float64) (below, above float64) {
	// The nodes advance together, so that no step of Horner's rule waits for the last.
	var us, belows, aboves [gaussNodes]float64
	perHalf := 2 / (p.To - p.From)
	for j := range us {
		us[j] = (logTime-p.From+from+(to-from)*gauss.abscissae[j])*perHalf - 1
	}
	for k := nodes - 1; k >= 0; k-- {
		ofBelow, ofAbove := p.Fit.density[0][k], p.Fit.density[1][k]
		for j := range us {
			belows[j] = belows[j]*us[j] + ofBelow
			aboves[j] = aboves[j]*us[j] + ofAbove
		}
	}
	for j := range us {
		weight := gauss.weights[j] * c.gapWeight.At(from+(to-from)*gauss.abscissae[j])
		below += weight * belows[j]
		above += weight * aboves[j]
	}
	return below * (to - from) * perHalf, above * (to - from) * perHalf
}
