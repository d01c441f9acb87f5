package quad

import "math"

// A Triple holds a number for each of three integrands.
type Triple [3]float64

// Joint is Adaptive for three functions on the same nodes: a panel that one of
// them needs halved is halved for all. It stops when each meets its tolerance.
func Joint(f func(float64) Triple, breaks []float64, relTol float64, absTol Triple) (value, absErr Triple) {
	var samples []Triple
	rule := func(from, to float64) (p [len(value)]panel) {
		samples = samples[:0]
		p[0] = integrate(func(x float64) float64 {
			samples = append(samples, f(x))
			return samples[len(samples)-1][0]
		}, from, to)
		for k := 1; k < len(p); k++ {
			next := -1
			p[k] = integrate(func(float64) float64 {
				next++
				return samples[next][k]
			}, from, to)
		}
		return p
	}
	panels := make([][len(value)]panel, 0, len(breaks)+16)
	for i := 1; i < len(breaks); i++ {
		if breaks[i] > breaks[i-1] {
			panels = append(panels, rule(breaks[i-1], breaks[i]))
		}
	}
	for splits := 0; ; splits++ {
		worst, excess := -1, 1.0
		for k := range value {
			own := 0
			value[k], absErr[k] = 0, 0
			for i := range panels {
				value[k] += panels[i][k].value
				absErr[k] += panels[i][k].err
				if panels[i][k].err > panels[own][k].err {
					own = i
				}
			}
			if ratio := absErr[k] / max(relTol*math.Abs(value[k]), absTol[k]); ratio > excess {
				worst, excess = own, ratio
			}
			absErr[k] += 4e-16 * math.Abs(value[k])
		}
		if worst < 0 || splits == maxSplits+len(breaks) {
			return value, absErr
		}
		p := panels[worst][0]
		middle := p.from + (p.to-p.from)/2
		panels[worst] = rule(p.from, middle)
		panels = append(panels, rule(middle, p.to))
	}
}
