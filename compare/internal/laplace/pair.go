package laplace

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// A Pair is two columns and their conditions. Pairs with the same law share a class.
type Pair struct {
	I, J  int
	class *class
}

// A class holds the conditions of a pair at every λ.
type class struct {
	joints [len(lambdaRules)]joint
	// correlation is the pair's, and highest what it would be if they were comonotone.
	// With an infinite variance, they are those of the jumps s after the map 1 − exp(−λs).
	correlation, highest float64
}

// roles says what a model's parts do with each coordinate. A kernel treats its
// places alike, so that is all that the law of one or two coordinates depends on.
type roles struct {
	// alone spells out the parts that move a coordinate, and its factor in each.
	alone []string
	// group[p][i] is coordinate i's group in part p, from 1, or zero if it has none.
	group [][]int32
}

func newRoles(model crv.Model) *roles {
	r, alone := &roles{}, make([][]byte, model.Dim())
	for p, part := range series.Parts(model) {
		r.group = append(r.group, make([]int32, model.Dim()))
		for g, group := range part.Groups {
			for place, i := range group {
				r.group[p][i] = int32(g + 1)
				alone[i] = binary.AppendUvarint(binary.AppendUvarint(alone[i], uint64(p)), math.Float64bits(part.Factor(place)))
			}
		}
	}
	for _, role := range alone {
		r.alone = append(r.alone, string(role))
	}
	return r
}

// together spells out the parts that move two coordinates at once.
func (r *roles) together(i, j int) string {
	var parts []byte
	for p, group := range r.group {
		if group[i] > 0 && group[i] == group[j] {
			parts = binary.AppendUvarint(parts, uint64(p))
		}
	}
	return string(parts)
}

func (b *Battery) addPairs(ctx context.Context, roles []*roles) {
	type key struct {
		first, second *marginal
		together      string
	}
	classes, d := map[key]*class{}, b.Layout.Dim
	for i, j := range b.Layout.Pairs {
		k := key{first: b.marginals[i], second: b.marginals[j]}
		if i/d == j/d {
			k.together = roles[i/d].together(i%d, j%d)
		}
		if classes[k] == nil && b.fault == nil {
			var exponent func(first, second float64) float64
			var covariance float64
			if set := b.sets[i/d]; k.together != "" {
				lambda := make([]float64, d)
				exponent = func(first, second float64) float64 {
					lambda[i%d], lambda[j%d] = first, second
					return b.guard(ctx, func() float64 { return set.LaplaceExponent(lambda) })
				}
				covariance = set.Covariance(i%d, j%d)
			}
			classes[k] = newClass(k.first, k.second, exponent, covariance)
			b.fault = cmp.Or(b.fault, ctx.Err())
		}
		b.Pairs = append(b.Pairs, Pair{i, j, classes[k]})
	}
}

// newClass builds the conditions of a pair with a joint exponent, or nil if it is independent.
func newClass(first, second *marginal, exponent func(a, b float64) float64, covariance float64) *class {
	c := &class{highest: 1}
	for r := range lambdaRules {
		c.joints[r] = newJoint(first, second, r, exponent)
		c.joints[r].setExtremes(first, second)
	}
	if scale := math.Sqrt(first.measure.Moment(2)) * math.Sqrt(second.measure.Moment(2)); scale < math.Inf(1) {
		c.correlation = covariance / scale
		if first != second {
			c.highest = matched(first, second, func(x, y float64) float64 { return x * y }) / scale
		}
		return c
	}
	j := &c.joints[0]
	e := &j.moments.exponent
	scale := math.Sqrt((2*e[1][0] - e[2][0]) * (2*e[0][1] - e[0][2]))
	c.correlation, c.highest = (e[1][0]+e[0][1]-e[1][1])/scale, (e[1][0]+e[0][1]-j.comonotone[1][1])/scale
	return c
}

