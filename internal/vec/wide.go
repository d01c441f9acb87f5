package vec

// A Wide is a number kept as the unrounded sum of two floats, good to about 32
// digits. The potentials of a transport problem need it: they can be far larger
// than the costs that their differences must reproduce.
type Wide struct{ Hi, Lo float64 }

// exactSum returns a + b with no rounding error (Knuth's two-sum).
func exactSum(a, b float64) Wide {
	s := a + b
	t := s - a
	return Wide{s, (a - (s - t)) + (b - t)}
}

// Float rounds w.
func (w Wide) Float() float64 { return w.Hi + w.Lo }

// Plus returns w + x.
func (w Wide) Plus(x float64) Wide {
	s := exactSum(w.Hi, x)
	return Wide{s.Hi, s.Lo + w.Lo}
}

// From returns x − w.
func (w Wide) From(x float64) Wide {
	s := exactSum(x, -w.Hi)
	return Wide{s.Hi, s.Lo - w.Lo}
}

// Minus returns w − x, rounded.
func (w Wide) Minus(x Wide) float64 { return (w.Hi - x.Hi) + (w.Lo - x.Lo) }

// Tidy returns w with as much of it as possible in the first float.
func (w Wide) Tidy() Wide { return exactSum(w.Hi, w.Lo) }

// Slack returns cost − u − v, rounded.
func Slack(cost float64, u, v Wide) float64 { return u.From(cost).Minus(v) }
