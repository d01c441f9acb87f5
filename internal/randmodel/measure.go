package randmodel

import (
	"fmt"
	"math"
	"slices"
)

// A measure is a one-dimensional Lévy measure at mass 1.
type measure struct {
	name, settings string
	// moment returns ∫ sᵖ dν at the location x, for p from 1 to MaxOrder.
	moment func(p, x float64) float64
	breaks []float64
	// typed is the same measure as a formula in s, where there is a plain one.
	typed string
	// finite says that it may have finite activity.
	finite bool
}

// MaxOrder is the order up to which the moments of every model are finite.
const MaxOrder = 8

var rateBounds = bounds{1, 0.1, 10, 1e-30, 1e30}

// measure draws any marginal. With gammaLike it is one that a compound vector can have,
// whose σ is then at least leastSigma.
func (g generator) measure(gammaLike bool, leastSigma float64) measure {
	kinds := []string{"gamma", "gamma", "gengamma", "gengamma", "finite"}
	if !gammaLike {
		kinds = append(kinds, "beta", "beta", "stable-beta", "levy", "levy", "levy")
	}
	switch kind := Pick(g.Source, "marginal", kinds...); {
	case kind == "gengamma":
		return g.genGamma(bounds{0.5, 0, 0.75, 0, 0.9999})
	case kind == "finite" && leastSigma < -0.1:
		least := max(leastSigma, -100)
		return g.genGamma(bounds{-0.1, max(least, -3), -0.1, least, -0.01})
	case kind == "beta":
		c := g.parameter("c", bounds{1, 0.3, 30, 1e-4, 1e6})
		return stableBeta("beta", "c="+c.text, c, constant(0))
	case kind == "stable-beta":
		c, sigma := g.parameter("c", bounds{1, 0.3, 30, 1e-4, 1e6}), g.parameter("sigma", bounds{0.5, 0, 0.75, 0, 0.9999})
		return stableBeta("stable-beta", "sigma="+sigma.text+",c="+c.text, c, sigma)
	case kind == "levy":
		return g.typedDensity()
	}
	rate := g.parameter("rate", rateBounds)
	return genGamma("gamma", "rate="+rate.text, constant(0), rate)
}

// genGamma draws a generalized gamma measure, for which rate^σ must lie from 1e-60 to 1e60.
func (g generator) genGamma(sigmas bounds) measure {
	sigma, rates := g.parameter("sigma", sigmas), rateBounds
	if largest := -min(sigma.at(0), sigma.at(0.5), sigma.at(1)); largest > 1 {
		rates.high = min(round(math.Pow(1e50, 1/largest)), rates.high)
		rates.low = round(1 / rates.high)
	}
	rate := g.parameter("rate", rates)
	m := genGamma("gengamma", "sigma="+sigma.text+",rate="+rate.text, sigma, rate)
	m.finite = sigmas.low < 0
	return m
}

func genGamma(name, settings string, sigma, rate parameter) measure {
	return measure{
		name: name, settings: settings, breaks: slices.Concat(sigma.breaks, rate.breaks),
		typed: fmt.Sprintf("s^(-1-(%[1]s))*exp(-(%[2]s)*s)/gamma(1-(%[1]s))", sigma.text, rate.text),
		moment: func(p, x float64) float64 {
			return rising(1-sigma.at(x), p-1) * math.Pow(rate.at(x), sigma.at(x)-p)
		},
	}
}

func stableBeta(name, settings string, c, sigma parameter) measure {
	return measure{
		name: name, settings: settings, breaks: slices.Concat(c.breaks, sigma.breaks),
		moment: func(p, x float64) float64 { return rising(1-sigma.at(x), p-1) / rising(1+c.at(x), p-1) },
	}
}

