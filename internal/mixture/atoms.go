package mixture

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Atoms is a discrete law that integrates smooth functions of log S as a rough law
// does. A sum of beta variables has a kink at each whole number, and no density that
// is easy to fit. So its mass is kept as a Gauss rule on each of a row of panels.
type Atoms []Atom

// An Atom is a value and its chance.
type Atom struct{ Value, Chance float64 }

// A Resolution says how finely Atoms follow their law: with so many nodes in a panel,
// and panels of that width in log S at the top. Small values matter less, so the
// panels widen below.
type Resolution struct {
	Nodes int
	Width float64
}

const (
	widening    = 3  // a panel this far below the top is twice as wide
	deepest     = 45 // values further below the top count as this far
	leastChance = 1e-30
)

// Scaled returns the law of factor·S.
func (a Atoms) Scaled(factor float64) Atoms {
	scaled := slices.Clone(a)
	for i := range scaled {
		scaled[i].Value *= factor
	}
	return scaled
}

// Plus returns the law of the sum of two independent variables.
func (r Resolution) Plus(a, b Atoms) Atoms {
	pairs := make(Atoms, 0, len(a)*len(b))
	for _, first := range a {
		for _, second := range b {
			pairs = append(pairs, Atom{first.Value + second.Value, first.Chance * second.Chance})
		}
	}
	return r.Reduce(pairs)
}

// Reduce returns a law with few atoms that has the same moments in log S, up to
// order 2·Nodes − 1, on each panel. It overwrites its argument.
func (r Resolution) Reduce(a Atoms) (few Atoms) {
	a = slices.DeleteFunc(a, func(atom Atom) bool { return !(atom.Chance > leastChance) })
	top, width, total := a.top(), r.width(a), 0.0
	panels := map[int]Atoms{} // with depths, log(top/S), for values
	for _, atom := range a {
		depth := min(math.Log(top/atom.Value), deepest)
		k := int(math.Log1p(depth/widening) * widening / width)
		panels[k] = append(panels[k], Atom{depth, atom.Chance})
		total += atom.Chance
	}
	for _, k := range slices.Sorted(maps.Keys(panels)) {
		for _, node := range gaussRule(panels[k], r.Nodes) {
			few = append(few, Atom{top * math.Exp(-node.Value), node.Chance / total})
		}
	}
	return few
}

// width narrows the panels for a concentrated law.
func (r Resolution) width(a Atoms) float64 {
	var total, mean, second float64
	for _, atom := range a {
		total += atom.Chance
		mean += atom.Chance * atom.Value
		second += atom.Chance * atom.Value * atom.Value
	}
	const deviations = 8 // about the range of a concentrated law
	variation := math.Sqrt(max(second*total/(mean*mean)-1, 1e-14))
	return r.Width * min(1, deviations*variation)
}

func (a Atoms) top() (top float64) {
	for _, atom := range a {
		top = max(top, atom.Value)
	}
	return top
}

// gaussRule finds the recurrence of the atoms' orthogonal polynomials by Stieltjes'
// procedure, and their roots as eigenvalues (Golub and Welsch, 1969).
func gaussRule(a Atoms, nodes int) Atoms {
	if len(a) <= nodes {
		return a
	}
	var total, mean float64
	for _, atom := range a {
		total += atom.Chance
	}
	current, previous := make([]float64, len(a)), make([]float64, len(a))
	for i, atom := range a {
		current[i] = math.Sqrt(atom.Chance / total)
		mean += atom.Chance / total * atom.Value
	}
	jacobi, offDiagonal, n := mat.NewSymDense(nodes, nil), 0.0, 0
	for n < nodes {
		diagonal, norm := 0.0, 0.0
		for i, atom := range a {
			diagonal += (atom.Value - mean) * current[i] * current[i]
		}
		jacobi.SetSym(n, n, diagonal)
		for i, atom := range a {
			previous[i] = (atom.Value-mean-diagonal)*current[i] - offDiagonal*previous[i]
			norm += previous[i] * previous[i]
		}
		offDiagonal = math.Sqrt(norm)
		n++
		if n == nodes || offDiagonal < 1e-9 {
			break
		}
		jacobi.SetSym(n-1, n, offDiagonal)
		for i := range a {
			current[i], previous[i] = previous[i]/offDiagonal, current[i]
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(jacobi.SliceSym(0, n), true) {
		return a
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	rule := make(Atoms, n)
	for j, value := range eigen.Values(nil) {
		rule[j] = Atom{mean + value, total * vectors.At(0, j) * vectors.At(0, j)}
	}
	return rule
}

// Product returns the log-density of log(S·U), from that of log U.
func (a Atoms) Product(logDensity func(float64) float64) func(float64) float64 {
	logs := make(Atoms, len(a))
	for j, atom := range a {
		logs[j] = Atom{math.Log(atom.Value), math.Log(atom.Chance)}
	}
	return func(y float64) float64 {
		return logSum(len(logs), func(j int) float64 { return logs[j].Chance + logDensity(y-logs[j].Value) })
	}
}

// logSum returns the logarithm of the sum of n exponentials.
func logSum(n int, term func(int) float64) float64 {
	top, sum := math.Inf(-1), 0.0
	for j := range n {
		switch value := term(j); {
		case value > top:
			top, sum = value, 1+sum*math.Exp(top-value)
		case value > top-negligible:
			sum += math.Exp(value - top)
		}
	}
	return top + math.Log(sum)
}

// Smoothed returns a smooth law near that of atoms of the given resolution. Each atom
// becomes a lognormal law of its own second moment, as wide as half its panel.
// The Error is a multiple of what that takes from the mean.
func (r Resolution) Smoothed(a Atoms) Law {
	type normal struct{ centre, width, logHeight float64 }
	normals, top, panel := make([]normal, len(a)), a.top(), r.width(a)
	var mean, smoothedMean, second float64
	for j, atom := range a {
		width := panel / 2 * (1 + math.Log(top/atom.Value)/widening)
		height := atom.Chance / (width * math.Sqrt(2*math.Pi))
		normals[j] = normal{math.Log(atom.Value) - width*width, width, math.Log(height)}
		mean += atom.Chance * atom.Value
		smoothedMean += atom.Chance * atom.Value * math.Exp(-width*width/2)
		second += atom.Chance * atom.Value * atom.Value
	}
	l := Law{
		LogMean:   math.Log(smoothedMean),
		Variation: second/(smoothedMean*smoothedMean) - 1,
		Error:     2 * (1 - smoothedMean/mean),
	}
	l.Log = Fit(func(z float64) float64 {
		return logSum(len(normals), func(j int) float64 {
			distance := (z - normals[j].centre) / normals[j].width
			return normals[j].logHeight - distance*distance/2
		})
	}, l.LogMean, l.Width(), l.Error/10).At
	return l
}
