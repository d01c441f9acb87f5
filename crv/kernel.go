package crv

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/special"
)

// A Kernel turns the size of a jump into a random jump in a fixed number of
// coordinates, which it must treat alike: their joint law is exchangeable. Its
// methods must be safe for concurrent use. See FromKernel.
type Kernel interface {
	// Uniforms returns how many uniform numbers Fill needs: at least 1.
	Uniforms() int
	// Fill sets the coordinates of a jump, from independent uniforms in (0, 1).
	Fill(size float64, uniforms, jump []float64)
	// Sum returns the Lévy measure of the sum of the first k coordinates, when the
	// sizes have the given one. Times, Stretched, Plus and Mixed build it.
	Sum(sizes Measure, k int) (Measure, error)
	// Moment returns E s₁^powers[0] · s₂^powers[1] ⋯ for a jump s of the given size.
	// The powers are positive, and there are no more of them than coordinates.
	Moment(size float64, powers []int) float64
	// Laplace returns 1 − E exp(−λ·s) as a function of the size of the jump s. It
	// should keep its digits where it is small, as math.Expm1 does.
	Laplace(lambda []float64) func(size float64) float64
}

// traits are the shortcuts that a built-in kernel knows. Each may be left out.
type traits struct {
	// proportional says that a jump is its size times scores that are free of it.
	proportional bool
	pools        bool
	kept         []float64
	fillLog      func(logSize float64, uniforms, logJump []float64)
	fillScores   scoreFiller
	// weightedSum is Sum for Σ factorsᵢ·sᵢ.
	weightedSum func(sizes Measure, factors []float64) (Measure, error)
	// reordered is the series of Part.LargestFirst, for sizes that have a moment of the
	// given order. whole is log ∫s₁ᵏ over all the jumps.
	reordered func(sizes Measure, order int, whole func(k int) float64) series
	// rareBelow is the size below which a jump is seldom large, and otherwise next to 0.
	rareBelow float64
}

// kernels numbers the kernels from Go, each of which equals only itself.
var kernels atomic.Int64

// FromKernel returns the vector whose jumps the kernel makes, in dim coordinates,
// from sizes with the given Lévy measure. It prints as custom(name). It is an error
// if the kernel's Sum, Moment and Laplace disagree; compare.Run tests its Fill.
func FromKernel(name string, sizes Measure, dim int, kernel Kernel) (Model, error) {
	if kernel == nil || kernel.Uniforms() < 1 {
		return Model{}, fmt.Errorf("kernel %s is nil, or takes no uniform number", name)
	}
	r := kernelRule("custom", fmt.Sprint(kernels.Add(1)), dim, kernel, traits{})
	m, err := checked(fromSizes(newPhrase(customName(name), dim, []setting{dimSetting(dim)}, "sizes", sizes), sizes, r))
	if err == nil {
		err = r.bind(sizes).(*kernelLaw).consistent()
	}
	if err != nil {
		return Model{}, fmt.Errorf("kernel %s: %w", name, err)
	}
	return m, nil
}

// fromSizes returns the vector that a rule makes of sizes, whose marginal follows.
func fromSizes(p phrase, sizes Measure, r rule) (Model, error) {
	if err := dimParameter.check(float64(p.dim)); err != nil {
		return Model{}, err
	}
	if len(sizes.terms) == 0 {
		return Model{}, errors.New("the measure of the sizes has no jumps")
	}
	if p.dim > 1 {
		return newBody(p.dim, []summand{whole(sizes, p.dim, r)}, []phrase{p}, Measure{}).model(), nil
	}
	marginal, err := r.bind(sizes).marginal()
	if err != nil {
		return Model{}, err
	}
	return newModel(p, marginal, nil)
}

func kernelRule(kind, values string, dim int, kernel Kernel, known traits) rule {
	return rule{kind: kind, values: values, bind: func(sizes Measure) law { return newKernelLaw(sizes, dim, kernel, known) }}
}