// typedDensity draws a density with an end, a step, a gap, a kink, a spike or a power tail.
// Its jumps are of about the size b.
func (g generator) typedDensity() measure {
	b := g.number("size", bounds{1, 0.3, 10, 1e-6, 1e6})
	m := measure{name: "levy"}
	density := func(format string, values ...float64) {
		texts := make([]any, len(values))
		for i, value := range values {
			texts[i] = parenthesized(value)
		}
		m.settings = "density=" + fmt.Sprintf(format, texts...)
	}
	box := func(p, from, to float64) float64 { return (math.Pow(to, p+1) - math.Pow(from, p+1)) / (p + 1) }
	switch Pick(g.Source, "density", "gauss", "power", "linear", "kink", "gap", "box", "bell", "pareto", "exponential") {
	case "gauss":
		density("exp(-(s/%s)^2)/s", b)
		m.moment = func(p, _ float64) float64 { return math.Pow(b, p) * math.Gamma(p/2) / 2 }
	case "power":
		sigma := g.number("sigma", bounds{0.5, 0, 0.75, 0, 0.99})
		density("s^(-1-%s),upper=%s", sigma, b)
		m.moment = func(p, _ float64) float64 { return math.Pow(b, p-sigma) / (p - sigma) }
	case "linear":
		density("(1-s/%[1]s)/s,upper=%[1]s", b)
		m.moment = func(p, _ float64) float64 { return math.Pow(b, p) / (p * (p + 1)) }
	case "kink":
		density("max(0,1-s/%s)/s", b)
		m.moment = func(p, _ float64) float64 { return math.Pow(b, p) / (p * (p + 1)) }
	case "gap":
		from, to := round(b*(0.2+0.3*g.Uniform("gap from"))), round(b*(0.55+0.4*g.Uniform("gap to")))
		density("((s<%s)+(s>%s))/%[3]s,upper=%[3]s", from, to, b)
		m.moment = func(p, _ float64) float64 { return (box(p, 0, from) + box(p, to, b)) / b }
		m.finite = true
	case "box":
		from := round(b * (1 + 2*g.Uniform("spike")))
		to := from * (1 + 1.0/256)
		density("exp(-s/%[1]s)/s+100/%[1]s*(s>%[2]s)*(s<%[3]s)", b, from, to)
		// The difference of two near powers would lose digits.
		m.moment = func(p, _ float64) float64 {
			spike := math.Pow(from, p+1) * math.Expm1((p+1)*math.Log1p((to-from)/from)) / (p + 1)
			return math.Pow(b, p)*math.Gamma(p) + 100/b*spike
		}
	case "bell":
		centre, width := round(b*(1+2*g.Uniform("spike"))), g.number("width", bounds{0.1, 0.002, 0.3, 1e-4, 1})
		density("(exp(-s/%s)+exp(-(log(s/%s)/%[3]s)^2/2)/%[3]s)/s", b, centre, width)
		m.moment = func(p, _ float64) float64 {
			return math.Pow(b, p)*math.Gamma(p) + math.Sqrt(2*math.Pi)*math.Pow(centre, p)*math.Exp(p*p*width*width/2)
		}
	case "pareto":
		k := g.number("tail", bounds{12, 11, 20, MaxOrder + 1, 50})
		density("(1+s/%s)^(-%s)/s", b, k)
		m.moment = func(p, _ float64) float64 { return math.Pow(b, p) * math.Gamma(p) / rising(k-p, p) }
	case "exponential":
		rate := g.parameter("rate", bounds{1, 0.1, 10, 1e-6, 1e6})
		m = genGamma("levy", "density=exp(-("+rate.text+")*s)/s", constant(0), rate)
	}
	return m
}

// rising returns Γ(a+p)/Γ(a), for p ≥ 0. A difference of two log-gammas would lose digits at
// a large a, so a is raised by the recurrence until Stirling's series holds.
func rising(a, p float64) float64 {
	const stirlingFrom = 50
	factor := 1.0
	for ; a < stirlingFrom && p > 0; a++ {
		factor *= a / (a + p)
	}
	series := func(z float64) float64 { return (1.0/12 - (1.0/360-1/(1260*z*z))/(z*z)) / z }
	return factor * math.Pow(a+p, p) * math.Exp((a-0.5)*math.Log1p(p/a)-p+series(a+p)-series(a))
}
