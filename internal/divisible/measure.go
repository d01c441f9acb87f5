package divisible

// A Measure is a Lévy measure on the half-line. The methods are those of crv.Measure.
type Measure interface {
	Density(x float64) float64
	Tail(x float64) float64
	InverseTail(tail float64) float64
	Moment(order float64) float64
	MomentBelow(k int, x float64) float64
	MomentAbove(k int, x float64) float64
	Accuracy() float64
}

// cut is a measure less its jumps above a size.
type cut struct {
	Measure
	largest, above float64 // the size, and the rate of the jumps above it
	moments        [2]float64
}

func newCut(m Measure, largest float64) *cut {
	return &cut{m, largest, m.Tail(largest), [2]float64{m.MomentBelow(1, largest), m.MomentBelow(2, largest)}}
}

func (c *cut) Density(x float64) float64 {
	if x >= c.largest {
		return 0
	}
	return c.Measure.Density(x)
}

func (c *cut) Tail(x float64) float64 {
	if x >= c.largest {
		return 0
	}
	return max(c.Measure.Tail(x)-c.above, 0)
}

func (c *cut) InverseTail(tail float64) float64 { return c.Measure.InverseTail(tail + c.above) }

// Moment serves the orders 1 and 2.
func (c *cut) Moment(order float64) float64 { return c.moments[int(order)-1] }

func (c *cut) MomentBelow(k int, x float64) float64 {
	if x >= c.largest {
		return c.moments[k-1]
	}
	return c.Measure.MomentBelow(k, x)
}

func (c *cut) MomentAbove(k int, x float64) float64 { return c.moments[k-1] - c.MomentBelow(k, x) }
