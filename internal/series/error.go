package series

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// An Error compares a truncated draw X̃ with the whole draw X.
type Error struct {
	// MeanSquared is E‖X − X̃‖².
	MeanSquared float64
	// Relative is the largest of the coordinates' root mean squared errors, each
	// as a share of its spread.
	Relative float64
}

// logError returns the log mean squared error of the class's first coordinate.
func (c *class) logError(missed Remainder) float64 {
	terms := make([]float64, len(c.moves))
	moment := func(k int) float64 {
		for i, m := range c.moves {
			terms[i] = missed(m.part, k) + float64(k)*math.Log(m.factor)
		}
		return floats.LogSumExp(terms)
	}
	return floats.LogSumExp([]float64{moment(2), 2 * moment(1)})
}

// logErrors returns logError for each class, asking for each part's moments once.
func (s *Representation) logErrors(missed Remainder) []float64 {
	moments := make([][2]float64, len(s.Parts))
	for part := range moments {
		moments[part] = [2]float64{missed(part, 1), missed(part, 2)}
	}
	errs := make([]float64, len(s.classes))
	for i, c := range s.classes {
		errs[i] = c.logError(func(part, k int) float64 { return moments[part][k-1] })
	}
	return errs
}

// total turns the classes' log errors into that of a draw.
func (s *Representation) total(logErrors []float64) float64 {
	terms := make([]float64, len(logErrors))
	for i, c := range s.classes {
		terms[i] = logErrors[i] + math.Log(c.squares)
	}
	return floats.LogSumExp(terms)
}

// ErrorOf returns the error of a draw that lacks so much.
func (s *Representation) ErrorOf(missed Remainder) Error { return s.summed(s.logErrors(missed)) }

func (s *Representation) summed(logErrors []float64) Error {
	e := Error{MeanSquared: math.Exp(s.total(logErrors))}
	for i, c := range s.classes {
		e.Relative = max(e.Relative, math.Exp(logErrors[i]/2)/c.spread())
	}
	return e
}

// ThresholdError returns E‖X − X̃‖² for the jumps above exp(logThreshold).
func (s *Representation) ThresholdError(logThreshold float64) float64 {
	return math.Exp(s.total(s.logErrors(s.Missed(s.Below(logThreshold)))))
}

// LogErrorAfter returns log E‖X − X̃‖² given that the series stop at an arrival time.
func (s *Representation) LogErrorAfter(arrival float64) float64 {
	return s.total(s.logErrors(s.Missed(s.After(arrival))))
}
