package vector

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Part is Weight times the Lévy measure that a kernel makes of a source, on each of some
// groups of coordinates. A place is a position within a group. Callers must not change the slices.
type Part struct {
	Weight float64
	// Groups are disjoint, of the kernel's dimension, each increasing, and in the order of
	// their first coordinates.
	Groups [][]int
	// Factors multiply the places of each group. It is nil if they are all 1.
	Factors []float64
	*applied
}

// applied is a kernel with its source, and keeps what they give. Copies of a part share it.
type applied struct {
	Kernel kernel.Kernel
	Source levy.Measure

	marginal, sum  func() (levy.Measure, error)
	sizes          func() levy.Measure
	covariance     func() float64
	partialMoments sync.Map // from an order to a func() partialMoment
	reorderings    sync.Map // from an order to a func() *applied
}

type partialMoment = func(logSize float64) float64

func apply(k kernel.Kernel, source levy.Measure) *applied {
	return &applied{
		Kernel: k, Source: source,
		marginal:   sync.OnceValues(func() (levy.Measure, error) { return k.Sum(source, 1) }),
		sum:        sync.OnceValues(func() (levy.Measure, error) { return k.Sum(source, k.Dim()) }),
		sizes:      sync.OnceValue(func() levy.Measure { return k.Sizes(source) }),
		covariance: sync.OnceValue(func() float64 { return k.Covariance(source) }),
	}
}

// NewPart returns the part of weight 1 on one group, the kernel's first coordinates.
func NewPart(k kernel.Kernel, source levy.Measure) Part {
	return Part{Weight: 1, Groups: [][]int{slice.Range(0, k.Dim())}, applied: apply(k, source)}
}

// OnRays returns the part whose jumps are a size times the indicator of one of the groups.
func OnRays(sizes levy.Measure, weight float64, groups [][]int) Part {
	return Part{Weight: weight, Groups: groups, applied: apply(kernel.Ray(len(groups[0])), sizes)}
}

// Times returns the part multiplied by a weight.
func (p Part) Times(weight float64) Part {
	p.Weight *= weight
	return p
}

// Placed returns the part on one other group, with the given factors. On a ray the largest
// goes into the source, so that the size stays the largest coordinate.
func (p Part) Placed(group []int, factors []float64) Part {
	p.Groups = [][]int{group}
	if p.OnRay() {
		largest := slices.Max(factors)
		factors = slice.Map(factors, func(factor float64) float64 { return factor / largest })
		p = OnRays(p.Source.Stretched(largest), p.Weight, p.Groups)
	}
	p.Factors = factors
	if factors[0] == 1 && slice.AllEqual(factors) {
		p.Factors = nil
	}
	return p
}

// Places returns the length of a group.
func (p *Part) Places() int { return len(p.Groups[0]) }

// Factor returns the factor of one place of a group.
func (p *Part) Factor(place int) float64 {
	if p.Factors == nil {
		return 1
	}
	return p.Factors[place]
}

// OnRay reports whether each coordinate of a group is the size times its factor.
func (p *Part) OnRay() bool {
	_, ok := p.Kernel.(kernel.Deterministic)
	return ok
}

// Sizes returns the Lévy measure of the sizes in one group's series.
func (p *Part) Sizes() levy.Measure { return p.sizes().Times(p.Weight) }

// LogMomentBelow returns log ∫ sᵢᵏ dν, for k ≥ 1, over one group's jumps of size up to
// exp(logSize). It leaves out the Factors, and so is the same for each place.
func (p *Part) LogMomentBelow(k int, logSize float64) float64 {
	build, known := p.partialMoments.Load(k)
	if !known {
		a := p.applied
		tabulate := func() partialMoment { return a.Kernel.PartialMoment(a.sizes(), k) }
		build, _ = a.partialMoments.LoadOrStore(k, sync.OnceValue(tabulate))
	}
	return math.Log(p.Weight) + build.(func() partialMoment)()(logSize)
}

// LargestFirst returns a part with the same jumps, in which a small size makes a small jump.
// It reports false if the part is such already. See kernel.Reorderer.
func (p Part) LargestFirst(order float64) (Part, bool) {
	reorderer, ok := p.Kernel.(kernel.Reorderer)
	source := p.Source
	for k := max(2, int(math.Ceil(order))); ok && k >= 1; k-- {
		if math.IsInf(source.Moment(float64(k)), 1) {
			continue
		}
		reorder := func() *applied { return apply(reorderer.LargestFirst(source, k), source) }
		build, _ := p.reorderings.LoadOrStore(k, sync.OnceValue(reorder))
		p.applied = build.(func() *applied)()
		return p, true
	}
	return p, false
}
