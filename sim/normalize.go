package sim

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A logSum is a sum of positive terms, kept as exp(largest)·scaled.
type logSum struct{ largest, scaled float64 }

func (s *logSum) add(logTerm float64) {
	switch {
	case math.IsInf(logTerm, -1):
	case s.scaled == 0:
		*s = logSum{logTerm, 1}
	case logTerm > s.largest:
		*s = logSum{logTerm, 1 + s.scaled*math.Exp(s.largest-logTerm)}
	case logTerm > s.largest-50: // anything smaller is lost in rounding
		s.scaled += math.Exp(logTerm - s.largest)
	}
}

// share returns exp(logTerm) over the sum.
func (s logSum) share(logTerm float64) float64 { return math.Exp(logTerm-s.largest) / s.scaled }

func errNoJumps(coordinate int) error {
	return fmt.Errorf("a draw has no jumps in coordinate %d, so it cannot be normalized: keep more jumps or, under finite activity, raise the mass", coordinate+1)
}

// A normalizer draws every set of a partition, and divides by the totals.
type normalizer struct {
	drawers    []*drawer
	dim, width int
	values     []float64 // set after set; their logarithms if inLogs
	inLogs     bool
	sums       []logSum
	addJump    func(group []int, logSize float64, logJump []float64)
}

func newNormalizer(drawers []*drawer, dim, width int, inLogs bool) *normalizer {
	n := &normalizer{drawers: drawers, dim: dim, width: width, inLogs: inLogs}
	n.values, n.sums = scratch(dim*len(drawers)), make([]logSum, dim, dim+8)
	n.addJump = func(group []int, _ float64, logJump []float64) {
		for j, c := range group {
			n.sums[c].add(logJump[j])
		}
	}
	return n
}

func (n *normalizer) fill(source rand.Source, rows []float64) error {
	for ; len(rows) >= n.width; rows = rows[n.width:] {
		for i, d := range n.drawers {
			if values := n.values[i*n.dim:][:n.dim]; n.inLogs {
				n.drawLogs(source, d, values)
			} else {
				d.sum(source, values)
			}
		}
		for c := range n.dim {
			if n.inLogs {
				n.leaveLogs(c)
			}
			total := 0.0
			for i := c; i < len(n.values); i += n.dim {
				total += n.values[i]
			}
			if !(total > 0) {
				return errNoJumps(c)
			}
			for i := c; i < n.width; i += n.dim {
				rows[i] = n.values[i] / total
			}
		}
	}
	return nil
}

// drawLogs is drawer.sum in logarithms.
func (n *normalizer) drawLogs(source rand.Source, d *drawer, logs []float64) {
	clear(n.sums)
	d.eachLogJump(source, n.addJump)
	for i, p := range d.parts {
		logMean := d.cut.logMean(i, &d.windows[i])
		for _, group := range p.Groups {
			for _, c := range group {
				n.sums[c].add(logMean)
			}
		}
	}
	for c, sum := range n.sums {
		logs[c] = sum.largest + math.Log(sum.scaled)
	}
}

// leaveLogs turns coordinate c's logarithms into values, the largest of them 1.
func (n *normalizer) leaveLogs(c int) {
	largest := math.Inf(-1)
	for i := c; i < len(n.values); i += n.dim {
		largest = max(largest, n.values[i])
	}
	for i := c; i < len(n.values); i += n.dim {
		n.values[i] = math.Exp(n.values[i] - largest)
	}
}