// matched integrates f over the pairs of jumps that two measures make at the same
// arrival time. It serves only statements of power, so a plain rule in log time will do.
func matched(first, second *marginal, f func(x, y float64) float64) (sum float64) {
	const earliest, latest, step = -40, 40, 0.2
	time := func(k int) float64 { return math.Exp(earliest + step*float64(k)) }
	for _, m := range []*marginal{first, second} {
		for k := len(m.series); k < (latest-earliest)/step; k++ {
			m.series = append(m.series, m.measure.InverseTail(time(k)))
		}
	}
	for k, x := range first.series {
		if x > 0 && second.series[k] > 0 {
			sum += step * time(k) * f(x, second.series[k])
		}
	}
	return sum
}

// mixed lists the powers of u and v in the square of a pair's condition.
var mixed = [...][2]int{{1, 1}, {2, 1}, {3, 1}, {2, 2}, {1, 2}, {1, 3}}

// A joint holds the condition of two columns at one λ: the product uv, less
// the part that each column explains alone. With the marginals right, its
// mean is the error in the covariance of u and v.
type joint struct {
	moments   moments
	condition condition
	// correlation is that of u and v under the model.
	correlation float64
	// comonotone holds the mixed exponents of the comonotone pair with these marginals.
	comonotone poly
}

func newJoint(first, second *marginal, point int, exponent func(a, b float64) float64) joint {
	j, other := joint{moments: first.grid[point].moments}, &second.grid[point].moments
	m, e := &j.moments, &j.moments.exponent
	m.v = other.u
	for k := range e {
		e[0][k] = other.exponent[k][0]
	}
	for _, powers := range mixed {
		a, b := powers[0], powers[1]
		lambda, mu := float64(a)*m.u.lambda, float64(b)*m.v.lambda
		switch {
		case exponent == nil:
			e[a][b] = e[a][0] + e[0][b]
		case first == second && a < b:
			e[a][b] = e[b][a]
		default:
			e[a][b] = exponent(lambda, mu)
		}
	}
	basis := []poly{{{0, 1}, {1}}, {{0, 0, 1}, {}, {1}}, {{0, -1}, {1}}, {{0, 0, -1}, {}, {1}}}
	if first == second {
		basis = basis[:2] // by symmetry, the differences explain nothing
	}
	var explained []*poly
	for _, p := range basis {
		explained = append(explained, m.residual(p, explained...))
	}
	j.condition = newCondition(m, m.residual(poly{1: {0, 1}}, explained...))
	j.condition.unit = math.Sqrt(math.Expm1(2*m.u.shift-e[2][0]) * math.Expm1(2*m.v.shift-e[0][2]))
	j.correlation = math.Expm1(m.u.shift+m.v.shift-e[1][1]) / j.condition.unit
	return j
}

// setExtremes finds the comonotone pair with the same Lévy measures, which the statements of power need.
func (j *joint) setExtremes(first, second *marginal) {
	m, e := &j.moments, &j.moments.exponent
	for _, powers := range mixed {
		a, b := powers[0], powers[1]
		j.comonotone[a][b] = e[a+b][0]
		if first != second {
			lambda, mu := float64(a)*m.u.lambda, float64(b)*m.v.lambda
			shared := matched(first, second, func(x, y float64) float64 { return math.Expm1(-lambda*x) * math.Expm1(-mu*y) })
			j.comonotone[a][b] = e[a][0] + e[0][b] - shared
		}
	}
	// Near complete dependence the condition hardly varies, and a score scaled to
	// that would clip the evidence of a fault. Scale it to the farther extreme.
	far := j.mixture(1, e[1][1] > (e[1][0]+e[0][1]+j.comonotone[1][1])/2)
	gap, _ := far.mean(j.condition.poly)
	meanSquare, _ := far.mean(j.condition.poly.times(j.condition.poly))
	j.condition.unclipped = meanSquare / math.Abs(gap)
}

// mixture returns the moments of a pair in which the given share of the Lévy
// measure has become comonotone, or else independent.
func (j *joint) mixture(share float64, comonotone bool) moments {
	mixture := j.moments
	for _, powers := range mixed {
		a, b := powers[0], powers[1]
		extreme := mixture.exponent[a][0] + mixture.exponent[0][b]
		if comonotone {
			extreme = j.comonotone[a][b]
		}
		mixture.exponent[a][b] += share * (extreme - mixture.exponent[a][b])
	}
	return mixture
}
