package cubature

import (
	"math"
	"slices"
	"sort"
)

// A profile is the density along one axis of the normal fit, with the later axes at their
// conditional modes, so that it follows a ridge that bends. Its logarithm is linear between
// the knots, and beyond the ends.
type profile struct {
	knots []knot
	// below holds the chance to lie below each knot.
	below []float64
	// mean and deviation are those of a position.
	mean, deviation float64
}

type knot struct {
	position, logDensity float64
	// offset is the move from the mode.
	offset []float64
	// slope is that of the log-density up to the next knot.
	density, slope float64
}

func (p *Peak) newProfile(f Function, axis int) *profile {
	knots := p.trace(f, axis, -1)
	slices.Reverse(knots)
	r := &profile{knots: append(knots, p.trace(f, axis, 1)[1:]...)}
	last := len(r.knots) - 1
	for k, next := range r.knots[1:] {
		r.knots[k].slope = (next.logDensity - r.knots[k].logDensity) / (next.position - r.knots[k].position)
	}
	total := math.Exp(r.knots[0].logDensity) / r.knots[0].slope
	r.below = []float64{total}
	for k := range last {
		a, b := r.knots[k], r.knots[k+1]
		total += math.Exp(a.logDensity) * (b.position - a.position) * expm1Ratio(b.logDensity-a.logDensity)
		r.below = append(r.below, total)
	}
	total -= math.Exp(r.knots[last].logDensity) / r.knots[last-1].slope
	for k := range r.knots {
		r.knots[k].logDensity -= math.Log(total)
		r.knots[k].density = math.Exp(r.knots[k].logDensity)
		r.below[k] /= total
	}
	const quantiles = 256
	for k := range quantiles {
		position, _ := r.quantile((float64(k) + 0.5) / quantiles)
		r.mean += position / quantiles
		r.deviation += position * position / quantiles
	}
	r.deviation = math.Sqrt(r.deviation - r.mean*r.mean)
	return r
}

func expm1Ratio(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Expm1(x) / x
}

// trace lays knots from the mode in one direction, until the density has fallen far.
func (p *Peak) trace(f Function, axis int, direction float64) []knot {
	const firstStride, mostKnots, gentle, steep, far = 0.6, 80, 0.5, 4, 12
	dim := len(p.mode)
	knots := []knot{{offset: make([]float64, dim)}}
	heading := make([]float64, dim)
	for i := axis; i < dim; i++ {
		heading[i] = p.factor.At(i, axis)
	}
	stride := direction * firstStride
	for tries := 0; tries < mostKnots && knots[len(knots)-1].logDensity > -far; tries++ {
		last := knots[len(knots)-1]
		next := knot{position: last.position + stride, offset: slices.Clone(last.offset)}
		for i := range heading {
			next.offset[i] += stride * heading[i]
		}
		next.logDensity = p.settle(f, axis, next.offset) - p.top
		fall := last.logDensity - next.logDensity
		if !(fall < steep) {
			stride /= 2
			continue
		}
		for i := axis + 1; i < dim; i++ {
			heading[i] = (next.offset[i] - last.offset[i]) / stride
		}
		knots = append(knots, next)
		if stride *= 1.15; fall < gentle && len(knots) > 2 {
			stride *= 1.5
		}
	}
	// One more knot gives the tail a slope that falls, and no faster than the profile did.
	last := knots[len(knots)-1]
	end := knot{position: last.position + 2*stride, logDensity: last.logDensity - 1, offset: slices.Clone(last.offset)}
	for i := range heading {
		end.offset[i] += 2 * stride * heading[i]
	}
	return append(knots, end)
}

// settle moves an offset along the later axes towards their conditional mode, and returns the log-density there.
func (p *Peak) settle(f Function, axis int, offset []float64) float64 {
	const mostSteps, settled = 8, 0.03
	dim := len(p.mode)
	z, gradient, step := make([]float64, dim), make([]float64, dim), make([]float64, dim)
	best, length := math.Inf(-1), 1.0
	for range mostSteps {
		for i := range z {
			z[i] = p.mode[i] + offset[i] + length*step[i]
		}
		value := f.Gradient(z, gradient)
		if !(value > best) {
			length /= 4
			continue
		}
		best = value
		for i := range offset {
			offset[i] += length * step[i]
		}
		clear(step)
		squares := 0.0
		for j := axis + 1; j < dim; j++ {
			slope := 0.0
			for i := j; i < dim; i++ {
				slope += p.factor.At(i, j) * gradient[i]
			}
			for i := j; i < dim; i++ {
				step[i] += p.factor.At(i, j) * slope
			}
			squares += slope * slope
		}
		if !(squares > settled) {
			break
		}
	}
	return best
}

// segment returns the first of the two knots between which a position lies, or from which it is
// continued. It walks from a knot nearby.
func (r *profile) segment(position float64, k int) int {
	for k > 0 && position < r.knots[k].position {
		k--
	}
	for k < len(r.knots)-2 && position >= r.knots[k+1].position {
		k++
	}
	return k
}

// quantile also returns its segment.
func (r *profile) quantile(chance float64) (position float64, k int) {
	k = sort.Search(len(r.knots)-2, func(k int) bool { return r.below[k+1] > chance })
	from := &r.knots[k]
	length := (chance - r.below[k]) / from.density // if the density were flat
	if from.slope != 0 {
		length = math.Log1p(max(from.slope*length, 0x1p-53-1)) / from.slope
	}
	return from.position + length, k
}

func (r *profile) logDensity(position float64, near int) float64 {
	from := &r.knots[r.segment(position, near)]
	return from.logDensity + from.slope*(position-from.position)
}

// move adds the offset of a position to z, from the profile's own axis on.
func (r *profile) move(z []float64, axis int, position float64, near int) {
	k := r.segment(position, near)
	a, b := &r.knots[k], &r.knots[k+1]
	t := (position - a.position) / (b.position - a.position)
	from, to := a.offset[axis:], b.offset[axis:]
	for i := range z[axis:] {
		z[axis+i] += from[i] + t*(to[i]-from[i])
	}
}