// A kernelLaw integrates what a kernel knows of one size against the sizes' measure.
type kernelLaw struct {
	traits
	kernel Kernel
	sizes  Measure
	dim    int

	coordinate, total func() (Measure, error)
	covariance        func() float64
	weighted          sync.Map // from k to a func() Measure, the sizes weighted by E s₁ᵏ/sizeᵏ
	reorderings       sync.Map // from an order to a func() *series
}

func newKernelLaw(sizes Measure, dim int, kernel Kernel, known traits) *kernelLaw {
	l := &kernelLaw{traits: known, kernel: kernel, sizes: sizes, dim: dim}
	l.coordinate = sync.OnceValues(func() (Measure, error) { return kernel.Sum(sizes, 1) })
	l.total = sync.OnceValues(func() (Measure, error) { return kernel.Sum(sizes, dim) })
	l.covariance = sync.OnceValue(func() float64 {
		return l.integrate(2, func(size float64) float64 { return kernel.Moment(size, []int{1, 1}) })
	})
	return l
}

func (l *kernelLaw) marginal() (Measure, error) { return l.coordinate() }
func (l *kernelLaw) product() float64           { return l.covariance() }

func (l *kernelLaw) sum(factors []float64) (Measure, error) {
	switch {
	case factors == nil:
		return l.total()
	case l.weightedSum == nil:
		return Measure{}, ErrNoTotal
	}
	return l.weightedSum(l.sizes, factors)
}

// integrate returns the integral of a combination of moments of one order.
func (l *kernelLaw) integrate(order float64, moment func(size float64) float64) float64 {
	if l.proportional {
		return moment(1) * l.sizes.Moment(order)
	}
	if marginal, _ := l.marginal(); math.IsInf(marginal.Moment(order), 1) {
		return math.Inf(1)
	}
	value, _ := l.sizes.Integrate(moment)
	return value
}

func (l *kernelLaw) laplaceExponent(lambda []float64) float64 {
	value, _ := l.sizes.Integrate(l.kernel.Laplace(lambda))
	return value
}

func (l *kernelLaw) scatter() float64 {
	return float64(l.dim-1) * l.integrate(2, func(size float64) float64 {
		return max(l.kernel.Moment(size, []int{2})-l.kernel.Moment(size, []int{1, 1}), 0)
	})
}

// scatterVariance expands (Σs² − (Σs)²/n)² in mixed moments. It is exact, but
// for an allowance for what cancels.
func (l *kernelLaw) scatterVariance() float64 {
	n := float64(l.dim)
	terms := []struct {
		powers []int
		weight float64
	}{
		{[]int{4}, (n-1)/n + 1e-11*n}, {[]int{3, 1}, -4 * (n - 1) / n}, {[]int{2, 2}, n - 2 + 3/n},
		{[]int{2, 1, 1}, -2 * (n - 2) * (n - 3) / n}, {[]int{1, 1, 1, 1}, (n - 2) * (n - 3) / n},
	}
	return (n - 1) * l.integrate(4, func(size float64) (sum float64) {
		for _, t := range terms {
			if t.weight != 0 {
				sum += t.weight * l.kernel.Moment(size, t.powers)
			}
		}
		return sum
	})
}

func (l *kernelLaw) series() series {
	s := series{
		sizes: l.sizes, reach: math.Inf(1), pools: l.pools, kept: l.kept,
		uniforms: l.kernel.Uniforms(), fillScores: l.fillScores, logMomentBelow: l.logMomentBelow, laplace: l.placeLaplace,
		fill: func(_, size float64, uniforms, jump []float64) { l.kernel.Fill(size, uniforms, jump) },
	}
	if l.kept != nil {
		s.reach = float64(l.dim)
	}
	if l.reordered != nil {
		s.largestFirst, s.rareBelow = l.largestFirst, l.rareBelow
	}
	fillLog := l.fillLog
	if fillLog == nil {
		fillLog = l.plainFillLog
	}
	s.fillLog = func(_, logSize float64, uniforms, logJump []float64) { fillLog(logSize, uniforms, logJump) }
	return s
}

