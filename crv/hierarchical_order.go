package crv

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// A gammaReordering is the series of a hierarchical vector in an order that puts its
// large jumps first.
//
// A root jump gives gamma coordinates of a shape a. However tiny a is, they are large
// with a chance of about a, so by the root's order large jumps never stop coming. Let w
// be the chance of a larger maximum than the jump has, which is uniform, and let h(a) be
// the gamma law's moment of some order. The new size r solves h(r) = h(a)/w. With H(r)
// the integral of h over the shapes up to r, the change of variables says that
//
//   - the sizes have the Lévy density H(r)·h′(r)/h(r)², and
//   - given r, the shape is at most r, and H(a)/H(r) is uniform.
//
// The largest coordinate then falls to 0 with r.
type gammaReordering struct {
	kernel.Integrals // which the order does not change
	key              kernel.Key
	dim              int
	order            float64 // of the moment h
	// biased is the measure of the shapes weighted by h, and total its mass.
	biased Measure
	total  float64
	// logMoment is log ∫s₁ᵏ over all the jumps.
	logMoment func(k int) float64
	// logCDFTable is r ↦ log(H(r)/total), and shapes is its inverse.
	logCDFTable, shapes *lookup.Table
}

const (
	// Below leastShape the law of a jump depends on w/a alone, to far more than 16 digits.
	leastShape = 1e-100
	// leastChance keeps w, and the tail of a gamma law at its quantile, within float64.
	leastChance = 1e-250
)

// RareBelow uses that a gamma variable of a small shape is large with about that chance.
func (g gammaMasses) RareBelow() float64 {
	const rareChance = 1e-3
	return rareChance / g.alpha
}

func (g gammaMasses) LargestFirst(root Measure, order int) kernel.Kernel {
	o := &gammaReordering{Integrals: g, key: g.Key(), dim: g.Dim(), order: float64(order)}
	o.key.Parameters += fmt.Sprint(" by the moment of order ", order)
	o.biased = levy.Reweighted(levy.Merged(root).Stretched(g.alpha), o.logWeight)
	o.total = o.biased.Activity()
	o.logMoment = func(k int) float64 { return g.PartialMoment(root, k)(math.Inf(1)) }
	o.logCDFTable = lookup.Within(func(size float64) float64 { return o.logCDF(math.Log(size)) }, 2e-11, 1e-20)
	o.shapes = lookup.Within(o.shapeAt, 1e-10, 0)
	return o
}

func (o *gammaReordering) Key() kernel.Key { return o.key }
func (o *gammaReordering) Dim() int        { return o.dim }
func (o *gammaReordering) Uniforms() int   { return o.dim }

func (o *gammaReordering) Fill(_, size float64, uniforms, jump []float64) {
	o.fillLog(size, uniforms, jump)
	for i, logMass := range jump {
		jump[i] = math.Exp(logMass)
	}
}

func (o *gammaReordering) FillLog(_, logSize float64, uniforms, logJump []float64) {
	o.fillLog(math.Exp(logSize), uniforms, logJump)
}

func (o *gammaReordering) PartialMoment(_ Measure, k int) func(logSize float64) float64 {
	all := o.logMoment(k)
	return func(logSize float64) float64 {
		if math.IsInf(all, 1) || math.IsInf(logSize, 1) {
			return all
		}
		return min(math.Log(o.momentBelow(float64(k), math.Exp(logSize))), all)
	}
}

// logWeight is log h, where h(a) = a·(a+1)⋯ has as many factors as the order.
func (o *gammaReordering) logWeight(logShape float64) float64 {
	sum := logShape
	for k := 1.0; k < o.order; k++ {
		sum += special.LogAdd(logShape, math.Log(k))
	}
	return sum
}

// Sizes returns the Lévy measure of r. The end of a bounded root is a kink or a step in its density.
func (o *gammaReordering) Sizes(Measure) Measure {
	density := cumul.Density{Floor: 1e-250, Noise: 1e-13 + o.biased.Accuracy()}
	density.Irregular = slices.ContainsFunc(levy.Terms(o.biased), func(t levy.Term) bool { return t.Bounded || t.Density.Irregular })
	density.Log = func(logSize float64) float64 {
		elasticity := 1.0 // of h
		for k := 1.0; k < o.order; k++ {
			elasticity += 1 / (1 + k*math.Exp(-logSize))
		}
		return levy.LogMomentBelow(o.biased, 0, logSize) - o.logWeight(logSize) + math.Log(elasticity)
	}
	return levy.New((&levy.Shape{Density: density}).Tabulated(), 1, 1)
}

