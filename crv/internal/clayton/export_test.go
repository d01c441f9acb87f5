package clayton

import (
	"context"
	"slices"
)

// AuditSampling runs the method for d > 3 in any dimension. It returns the error
// that the method states, and the same mean of its distance from the true tail.
func (c *Copula) AuditSampling(truth func(size float64) float64) (stated, actual float64) {
	s, _ := c.sampledSum(context.Background())
	stated = s.Error(func(size float64) float64 {
		return s.samples[slices.IndexFunc(s.samples, func(at sample) bool { return at.size == size })].value
	})
	for i := range s.samples {
		s.samples[i].err = 0
	}
	return stated, s.Error(truth)
}