func (l *kernelLaw) largestFirst(order int) *series {
	build, _ := l.reorderings.LoadOrStore(order, sync.OnceValue(func() *series {
		return new(l.reordered(l.sizes, order, func(k int) float64 { return l.logMomentBelow(k, math.Inf(1)) }))
	}))
	return build.(func() *series)()
}

// plainFillLog takes a jump too small for float64 to be proportional to its size.
func (l *kernelLaw) plainFillLog(logSize float64, uniforms, logJump []float64) {
	within := max(logSize, -300)
	l.kernel.Fill(math.Exp(within), uniforms, logJump)
	for i, value := range logJump {
		logJump[i] = special.Log(value) + logSize - within
	}
}

func (l *kernelLaw) logMomentBelow(k int, logSize float64) float64 {
	if l.proportional {
		return math.Log(l.kernel.Moment(1, []int{k})) + l.sizes.LogMomentBelow(k, logSize)
	}
	build, known := l.weighted.Load(k)
	if !known {
		build, _ = l.weighted.LoadOrStore(k, sync.OnceValue(func() Measure { return l.sizes.reweighted(l.logMomentRatio(k)) }))
	}
	return build.(func() Measure)().LogMomentBelow(k, logSize)
}

// logMomentRatio returns log(E s₁ᵏ / sizeᵏ), continued as a power of the size where
// the moment would leave float64.
func (l *kernelLaw) logMomentRatio(k int) func(logSize float64) float64 {
	powers, edge := []int{k}, 200/float64(k)
	ratio := func(logSize float64) float64 {
		return math.Log(l.kernel.Moment(math.Exp(logSize), powers)) - float64(k)*logSize
	}
	return func(logSize float64) float64 {
		if math.Abs(logSize) <= edge {
			return ratio(logSize)
		}
		end := math.Copysign(edge, logSize)
		slope := math.Round((ratio(end)-ratio(0.99*end))/(0.01*end)*1e9) / 1e9
		if math.IsNaN(slope) {
			return ratio(end)
		}
		return ratio(end) + slope*(logSize-end)
	}
}

// consistent compares what the kernel's methods each imply for one coordinate and for all.
func (l *kernelLaw) consistent() error {
	marginal, _ := l.marginal()
	total, err := l.total()
	if err != nil {
		return err
	}
	if len(marginal.terms) == 0 {
		return errors.New("its Sum has no jumps")
	}
	compare := func(what string, got, want float64) error {
		if got == want || math.Abs(got-want) <= (1e-8+10*total.Accuracy())*math.Abs(want) {
			return nil
		}
		return fmt.Errorf("%s is %.8g, but by Sum it is %.8g", what, got, want)
	}
	rate := 1 / marginal.InverseTail(min(0.5, marginal.Activity()/2))
	first, all := make([]float64, l.dim), make([]float64, l.dim)
	for i := range all {
		first[0], all[i] = rate, rate
	}
	moment := func(order int) float64 {
		return l.integrate(float64(order), func(size float64) float64 { return l.kernel.Moment(size, []int{order}) })
	}
	n, second := float64(l.dim), moment(2)
	if l.dim > 1 {
		second += (n - 1) * l.product()
	}
	return cmp.Or(
		compare("by Moment, a coordinate's mean", moment(1), marginal.Moment(1)),
		compare("by Moment, a coordinate's variance", moment(2), marginal.Moment(2)),
		compare("by Moment, the variance of the sum", n*second, total.Moment(2)),
		compare("by Laplace, a coordinate's exponent", l.laplaceExponent(first), marginal.LaplaceExponent(rate)),
		compare("by Laplace, the exponent of the sum", l.laplaceExponent(all), total.LaplaceExponent(rate)),
	)
}
