package sim

import (
	"fmt"
	"math"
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

func (s logSum) log() float64 { return s.largest + math.Log(s.scaled) }

// share returns exp(logTerm) over the sum.
func (s logSum) share(logTerm float64) float64 { return math.Exp(logTerm-s.largest) / s.scaled }

func errNoJumps(coordinate int) error {
	const advice = "keep more jumps or, under finite activity, raise the mass"
	return fmt.Errorf("a draw has no jumps in coordinate %d, so it cannot be normalized: %s", coordinate+1, advice)
}

// leaveLogs turns a draw's sums, set after set, into values. The largest of each
// coordinate's is near 1.
func leaveLogs(values []float64, sums []logSum, dim int) {
	for c := range dim {
		largest := math.Inf(-1)
		for i := c; i < len(sums); i += dim {
			if sums[i].scaled > 0 {
				largest = max(largest, sums[i].largest)
			}
		}
		for i := c; i < len(sums); i += dim {
			values[i] = 0
			if sums[i].scaled > 0 {
				values[i] = sums[i].scaled * math.Exp(sums[i].largest-largest)
			}
		}
	}
}

// normalize sets row to the first of a draw's values, each over its coordinate's
// total in all the sets. The last step of a path already is that total.
func normalize(row, values []float64, dim int, path bool) error {
	for c := range dim {
		total := values[len(values)-dim+c]
		for i := c; i < len(values)-dim && !path; i += dim {
			total += values[i]
		}
		if !(total > 0) {
			return errNoJumps(c)
		}
		for i := c; i < len(row); i += dim {
			row[i] = values[i] / total
		}
	}
	return nil
}
