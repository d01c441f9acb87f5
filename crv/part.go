package crv

import (
	"math"
	"slices"
)

// A Part is a family of independent Poisson series, one for each of its groups
// of coordinates. A model's Lévy measure is the sum of its parts' series.
//
// A series ranks its jumps by size, and a kernel turns each size into a jump.
// The size is the largest coordinate on a ray and in a thinned vector. Before
// any Factors, it is the coordinates' sum in a compound vector and the largest in
// a Clayton vector. In a scored or hierarchical vector it is the jump of the
// directing or root measure, which the coordinates do not show.
type Part struct {
	// Size is the Lévy measure of the sizes in one series.
	Size Measure
	// Groups lists the coordinates that each series moves. The groups are
	// disjoint, increasing and of one length. Callers must not change them.
	Groups [][]int
	// Factors multiply the places of a group, which the kernel treats alike. It is
	// nil if they are all 1.
	Factors []float64
	// Reach bounds the sum of a jump's coordinates, as a multiple of its size. It
	// is +Inf if there is no bound. ExactReach says that the sum always equals it.
	Reach      float64
	ExactReach bool
	// Share is one series' share of the arrivals of all the model's series, if that
	// is the same at every size, and otherwise 0.
	Share float64
	// Pools says that two jumps add up to the law of one jump with the sum of their
	// sizes, so that a total needs one Fill only.
	Pools bool

	series *series
	mass   float64 // Size is this multiple of the series' sizes
	locate func(logSize, uniform float64) float64
}

// A series is how a law is drawn.
type series struct {
	sizes             Measure
	reach             float64
	exactReach, pools bool
	kept              []float64
	// The rest is zero on a ray. tail is the tail of the sizes at the size.
	uniforms   int
	fill       func(tail, size float64, uniforms, jump []float64)
	fillLog    func(tail, logSize float64, uniforms, logJump []float64)
	fillScores scoreFiller // may be nil
	// logMomentBelow is log ∫ s₁ᵏ dν over the jumps up to a size.
	logMomentBelow func(k int, logSize float64) float64
	// laplace is Part.Laplace, if that is known.
	laplace func(logLambda float64) func(logSize float64) float64
	gap     *LevelGap // if laplace is not
	// largestFirst is the series of Part.LargestFirst, if that is another one.
	largestFirst func(order int) *series
	rareBelow    float64 // see traits
}

func (s summand) part() Part {
	series := s.law().series()
	p := Part{
		Size: series.sizes.Times(s.weight), Groups: s.groups, Factors: s.factors,
		Reach: series.reach, ExactReach: series.exactReach, Pools: series.pools,
		series: &series, mass: s.weight,
	}
	switch {
	case s.factors == nil:
	case series.kept != nil:
		p.Reach = total(s.factors)
	default:
		p.Reach, p.ExactReach = p.Reach*slices.Max(s.factors), p.ExactReach && allEqual(s.factors)
	}
	return p
}

// Parts returns the series that make up the model.
func (m Model) Parts() []Part {
	parts := slices.Clone(m.built().parts())
	all := make([]Measure, len(parts))
	for i := range parts {
		p := &parts[i]
		p.Size, p.mass, p.locate = p.Size.Times(m.mass), p.mass*m.mass, m.locator(i)
		all[i] = p.Size.Times(float64(len(p.Groups)))
	}
	sizes := Measure{}.Plus(all...)
	for i := range parts {
		parts[i].Share = parts[i].Size.shareOf(sizes)
	}
	return parts
}

// LargestFirst returns a part with the same jumps, in which a small size makes a small
// jump. Only a hierarchical part changes: its tiniest root jumps make large jumps now and
// then. The new sizes suit integrals of the given order, and do not locate atoms.
func (p *Part) LargestFirst(order float64) Part {
	if p.series.largestFirst == nil {
		return *p
	}
	for k := max(2, int(math.Ceil(order))); k >= 1; k-- {
		if !math.IsInf(p.Size.Moment(float64(k)), 1) {
			s := p.series.largestFirst(k)
			return Part{Size: s.sizes.Times(p.mass), Groups: p.Groups, Factors: p.Factors, Reach: s.reach, series: s, mass: p.mass}
		}
	}
	return *p
}

