package clayton

import "math"

// A pairOfNodes lies at the given fraction of an interval from each of its ends.
type pairOfNodes struct{ fraction, weight float64 }

// tanhSinhNodes[k] holds the nodes that the step 2^(−k) adds.
var tanhSinhNodes = func() (levels [9][]pairOfNodes) {
	for k := range levels {
		step := math.Ldexp(1, -k)
		for t := step; t < 3.2; t += min(2*step, 1) {
			fraction := 1 / (1 + math.Exp(math.Pi*math.Sinh(t)))
			levels[k] = append(levels[k], pairOfNodes{fraction, math.Pi * math.Cosh(t) * fraction * (1 - fraction)})
		}
	}
	return levels
}()

// tanhSinh integrates a bounded f between increasing breaks by Takahasi and
// Mori's rule, halving its step at most the given number of times. Unlike
// bisection it pays little for a layer or a singularity at a break, and its
// work is bounded, which nested integrals need.
func tanhSinh(f func(float64) float64, breaks []float64, absTol float64, halvings int) (value, absErr float64) {
	for i := 1; i < len(breaks); i++ {
		from, to := breaks[i-1], breaks[i]
		width := to - from
		sum := math.Pi / 4 * f(from+width/2)
		var estimate, change, err float64
		for k, nodes := range tanhSinhNodes[:halvings+1] {
			for _, n := range nodes {
				sum += n.weight * (f(from+width*n.fraction) + f(to-width*n.fraction))
			}
			next := width * sum / float64(int(1)<<k)
			before := change
			estimate, change = next, math.Abs(next-estimate)
			// The changes shrink at least as fast as they last did.
			err = change
			if k >= 3 && change < before {
				err *= change / before
			}
			if k >= 2 && err <= absTol {
				break
			}
		}
		value, absErr = value+estimate, absErr+err
	}
	return value, absErr
}
