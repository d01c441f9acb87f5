package series

import (
	"math"
	"slices"
)

// This file relates the arrival time of all a model's series together, the common time, to
// that of each part. The two are linked by size. But where a Lévy density has a pole at the
// end of its support, many sizes round to that end. Such ties are shared out by their number.

// ExpectedJumps returns how many jumps one of a part's series is expected to have made by a
// common time. That is the part's own time.
func (s *Representation) ExpectedJumps(part int, time float64) float64 {
	p := &s.Parts[part]
	if p.Share > 0 {
		return p.Share * min(time, s.activity)
	}
	logSize, tied := s.stopAt(time)
	if tied == nil {
		return p.Size.TailAtLog(logSize)
	}
	return p.Size.TailAtLog(logSize) + tied[part]
}

// Arrival is the inverse of ExpectedJumps, before the part's last jump. It rises with the
// part's own time even among ties, so that a threshold at the end of the support keeps none.
func (s *Representation) Arrival(part int, own float64) float64 {
	p := &s.Parts[part]
	if p.Share > 0 {
		return own / p.Share
	}
	logSize, time := p.Size.LogInverseTail(own), own*float64(len(p.Groups))
	for i := range s.Parts {
		if other := &s.Parts[i]; i != part {
			time += other.Size.TailAtLog(logSize) * float64(len(other.Groups))
		}
	}
	return time
}

// Shares returns, for each part, the share of the arrivals between two common times that
// are in one of its series.
func (s *Representation) Shares(from, to float64) []float64 {
	return s.sharesOfSizes(s.Sizes.LogInverseTail(from), s.Sizes.LogInverseTail(to))
}

// sharesOfSizes is Shares for the log sizes that arrive at the two times.
func (s *Representation) sharesOfSizes(logLargest, logLeast float64) []float64 {
	above, below := justAbove(logLargest), justBelow(logLeast)
	shares, all := make([]float64, len(s.Parts)), 0.0
	for i := range s.Parts {
		p := &s.Parts[i]
		shares[i] = max(p.Size.TailAtLog(below)-p.Size.TailAtLog(above), 0)
		all += shares[i] * float64(len(p.Groups))
	}
	for i := range shares {
		if shares[i] > 0 {
			shares[i] /= all
		}
	}
	return shares
}

// inverseError bounds the error of a sum's LogInverseTail, relative to it or to 1.
const inverseError = 2e-14

func justAbove(logSize float64) float64 {
	return max(logSize+inverseError, logSize*(1+inverseError), logSize*(1-inverseError))
}

func justBelow(logSize float64) float64 { return logSize - inverseError*max(math.Abs(logSize), 1) }

// nearEnd is the distance, in logarithms, from the end of a support within which sizes may tie.
const nearEnd = 1e-9

// stopAt returns a log size above which every jump has arrived by a common time. If the time
// falls among ties, it also returns how many more jumps each part's series has made, all of
// that size. Otherwise tied is nil.
func (s *Representation) stopAt(time float64) (logSize float64, tied []float64) {
	logSize = s.Sizes.LogInverseTail(time)
	if !slices.ContainsFunc(s.logEnds, func(logEnd float64) bool { return math.Abs(logSize-logEnd) < nearEnd }) {
		return logSize, nil
	}
	if s.SharesAreFixed() {
		tied = make([]float64, len(s.Parts))
		for i := range s.Parts {
			p := &s.Parts[i]
			tied[i] = p.Share*time - p.Size.TailAtLog(logSize)
		}
		return logSize, tied
	}
	tied = s.sharesOfSizes(logSize, logSize)
	logSize = justAbove(logSize)
	count := max(time-s.Sizes.TailAtLog(logSize), 0)
	for i := range tied {
		tied[i] *= count
	}
	return logSize, tied
}

// SharesAreFixed reports whether each series has the same share of the arrivals at every size.
func (s *Representation) SharesAreFixed() bool {
	return !slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Share == 0 })
}
