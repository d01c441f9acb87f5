package clayton

import "math"

// exactTolerance is the relative error asked of the tail at d = 2 and 3.
const exactTolerance = 3e-13

var absent = math.Inf(1) // the level of a coordinate that is left free

// An exceedance is the event that the coordinates of a jump sum to more than a size.
type exceedance struct {
	*Copula
	// A coordinate s has the level log U(s). Those at levels above the cutoff add nothing to the sum.
	cutoff float64
	// least is a lower bound on the event's measure.
	least    float64
	halvings int
}

// exactTail returns ν(Σsᵢ > s) for d = 2 or 3, with its relative error. It
// integrates over the levels of the smaller coordinates; given those, the
// largest has a closed tail. So it needs no root and no density.
func (c *Copula) exactTail(s float64) estimate {
	d := float64(c.dim)
	alone, even := c.level(s), c.level(s/d)
	allEven := math.Exp(even - c.a*math.Log(d))
	k := exceedance{Copula: c, cutoff: c.exactLevel(1e-15 * s), least: max(math.Exp(alone), allEven), halvings: 8}
	if k.least == 0 {
		return estimate{}
	}
	tolerance := exactTolerance * k.least
	// above(n) has one coordinate above s and n more at levels below the cutoff.
	above := [3]float64{
		k.jointTail(alone, absent, absent, 0),
		k.jointTail(alone, k.cutoff, absent, 0),
		k.jointTail(alone, k.cutoff, k.cutoff, 0),
	}
	two, twoErr := k.pair(s, absent, k.cutoff, 0, tolerance)
	if c.dim == 2 {
		value := two + 2*(above[0]-above[1])
		return estimate{value, twoErr / value}
	}
	withThird, withThirdErr := k.pair(s, k.cutoff, k.cutoff, 0, tolerance)
	three, threeErr := k.triple(s, tolerance)
	value := allEven + 3*(three+(two-withThird)+(above[0]-2*above[1]+above[2]))
	return estimate{value, 3 * (twoErr + withThirdErr + threeErr) / value}
}

// Flags of jointTail: the coordinate is at its level, not below it.
const (
	atSecond = 1 << iota
	atThird
)

// jointTail is the joint tail at three levels, of which the first is the lowest,
// differentiated in the flagged ones.
func (c *Copula) jointTail(first, second, third float64, flags int) float64 {
	if math.IsInf(first, -1) {
		return 0
	}
	w2, w3 := c.theta*(first-second), c.theta*(first-third)
	logValue, power, factor := first, c.a, 1.0
	if flags&atSecond != 0 {
		logValue, power = logValue+w2, power+1
	}
	if flags&atThird != 0 {
		logValue, power = logValue+w3, power+1
	}
	if flags == atSecond|atThird {
		factor = 1 + c.theta
	}
	return factor * math.Exp(logValue-power*math.Log(1+math.Exp(w2)+math.Exp(w3)))
}

// span returns the breaks of an integral over levels from start to end, split
// at the given sizes. It stops where the copula leaves no mass.
func (k *exceedance) span(start, end float64, sizes []float64) []float64 {
	for i, x := range sizes {
		sizes[i] = absent
		if x > 0 {
			sizes[i] = k.exactLevel(x)
		}
	}
	return between(start, min(end, start+k.a*(36+k.a*math.Log(float64(k.dim)))), sizes)
}

// pair is the measure of s₁ + s₂ > s with both levels below end, and the third
// coordinate below or at its level.
func (k *exceedance) pair(s, third, end float64, flags int, absTol float64) (value, absErr float64) {
	even := k.level(s / 2)
	if math.IsInf(even, -1) {
		return 0, 0
	}
	sizes := make([]float64, 0, 8)
	for _, kink := range k.kinks {
		sizes = append(sizes, kink, s-kink)
	}
	value, absErr = tanhSinh(func(second float64) float64 {
		return k.jointTail(k.level(s-min(k.size.At(math.Exp(second)), s/2)), second, third, flags|atSecond)
	}, k.span(even, end, sizes), absTol/2, k.halvings)
	return k.jointTail(even, even, third, flags) + 2*value, 2 * absErr
}

// triple is the measure of a sum above s with the third coordinate the
// smallest, below s/3 and at a level below the cutoff.
func (k exceedance) triple(s, absTol float64) (value, absErr float64) {
	k.halvings = 5
	var sizes []float64
	for _, kink := range k.kinks {
		sizes = append(sizes, kink, s-kink, (s-kink)/2)
		for _, other := range k.kinks {
			sizes = append(sizes, s-kink-other)
		}
	}
	breaks := k.span(k.level(s/3), k.cutoff, sizes)
	width, worst := breaks[len(breaks)-1]-breaks[0], 0.0
	value, absErr = tanhSinh(func(third float64) float64 {
		inner, err := k.pair(s-min(k.size.At(math.Exp(third)), s/3), third, third, atThird, absTol/width)
		worst = max(worst, err)
		return inner
	}, breaks, absTol, k.halvings)
	return value, absErr + worst*width
}
