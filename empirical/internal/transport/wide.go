package transport

// A wide is a number kept as the unrounded sum of two floats, good to about 32
// digits. Potentials need it: they can be far larger than the costs that their
// differences must reproduce.
type wide struct{ hi, lo float64 }

// exactSum returns a + b with no rounding error (Knuth's two-sum).
func exactSum(a, b float64) wide {
	s := a + b
	t := s - a
	return wide{s, (a - (s - t)) + (b - t)}
}

func (w wide) float() float64 { return w.hi + w.lo }

func (w wide) plus(x float64) wide {
	s := exactSum(w.hi, x)
	return wide{s.hi, s.lo + w.lo}
}

// from returns x - w.
func (w wide) from(x float64) wide {
	s := exactSum(x, -w.hi)
	return wide{s.hi, s.lo - w.lo}
}

// minus returns w - x, rounded.
func (w wide) minus(x wide) float64 { return (w.hi - x.hi) + (w.lo - x.lo) }

// slack returns cost - u - v, rounded.
func slack(cost float64, u, v wide) float64 { return u.from(cost).minus(v) }

// tidy returns w with as much of it as possible in the first float.
func (w wide) tidy() wide { return exactSum(w.hi, w.lo) }
