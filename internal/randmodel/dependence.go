package randmodel

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A dependence says how the coordinates of one term's jumps go together.
type dependence struct {
	// name is empty for a one-dimensional measure, whose jumps all its coordinates share.
	name string
	// key and value are the parameter that calibration solves for, if there is one.
	key   string
	value parameter
	// settings holds its other keys, and role is the key that names its measure.
	settings []string
	role     string
	breaks   []float64
	// moment returns ∫ sᵢᵖ dν, and cross returns ∫ sᵢ·sⱼ dν for the places i ≠ j. norm returns
	// ∫ ‖s‖ᵖ dν under the given factors. Each is NaN where it has no closed form.
	moment func(m measure, p, x float64) float64
	cross  func(m measure, i, j int, x float64) float64
	norm   func(m measure, factors []float64, p, x float64) float64
}

// Families lists the names of the dependences.
var Families = []string{"independent", "comonotone", "additive", "blocks", "thinned", "compound", "scored", "hierarchical", "clayton"}

var shareBounds = bounds{0.5, 0, 1, 0, 1}

// dependence draws the named dependence on d coordinates.
func (g generator) dependence(name string, d int) dependence {
	dep := dependence{
		name: name, role: "marginal", settings: []string{fmt.Sprint("d=", d)},
		moment: func(m measure, p, x float64) float64 { return m.moment(p, x) },
		cross:  func(measure, int, int, float64) float64 { return math.NaN() },
		norm:   func(measure, []float64, float64, float64) float64 { return math.NaN() },
	}
	switch name {
	case "", "comonotone":
		dep.mixRays(constant(1))
	case "independent":
		dep.mixRays(constant(0))
	case "additive":
		dep.key, dep.value = "z", g.parameter("z", shareBounds)
		dep.mixRays(dep.value)
	case "blocks":
		dep.splitAt(1+int(g.Uniform("block")*float64(d-1)), d)
	case "thinned":
		dep.key, dep.value = "keep", g.parameter("keep", bounds{0.5, 0.05, 1, 0, 1})
		dep.thin(dep.value)
	case "compound":
		phi := g.parameter("phi", bounds{1, 0.1, 10, 1e-4, 1e4})
		dep.key, dep.value = "phi", phi
		dep.cross = func(m measure, _, _ int, x float64) float64 { return m.moment(2, x) * phi.at(x) / (1 + phi.at(x)) }
	case "clayton":
		dep.key, dep.value = "theta", g.parameter("theta", bounds{1, 0.3, 10, 0.01, 1000})
	case "hierarchical":
		dep.key, dep.value, dep.role = "alpha", g.parameter("alpha", bounds{1, 0.2, 10, 1e-4, 1e4}), "root"
		dep.gammaMasses(dep.value)
	case "scored":
		dep.role = "directing"
		g.scores(&dep)
	}
	dep.breaks = append(dep.breaks, dep.value.breaks...)
	return dep
}

func euclidean(factors []float64) float64 {
	sum := 0.0
	for _, factor := range factors {
		sum += factor * factor
	}
	return math.Sqrt(sum)
}

func sumOfPowers(factors []float64, p float64) (sum float64) {
	for _, factor := range factors {
		sum += math.Pow(factor, p)
	}
	return sum
}

// mixRays puts a share z of the jumps on the diagonal, and the rest on the axes.
func (dep *dependence) mixRays(z parameter) {
	dep.cross = func(m measure, _, _ int, x float64) float64 { return z.at(x) * m.moment(2, x) }
	dep.norm = func(m measure, factors []float64, p, x float64) float64 {
		return m.moment(p, x) * (z.at(x)*math.Pow(euclidean(factors), p) + (1-z.at(x))*sumOfPowers(factors, p))
	}
}

