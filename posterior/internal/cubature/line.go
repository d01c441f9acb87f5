package cubature

import (
	"context"
	"errors"
	"math"
	"slices"
)

// A Line is some functions of one variable, none negative, to be integrated together. The first
// is a density whose integral is known to be 1, which shows whether the rule has found all its mass.
type Line struct {
	// At returns the values at z.
	At func(z float64) []float64
	// Centre is a guess at the mode, and Farthest is the largest z that can be evaluated.
	Centre, Farthest float64
	// Tolerance is the error that an integral may have: a relative one above 1, and else an absolute one.
	Tolerance float64
}

// Integrate returns the integrals, and the errors of the rule with twice the step. It uses the
// trapezoid rule in t, where z = Centre + sinh t. The nodes of two calls with one Centre coincide.
func (l Line) Integrate(ctx context.Context) (integrals, errs []float64, err error) {
	const firstStep, mostNodes, vanished = 0.25, 2000, 1e-24
	at := func(t float64) []float64 {
		z := l.Centre + math.Sinh(t)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil || math.Abs(z) > l.Farthest {
			return []float64{0}
		}
		values := l.At(z)
		for k := range values {
			if values[k] *= math.Cosh(t); !(values[k] < math.Inf(1)) {
				return []float64{0} // the first integral will show whether it mattered
			}
		}
		return values
	}
	step, lowest, nodes := firstStep, -firstStep, [][]float64{at(-firstStep), at(0), at(firstStep)}
	for nodes[0][0] > min(vanished, nodes[1][0]) {
		lowest -= step
		nodes = slices.Insert(nodes, 0, at(lowest))
	}
	for last := len(nodes) - 1; nodes[last][0] > min(vanished, nodes[last-1][0]); last++ {
		nodes = append(nodes, at(lowest+float64(last+1)*step))
	}
	for err == nil && len(nodes) < mostNodes {
		integrals, errs = sumNodes(nodes, step)
		if l.converged(integrals, errs) {
			for j := range errs {
				errs[j] += integrals[j] * math.Abs(integrals[0]-1)
			}
			return integrals, errs, nil
		}
		if slices.Max(errs) < l.Tolerance/mostNodes && integrals[0] > l.Tolerance {
			return nil, nil, errors.New("some of its mass was not found")
		}
		if integrals[0] > l.Tolerance {
			for nodes[1][0] < vanished {
				lowest, nodes = lowest+step, nodes[1:]
			}
			for nodes[len(nodes)-2][0] < vanished {
				nodes = nodes[:len(nodes)-1]
			}
		}
		finer := nodes[:1:1]
		for k, node := range nodes[1:] {
			finer = append(finer, at(lowest+(float64(k)+0.5)*step), node)
		}
		nodes, step = finer, step/2
	}
	if err == nil {
		err = errors.New("its density is too rough to integrate")
	}
	return nil, nil, err
}

// sumNodes takes the values that a node lacks as 0.
func sumNodes(nodes [][]float64, step float64) (integrals, errs []float64) {
	for k, node := range nodes {
		for j, value := range node {
			if j == len(integrals) {
				integrals, errs = append(integrals, 0), append(errs, 0)
			}
			integrals[j] += step * value
			errs[j] += step * value * float64(1-2*(k%2))
		}
	}
	for j := range errs {
		errs[j] = math.Abs(errs[j])
	}
	return integrals, errs
}

func (l Line) converged(integrals, errs []float64) bool {
	for j, absErr := range errs {
		if absErr > l.Tolerance*max(1, integrals[j]) {
			return false
		}
	}
	return math.Abs(integrals[0]-1) <= l.Tolerance
}
