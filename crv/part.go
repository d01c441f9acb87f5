package crv

import "math"

// A Part is a family of independent Poisson series, one for each of its groups
// of coordinates. A model's Lévy measure is the sum of its parts' series.
//
// A series ranks its jumps by size. That is the common value of the coordinates
// on a ray, their sum in a compound vector, and the largest in a Clayton vector.
type Part struct {
	// Size is the Lévy measure of the sizes in one series.
	Size Measure
	// Groups lists the coordinates that each series moves. The groups are
	// disjoint and of one length. Callers must not change them.
	Groups [][]int
	// Reach bounds the sum of a jump's coordinates, as a multiple of its size.
	Reach float64
	// ExactReach says that the sum always equals that bound.
	ExactReach bool

	mass     float64   // Size is this multiple of the measure that the splitter knows
	splitter *splitter // nil on a ray
}

// A splitter spreads a size over the coordinates, exchangeably, at mass 1.
// tail is the tail of the size measure at the size.
type splitter struct {
	uniforms int
	fill     func(tail, size float64, uniforms, jump []float64)
	fillLog  func(tail, logSize float64, uniforms, logJump []float64)
	// logMomentBelow is log ∫ s₁ᵏ dν over the jumps up to a size, for k = 1, 2.
	logMomentBelow func(k int, logSize float64) float64
}

// splitPart returns the part whose one series moves all the coordinates.
func splitPart(size Measure, dim int, reach float64, s *splitter) Part {
	return Part{Size: size, Groups: consecutive(0, 1, dim), Reach: reach, mass: 1, splitter: s}
}

// consecutive returns count groups of the given length, from coordinate first on.
func consecutive(first, count, length int) [][]int {
	all := make([]int, count*length)
	for i := range all {
		all[i] = first + i
	}
	groups := make([][]int, count)
	for g := range groups {
		groups[g] = all[g*length : (g+1)*length]
	}
	return groups
}

// Parts returns the series that make up the model.
func (m Model) Parts() []Part {
	var parts []Part
	for _, p := range m.law.parts() {
		p.Size, p.mass = p.Size.Times(m.mass), p.mass*m.mass
		parts = append(parts, p)
	}
	return parts
}

// Uniforms returns how many uniform numbers Fill needs. It is zero on a ray,
// where every coordinate of the group equals the size.
func (p *Part) Uniforms() int {
	if p.splitter == nil {
		return 0
	}
	return p.splitter.uniforms
}

// Fill sets jump, which has the length of a group, to the jump that arrives at
// the given time; size is Size.InverseTail(arrival). Independent uniforms in
// (0, 1) give the jump its right law.
func (p *Part) Fill(arrival, size float64, uniforms, jump []float64) {
	if p.splitter != nil {
		p.splitter.fill(arrival/p.mass, size, uniforms, jump)
		return
	}
	for i := range jump {
		jump[i] = size
	}
}

// FillLog is Fill for the logarithms of the size and of the coordinates.
func (p *Part) FillLog(arrival, logSize float64, uniforms, logJump []float64) {
	if p.splitter != nil {
		p.splitter.fillLog(arrival/p.mass, logSize, uniforms, logJump)
		return
	}
	p.Fill(arrival, logSize, uniforms, logJump)
}

// LogMomentBelow returns log ∫ sᵢᵏ dν, for k = 1 or 2, over one series' jumps of
// size up to exp(logSize). It is the same for each coordinate i of the group.
func (p *Part) LogMomentBelow(k int, logSize float64) float64 {
	if p.splitter == nil {
		return p.Size.LogMomentBelow(k, logSize)
	}
	return math.Log(p.mass) + p.splitter.logMomentBelow(k, logSize)
}
