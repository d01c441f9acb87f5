package sim

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/variate"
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

func errNoJumps(coordinate int) error {
	const advice = "keep more jumps or, under finite activity, raise the mass"
	return fmt.Errorf("a draw has no jumps in coordinate %d, so it cannot be normalized: %s", coordinate+1, advice)
}

// leaveLogs turns the sums of draws, each of so many, set after set, into values. In each
// draw the largest of a coordinate's is near 1.
func leaveLogs(values []float64, sums []logSum, perDraw, dim int) {
	for first := 0; first < len(sums); first += perDraw {
		logs, draw := values[first:][:perDraw], sums[first:][:perDraw]
		for c := range dim {
			largest := -math.MaxFloat64
			for i := c; i < len(draw); i += dim {
				logs[i] = draw[i].largest
				if draw[i].scaled == 0 {
					logs[i] = math.Inf(-1)
				}
				if logs[i] > largest {
					largest = logs[i]
				}
			}
			for i := c; i < len(logs); i += dim {
				logs[i] -= largest
			}
		}
	}
	variate.SparseExps(values)
	for i, sum := range sums {
		values[i] *= sum.scaled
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