// RareShare returns the share of the mean that comes from sizes of which only one in a
// thousand, or fewer, makes a large jump. LargestFirst does away with those.
func (p *Part) RareShare() float64 {
	if p.series.rareBelow == 0 {
		return 0
	}
	return p.Size.MomentBelow(1, p.series.rareBelow) / p.Size.Moment(1)
}

// Factor returns the factor of one place of a group.
func (p *Part) Factor(place int) float64 {
	if p.Factors == nil {
		return 1
	}
	return p.Factors[place]
}

// Uniforms returns how many uniform numbers Fill needs. It is zero on a ray,
// where each coordinate of the group is the size times its factor.
func (p *Part) Uniforms() int { return p.series.uniforms }

// Kept returns, if each coordinate of a jump is 0 or the size times its factor,
// the chance that exactly k places move, for k from 0 to the length of a group.
// Otherwise it returns nil. Callers must not change it.
func (p *Part) Kept() []float64 { return p.series.kept }

// Fill sets jump, which has the length of a group, to the jump that arrives at
// the given time; size is Size.InverseTail(arrival). Independent uniforms in
// (0, 1) give the jump its right law.
func (p *Part) Fill(arrival, size float64, uniforms, jump []float64) {
	p.spread(p.series.fill, arrival, size, uniforms, jump)
	for place, factor := range p.Factors {
		jump[place] *= factor
	}
}

// FillLog is Fill for the logarithms of the size and of the coordinates.
func (p *Part) FillLog(arrival, logSize float64, uniforms, logJump []float64) {
	p.spread(p.series.fillLog, arrival, logSize, uniforms, logJump)
	for place, factor := range p.Factors {
		logJump[place] += math.Log(factor)
	}
}

func (p *Part) spread(fill func(tail, size float64, uniforms, jump []float64), arrival, size float64, uniforms, jump []float64) {
	if fill != nil {
		fill(arrival/p.mass, size, uniforms, jump)
		return
	}
	for i := range jump {
		jump[i] = size
	}
}

// Locate returns the location of an atom of the given size, within the model's
// Set. A uniform in (0, 1) gives it its right law.
func (p *Part) Locate(logSize, uniform float64) float64 { return p.locate(logSize, uniform) }

// LogMomentBelow returns log ∫ sᵢᵏ dν, for k ≥ 1, over one series' jumps of size
// up to exp(logSize). It leaves out the Factors, and so is the same for each place.
func (p *Part) LogMomentBelow(k int, logSize float64) float64 {
	if p.series.logMomentBelow == nil {
		return p.Size.LogMomentBelow(k, logSize)
	}
	return math.Log(p.mass) + p.series.logMomentBelow(int(wholeOrder(k)), logSize)
}

// LogNormMomentBelow returns the logarithm of an upper bound on ∫ ‖s‖^order dν,
// Factors included, over one series' jumps of size up to exp(logSize), which may
// be +Inf. The order is at least 1. The bound is exact on a ray, and at order 2.
func (p *Part) LogNormMomentBelow(order, logSize float64) float64 {
	squares, powers := 0.0, 0.0
	for place := range p.Groups[0] {
		squares += p.Factor(place) * p.Factor(place)
		powers += math.Pow(p.Factor(place), order)
	}
	onRay := order / 2 * math.Log(squares)
	if p.Uniforms() == 0 {
		return onRay + p.Size.logMomentBelow(order, logSize)
	}
	// A coordinate's moment lies below the geometric mean of the whole ones around
	// it. A norm's follows by Minkowski's inequality or, below order 2, by subadditivity.
	k, share := math.Modf(order)
	coordinate := p.LogMomentBelow(int(k), logSize)
	if share > 0 {
		coordinate = (1-share)*coordinate + share*p.LogMomentBelow(int(k)+1, logSize)
	}
	if order < 2 {
		onRay = math.Log(powers)
	}
	if bySize := order*math.Log(p.Reach) + p.Size.logMomentBelow(order, logSize); bySize < onRay+coordinate {
		return bySize
	}
	return onRay + coordinate
}
