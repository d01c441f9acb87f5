package main

// A fault replaces the one place where a file holds some text.
type fault struct{ name, file, right, wrong string }

var faults = []fault{
	{"the rate used as a scale", "crv/gengamma.go", "math.Pow(rate, sigma)/math.Gamma(1-sigma), 1/rate)", "math.Pow(rate, -sigma)/math.Gamma(1-sigma), rate)"},
	{"z swapped with 1 − z", "crv/rays.go", "return additiveRays(marginal, dim, z)", "return additiveRays(marginal, dim, 1-z)"},
	{"φ doubled", "crv/compound.go", "newCompound(dim, phi), tempered", "newCompound(dim, 2*phi), tempered"},
	{"θ inverted", "crv/clayton.go", "newClaytonKernel(marginal, dim, theta), marginal", "newClaytonKernel(marginal, dim, 1/theta), marginal"},
	{"the beta density without its constant", "crv/beta.go", "betaShape(0, c, 0, 1/c), c, 1)", "betaShape(0, c, 0, 1/c), 1, 1)"},
	{"the beta density with (1−s)^c", "crv/beta.go", "betaShape(0, c, 0, 1/c), c, 1)", "betaShape(0, c+1, 0, 1/(c+1)), c+1, 1)"},
	{"the stable-beta constant 1% off", "crv/beta.go", "betaShape(sigma, power, lift, 1/weight), weight, 1)", "betaShape(sigma, power, lift, 1/weight), 1.01*weight, 1)"},
	{"the stable-beta power without σ", "crv/beta.go", "unitMeanBeta(sigma, c+sigma)", "unitMeanBeta(sigma, c)"},
	{"the Ferguson–Klass remainder's mean dropped", "internal/series/remainder.go", "return s.After(time)(part, 1)", "return math.Inf(-1)"},
	{"the threshold's remainder halved", "sim/threshold.go", "t.logMean = left(part, 1)", "t.logMean = left(part, 1) - math.Ln2"},
	{"the discretised cost halved", "analytic/internal/coupling/solve.go", "Solution{r.lower * unit, r.upper() * unit,", "Solution{r.lower * unit / 2, r.upper() * unit / 2,"},
	{"partners matched with half their rank", "internal/rank/rank.go", "c.partner.At(max(rank, 1e-300))", "c.partner.At(max(rank/2, 1e-300))"},
	{"α inverted", "crv/hierarchical.go", "law := gammaMass{alpha}", "alpha = 1 / alpha\nlaw := gammaMass{alpha}"},
	{"α left out of a hierarchical total", "crv/hierarchical.go", "variate.Gamma(g.alpha*size,", "variate.Gamma(size,"},
	{"locations drawn without regard to the size", "sim/atommaker.go", "o.arrivals, o.sizes)\n\t\to.setColumn", "make([]float64, len(own)), repeated(make([]float64, 1), len(own)+1, -3))\n\t\to.setColumn"},
	{"atoms placed in half of their set", "sim/atommaker.go", "m.drawer.random.Uniforms(m.locations)", "m.drawer.random.Uniforms(m.locations); floats.Scale(0.5, m.locations)"},
	{"atoms normalised without their remainder", "sim/atommaker.go", "return m.divideByTotals(atoms.Jumps)", "rest := append([]float64{}, m.rest...); clear(m.rest); defer copy(m.rest, rest); return m.divideByTotals(atoms.Jumps)"},
	{"every set starting at 0", "internal/layout/layout.go", "from = a + (b-a)*slice.Sum(shares[:set])", "from = a + 0*slice.Sum(shares[:set])"},
	{"sets normalised without the rest of the space", "internal/layout/layout.go", "if r.Normalize && r.rest() > 0 {", "if false {"},
	{"a path's steps added to the first coordinate's", "sim/rows.go", "sum += steps[i]", "if i >= dim { sum = steps[i-dim-c] }; sum += steps[i]"},
}
