package levy

import "math"

// A line is the power law that continues a log-density from y on.
type line struct {
	y, value, slope float64
	// residual is the most by which the log-density is seen to miss the line.
	residual float64
	// noisy is set if digits are lost on the way to a bound.
	noisy bool
}

func (l line) at(y float64) float64 {
	if math.IsInf(l.value, -1) {
		return l.value
	}
	return l.value + l.slope*(y-l.y)
}

func (u *userDensity) lineThrough(near, far float64) line {
	value, near := u.at(near)
	farValue, far := u.at(far)
	if math.IsInf(value, -1) || math.IsInf(farValue, -1) {
		return line{y: far, value: math.Inf(-1)}
	}
	slope := (farValue - value) / (far - near)
	if math.Abs(slope) < 1e-13 {
		slope = 0 // rounding must not turn infinite activity into finite
	}
	return line{y: near, value: value, slope: slope}
}

// decay is the rate at which the line falls as y grows.
func (l line) decay() float64 {
	if math.IsInf(l.value, -1) {
		return math.Inf(1)
	}
	return -l.slope
}

// integralError bounds the error of the line's integral from y up.
func (l line) integralError() float64 {
	if !(l.decay() > 0) {
		return math.Inf(1)
	}
	return math.Exp(l.value) / l.decay() * l.residual * (1 + 1/l.decay())
}

// lowerLine continues the density below about 1e-90.
func (u *userDensity) lowerLine() line {
	const near, far = -208, -228
	if y, found := u.vanishes(far); found {
		return line{y: y, value: math.Inf(-1)}
	}
	return u.lineThrough(near, far)
}

// upperLine continues the density above about 1e45, or just below its bound.
func (u *userDensity) upperLine() line {
	const near, far = 104, 114
	if u.bounded {
		return u.lineNearBound()
	}
	if y, found := u.vanishes(far); found {
		return line{y: y, value: math.Inf(-1)}
	}
	return u.lineThrough(near, far)
}

// vanishes looks, from 0 to far, for a y past which the density is 0 but is computed as NaN.
// A formula like sᵏ·e⁻ˢ or (s > 1)/s⁴ turns into ∞·0 or 0/0 after it has vanished, and never
// comes back. One like √(1 − s) is 0 at a single size, and is at fault past it.
func (u *userDensity) vanishes(far float64) (y float64, found bool) {
	const justBefore = 1e-3
	s, step := Shape{Bounded: u.bounded}, math.Copysign(1, far)
	density := func(y float64) float64 { return u.density(u.scale * s.Size(y)) }
	for y != far && !math.IsNaN(density(y+step)) {
		y += step
	}
	if y == far {
		return 0, false
	}
	found = density(y) == 0 && density(y-step*justBefore) == 0
	for later := y; found && later != far; later += step {
		found = !(density(later+step) > 0)
	}
	if !found {
		u.at(y + step) // the error names the fault that is nearest to 1
	}
	return y, found
}

// lineNearBound returns the line with the least error. The nearer to the bound it starts, the
// better a power law holds, but the more digits are lost in a factor like 1 − s/3.
func (u *userDensity) lineNearBound() line {
	const length = 6
	from := func(y float64) line {
		l := u.lineThrough(y, y+length)
		for step := 1.0; step < length && !math.IsInf(l.value, -1); step++ {
			value, exactY := u.at(y + step)
			l.residual = max(l.residual, math.Abs(value-l.at(exactY)))
		}
		return l
	}
	best := from(28) // it ends a few floats short of the bound
	if !(best.residual > cleanResidual) {
		return best
	}
	for _, y := range []float64{22, 16} {
		if l := from(y); l.integralError() < best.integralError() && best.integralError() < math.Inf(1) {
			best = l
		}
	}
	best.noisy = true
	return best
}

// cleanResidual is the most by which a density that loses no digits near its bound misses a power law there.
const cleanResidual = 1e-11

// allowForUpperEnd lets the shape's tables accept a density that loses digits near its bound.
// That amounts to a rounding of the size, but the line past it has an error of its own.
func (u *userDensity) allowForUpperEnd(s *Shape) {
	if u.right.noisy {
		s.Density.LocalNoise = func(y float64) float64 {
			if y > u.right.y+1 {
				return 0
			}
			return 0x1p-50 * (1 + u.right.decay()) * math.Exp(y)
		}
	}
	// A density that is not integrable is refused for that.
	if !u.bounded || !(u.right.decay() > 0) {
		return
	}
	const negligible = 1e-14
	errorBound := u.right.integralError() + u.roundingBias()
	if errorBound > negligible*math.Exp(u.logAt(0)) {
		s.Density.SmoothError = errorBound / (s.Density.Above().At(0) + s.Density.Floor)
	}
}

// roundingBias bounds the error in the integral that comes of a factor like 1 − s². At a distance
// d from the bound it loses its term in d² once that is below a rounding, and then looks like a
// clean power law. The relative error peaks there, at the root of a rounding, and falls off on both sides.
func (u *userDensity) roundingBias() float64 {
	const peak, margin = 18, 4
	if math.IsInf(u.right.value, -1) || !u.losesDigits() {
		return 0
	}
	return margin * math.Sqrt(0x1p-53) * (1 + u.right.decay()) * math.Exp(u.logAt(peak))
}

// losesDigits looks for noise in fourth differences, far enough from the bound that roundings are still erratic.
func (u *userDensity) losesDigits() bool {
	const from, step, clean = 14, 1e-3, 2e-12
	var values [12]float64
	for k := range values {
		values[k] = u.logAt(from + step*float64(k))
	}
	for v := values[:]; len(v) > 4; v = v[1:] {
		if math.Abs(v[0]-4*v[1]+6*v[2]-4*v[3]+v[4]) > clean {
			return true
		}
	}
	return false
}