// logCDF returns log(H(r)/total), from the nearer end of the biased measure.
func (o *gammaReordering) logCDF(logSize float64) float64 {
	if above := o.biased.TailAtLog(logSize) / o.total; above < 0.5 {
		return math.Log1p(-above)
	}
	return levy.LogMomentBelow(o.biased, 0, logSize) - math.Log(o.total)
}

// shapeAt inverts logCDF.
func (o *gammaReordering) shapeAt(logLevel float64) float64 {
	if logLevel > -math.Ln2 {
		return max(o.biased.InverseTail(-math.Expm1(logLevel)*o.total), leastShape)
	}
	const far = 1e4 // stands for an infinite miss, below the support
	miss := func(logShape float64) float64 { return max(o.logCDF(logShape)-logLevel, -far) }
	return math.Exp(roots.Crossing(miss, 0, math.Log(leastShape), levy.Farthest))
}

// largest returns the shape a of a jump of the given size, where H(a)/H(r) has the given
// logarithm, and the logarithm of a gamma law's chance to lie below the jump's largest
// coordinate. A size of 0, or below every shape, gives a chance of 0.
func (o *gammaReordering) largest(size, logUniform float64) (shape, logChance float64) {
	if !(size > leastShape) {
		return leastShape, math.Inf(-1)
	}
	logLevel := o.logCDFTable.At(size)
	if math.IsInf(logLevel, -1) {
		return leastShape, logLevel
	}
	shape = min(o.shapes.At(logLevel+logUniform), size)
	w := 1.0
	for k := range int(o.order) {
		w *= (shape + float64(k)) / (size + float64(k))
	}
	return shape, math.Log1p(-max(w, leastChance)) / float64(o.dim)
}

// fillLog takes the shape from the largest uniform. Over that one, the others are
// independent and uniform again, and they place the other coordinates below the largest.
func (o *gammaReordering) fillLog(size float64, uniforms, logJump []float64) {
	logTop := math.Log(slices.Max(uniforms))
	shape, logChance := o.largest(size, float64(o.dim)*logTop)
	for i, uniform := range uniforms {
		logJump[i] = logChance + (math.Log(uniform) - logTop)
	}
	special.LogGammaQuantilesAtLog(shape, logJump, logJump)
}

// FillScores inverts for the largest coordinate only, and for those that a free draw puts above it.
func (o *gammaReordering) FillScores(sizes, uniforms []float64, source rand.Source, scores []float64) {
	random := rand.New(source)
	for k, size := range sizes {
		own, jump := uniforms[k*o.dim:][:o.dim], scores[k*o.dim:][:o.dim]
		top := slices.Max(own)
		shape, logChance := o.largest(size, float64(o.dim)*math.Log(top))
		most, place := gammaQuantile(shape, logChance), slices.Index(own, top)
		for i, uniform := range own {
			if i == place {
				jump[i] = most
				continue
			}
			jump[i] = variate.Gamma(shape, uniform/top, random)
			if jump[i] > most {
				jump[i] = gammaQuantile(shape, logChance-random.ExpFloat64())
			}
		}
		sizes[k] = 1
	}
}

func gammaQuantile(shape, logChance float64) float64 {
	logs := [1]float64{logChance}
	special.LogGammaQuantilesAtLog(shape, logs[:], logs[:])
	return math.Exp(logs[0])
}

// momentBelow returns ∫s₁ᵏ over the jumps up to a size r. For each shape a they are the
// jumps whose coordinates all lie below a quantile m, and E[Gᵏ; G ≤ m] is E Gᵏ times the
// chance of that event at the shape a + k. The integral is over the logit of H(a)/H(r).
func (o *gammaReordering) momentBelow(k, size float64) float64 {
	const tolerance = 1e-9 // above the noise of the tables
	if !(size > leastShape) {
		return 0
	}
	value, _ := quad.Adaptive(func(logit float64) float64 {
		logUniform := -special.Softplus(-logit)
		shape, logChance := o.largest(size, logUniform)
		most := gammaQuantile(shape, logChance)
		if most == 0 {
			return 0
		}
		moment := risingPower(shape, k) / risingPower(shape, o.order) * mathext.GammaIncReg(shape+k, most)
		return moment * math.Exp(float64(o.dim-1)*logChance+2*logUniform-logit)
	}, []float64{-100, -30, -8, 0, 8, 36}, tolerance, 0)
	return value * o.total * math.Exp(o.logCDFTable.At(size))
}

// Exchanged implements kernel.Exchanger: the shape depends on the largest uniform, wherever that is.
func (*gammaReordering) Exchanged(i int) []int { return []int{i - 1, i} }
