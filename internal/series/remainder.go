package series

import "math"

// A Remainder describes the jumps that a draw leaves out. It gives the logarithm of the mean
// (k = 1) and of the variance (k = 2) of what a coordinate lacks from one part, before the
// part's Factors.
type Remainder func(part, k int) float64

// Below returns the remainder of the jumps up to a size.
func (s *Representation) Below(logThreshold float64) Remainder {
	return func(part, k int) float64 { return s.Parts[part].LogMomentBelow(k, logThreshold) }
}

// BelowEach is Below with a threshold for each part.
func (s *Representation) BelowEach(logThresholds []float64) Remainder {
	return func(part, k int) float64 { return s.Parts[part].LogMomentBelow(k, logThresholds[part]) }
}

// After returns the remainder when all the series together stop at an arrival time.
func (s *Representation) After(time float64) Remainder {
	logSize, tied := s.stopAt(time)
	if tied == nil {
		return s.Below(logSize)
	}
	// Ties that have arrived are no part of the remainder. They take the same share of a
	// coordinate's moment as of the sizes'. That is exact if the kernel only thins the jumps.
	return func(part, k int) float64 {
		p := &s.Parts[part]
		arrived := 0.0
		if tied[part] != 0 {
			arrived = tied[part] * math.Exp(float64(k)*logSize-p.Size.LogMomentBelow(k, logSize))
		}
		return p.LogMomentBelow(k, logSize) + math.Log1p(-min(arrived, 1))
	}
}

// LogMeanAfter returns the log mean of one part's share of After, before its Factors.
func (s *Representation) LogMeanAfter(part int, time float64) float64 {
	if time >= s.activity {
		return math.Inf(-1)
	}
	return s.After(time)(part, 1)
}

// Missed returns what a draw lacks of a remainder: no mean, unless that is dropped.
// Under a random mass, the cut must not depend on the mass.
func (s *Representation) Missed(left Remainder) Remainder { return s.missedGiven(s.Factor, left) }

// missedGiven is Missed for what is known of the factor at the cut.
func (s *Representation) missedGiven(factor Factor, left Remainder) Remainder {
	left = factor.averaged(left)
	return func(part, k int) float64 {
		if k == 1 && !s.drop {
			return math.Inf(-1)
		}
		return left(part, k)
	}
}

// Mean returns a remainder's mean in each coordinate.
func (s *Representation) Mean(left Remainder) []float64 {
	return s.ByCoordinate(func(part int) float64 { return math.Exp(left(part, 1)) })
}

// ByCoordinate sums, in each coordinate, a value for each part that moves it, times its factor there.
func (s *Representation) ByCoordinate(value func(part int) float64) []float64 {
	sums := make([]float64, s.model.Dim())
	for i := range s.Parts {
		s.Parts[i].AddToCoordinates(sums, value(i))
	}
	return sums
}