// splitAt makes two blocks, the first of which has so many coordinates.
func (dep *dependence) splitAt(first, d int) {
	dep.settings = []string{fmt.Sprintf("sizes=%d+%d", first, d-first)}
	dep.cross = func(m measure, i, j int, x float64) float64 {
		return indicator((i < first) == (j < first)) * m.moment(2, x)
	}
	dep.norm = func(m measure, factors []float64, p, x float64) float64 {
		return m.moment(p, x) * sumOfPowers([]float64{euclidean(factors[:first]), euclidean(factors[first:])}, p)
	}
}

// thin sums over the sets of coordinates that keep a jump, while they are few.
func (dep *dependence) thin(keep parameter) {
	const mostCoordinates = 6
	dep.cross = func(m measure, _, _ int, x float64) float64 { return keep.at(x) * m.moment(2, x) }
	dep.norm = func(m measure, factors []float64, p, x float64) float64 {
		if len(factors) > mostCoordinates {
			return math.NaN()
		}
		sum := 0.0
		for set := 1; set < 1<<len(factors); set++ {
			var kept []float64
			for i, factor := range factors {
				if set>>i&1 == 1 {
					kept = append(kept, factor)
				}
			}
			rate := math.Pow(keep.at(x), float64(len(kept)-1)) * math.Pow(1-keep.at(x), float64(len(factors)-len(kept)))
			sum += rate * math.Pow(euclidean(kept), p)
		}
		return sum * m.moment(p, x)
	}
}

// gammaMasses gives each coordinate a Gamma(α·u) mass, whose moments are rising factorials of α·u.
func (dep *dependence) gammaMasses(alpha parameter) {
	stirling := map[float64][]float64{1: {1}, 2: {1, 1}, 3: {2, 3, 1}, 4: {6, 11, 6, 1}}
	dep.moment = func(m measure, p, x float64) float64 {
		if stirling[p] == nil {
			return math.NaN()
		}
		sum := 0.0
		for k, coefficient := range stirling[p] {
			sum += coefficient * math.Pow(alpha.at(x), float64(k+1)) * m.moment(float64(k+1), x)
		}
		return sum
	}
	dep.cross = func(m measure, _, _ int, x float64) float64 { return alpha.at(x) * alpha.at(x) * m.moment(2, x) }
}

// scores draws the law of a scored vector's scores.
func (g generator) scores(dep *dependence) {
	var moment func(p, x float64) float64
	law := Pick(g.Source, "scores", "gamma", "beta", "lognormal")
	dep.settings = append(dep.settings, "scores="+law)
	switch law {
	case "gamma":
		shape := g.parameter("shape", bounds{1, 0.2, 10, 1e-4, 1e4})
		dep.key, dep.value = "shape", shape
		moment = func(p, x float64) float64 { return rising(shape.at(x), p) }
	case "beta":
		a, b := g.parameter("a", bounds{1, 0.5, 10, 0.01, 1e4}), g.parameter("b", bounds{1, 0.5, 10, 0.01, 1e4})
		dep.settings, dep.breaks = append(dep.settings, "a="+a.text, "b="+b.text), slices.Concat(a.breaks, b.breaks)
		moment = func(p, x float64) float64 { return rising(a.at(x), p) / rising(a.at(x)+b.at(x), p) }
	case "lognormal":
		sdlog := g.parameter("sdlog", bounds{0.5, 0.1, 1, 0.01, 3})
		dep.key, dep.value = "sdlog", sdlog
		moment = func(p, x float64) float64 { return math.Exp(math.Pow(p*sdlog.at(x), 2) / 2) }
	}
	dep.moment = func(m measure, p, x float64) float64 { return moment(p, x) * m.moment(p, x) }
	dep.cross = func(m measure, _, _ int, x float64) float64 { return moment(1, x) * moment(1, x) * m.moment(2, x) }
}

// text writes the dependence with its measure, and leaves out its parameter if that is empty.
func (dep dependence) text(m measure) string {
	if dep.name == "" {
		return m.name + ":" + m.settings
	}
	settings := slices.Clone(dep.settings)
	if dep.value.text != "" {
		settings = append(settings, dep.key+"="+dep.value.text)
	}
	return dep.name + ":" + strings.Join(append(settings, dep.role+"="+m.name, m.settings), ",")
}
