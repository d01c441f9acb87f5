package truncation

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/special"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// CheckTolerance refuses a relative tolerance that is out of range.
func CheckTolerance(tolerance float64) error {
	if tolerance >= 1e-12 && tolerance < 1 {
		return nil
	}
	return fmt.Errorf("tolerance = %g is out of range: it must be from 1e-12 to below 1", tolerance)
}

// Series describes a model's series, with the remainder dropped or its mean added.
type Series struct {
	Parts []crv.Part
	// Sizes is the measure of the sizes of all the series' jumps together.
	Sizes crv.Measure

	marginal crv.Measure
	dim      float64
	logUpper float64 // of the largest size
	drop     bool
	classes  []class
}

// A class holds the coordinates that the same parts move.
type class struct {
	count float64
	parts []int
}

// New returns the series of a model.
func New(m crv.Model, drop bool) *Series {
	s := &Series{Parts: m.Parts(), marginal: m.Marginal(), dim: float64(m.Dim()), drop: drop}
	movedBy := make([][]int, m.Dim())
	for p, part := range s.Parts {
		s.Sizes = s.Sizes.Plus(part.Size.Times(float64(len(part.Groups))))
		for _, group := range part.Groups {
			for _, i := range group {
				movedBy[i] = append(movedBy[i], p)
			}
		}
	}
	s.logUpper = s.Sizes.LogInverseTail(0)
	place := map[string]int{}
	for _, parts := range movedBy {
		key := fmt.Sprint(parts)
		if _, seen := place[key]; !seen {
			place[key] = len(s.classes)
			s.classes = append(s.classes, class{parts: parts})
		}
		s.classes[place[key]].count++
	}
	return s
}

// A remainder gives log ∫ sᵢᵏ dν over the jumps that one part's series leaves out.
type remainder func(part, k int) float64

func (s *Series) below(logThreshold float64) remainder {
	return func(part, k int) float64 { return s.Parts[part].LogMomentBelow(k, logThreshold) }
}

// After returns the remainder when all the series together stop at an arrival time.
func (s *Series) After(arrival float64) func(part, k int) float64 {
	logSize := s.Sizes.LogInverseTail(arrival)
	return func(part, k int) float64 {
		p := &s.Parts[part]
		logMoment := p.LogMomentBelow(k, logSize)
		// Sizes that round to the end of a bounded support are ties. Those that
		// have already arrived are no part of the remainder.
		if share, ok := s.tieShare(p); ok && logSize > s.logUpper-1e-9 {
			arrived := share*arrival - p.Size.TailAtLog(logSize)
			return math.Log(math.Exp(logMoment) - arrived*math.Exp(float64(k)*logSize))
		}
		return logMoment
	}
}

// Horizon returns how many jumps one of a part's series is expected to have made
// when all the series together stop at an arrival time.
func (s *Series) Horizon(part int, arrival float64) float64 {
	p := &s.Parts[part]
	if share := p.Share; share > 0 {
		// Exact, also where sizes round to the end of a bounded support.
		return share * min(arrival, s.Sizes.Activity())
	}
	return p.Size.TailAtLog(s.Sizes.LogInverseTail(arrival))
}

// Arrival is the inverse of Horizon, before the part's last jump.
func (s *Series) Arrival(part int, horizon float64) float64 {
	p := &s.Parts[part]
	if share := p.Share; share > 0 {
		return horizon / share
	}
	return s.Sizes.TailAtLog(p.Size.LogInverseTail(horizon))
}

// tieShare returns a part's share of every stretch of arrivals, if it is a ray
// and that share is constant.
func (s *Series) tieShare(p *crv.Part) (share float64, ok bool) {
	return p.Share, p.Share > 0 && p.Uniforms() == 0
}

// CheckJumps refuses a number of largest jumps whose last may be a tie that
// After cannot allow for.
func (s *Series) CheckJumps(n float64) error {
	if !slices.ContainsFunc(s.Parts, func(p crv.Part) bool { _, ok := s.tieShare(&p); return !ok }) {
		return nil
	}
	for _, end := range s.Sizes.Kinks() {
		logEnd := math.Log(end)
		before, after := s.Sizes.TailAtLog(logEnd), s.Sizes.TailAtLog(logEnd-1e-300-1e-15*math.Abs(logEnd))
		if after > before && mathext.GammaIncReg(n, after)-mathext.GammaIncReg(n, before) > 1e-9 {
			return fmt.Errorf("the last of the %g largest jumps may be too close to %g to rank: keep more jumps, or use a threshold", n, end)
		}
	}
	return nil
}

// logErrors returns the log mean squared error of a draw: summed over the
// coordinates, and of the worst one.
func (s *Series) logErrors(left remainder) (total, worst float64) {
	perClass, worst := make([]float64, len(s.classes)), math.Inf(-1)
	for c, class := range s.classes {
		moment := func(k int) float64 {
			terms := make([]float64, len(class.parts))
			for i, p := range class.parts {
				terms[i] = left(p, k)
			}
			return floats.LogSumExp(terms)
		}
		err := moment(2)
		if s.drop {
			err = floats.LogSumExp([]float64{err, 2 * moment(1)})
		}
		perClass[c], worst = err+math.Log(class.count), max(worst, err)
	}
	return floats.LogSumExp(perClass), worst
}

// ThresholdError returns E‖X − X̃‖² for the jumps above exp(logThreshold).
func (s *Series) ThresholdError(logThreshold float64) float64 {
	total, _ := s.logErrors(s.below(logThreshold))
	return math.Exp(total)
}

// LogErrorAfter returns log E‖X − X̃‖² given that the series stop at an arrival time.
func (s *Series) LogErrorAfter(arrival float64) float64 {
	total, _ := s.logErrors(s.After(arrival))
	return total
}

// JumpsError returns E‖X − X̃‖² for the n largest jumps, with the error of its
// quadrature. It averages the error over the n-th jump, which arrives at a
// Gamma(n) time. It is +Inf for a stable measure and a small n.
func (s *Series) JumpsError(n float64) (value, absErr float64) {
	if n > 1e13 {
		value = math.Exp(s.LogErrorAfter(n))
		return value, 1e-10 * value
	}
	peak := special.LogGammaPeak(n)
	integrand := func(u float64) float64 { // the arrival is n·eᵘ
		return math.Exp(peak + n*(u-math.Expm1(u)) + s.LogErrorAfter(n*math.Exp(u)))
	}
	spread := 1 / math.Sqrt(n)
	// The error can fall like e^(−2·arrival/mass), which moves the bulk to the left.
	left := -60/n - 10*spread + min(0, max(-30, math.Log(s.Sizes.Tail(s.Spread()/1e3)/10)))
	breaks := []float64{left}
	for u := -16 * spread; u < math.Log1p(10*spread+60/n); u += 2 * spread {
		if u > left {
			breaks = append(breaks, u)
		}
	}
	right := math.Log1p(10*spread + 60/n)
	// The error can fall off a cliff where the sizes leave the end of their support.
	for _, end := range s.Sizes.Kinks() {
		for _, share := range []float64{1 - 1e-9, 0.99, 0.5, 1e-2, 1e-6, 1e-15} {
			if u := math.Log(s.Sizes.Tail(share*end) / n); u > left && u < right {
				breaks = append(breaks, u)
			}
		}
	}
	slices.Sort(breaks)
	value, absErr = quad.Adaptive(integrand, append(breaks, right), 1e-11+1e-14/spread, 1e-300)
	if end := integrand(left); end > 1e-14*value {
		// A stable measure's error is a power of the arrival time.
		power := math.Log(integrand(left+1) / end)
		if !(power > 1e-9) {
			return math.Inf(1), 0
		}
		value += end / power
	}
	return value, absErr + 1e-12*value
}

// Spread is what a tolerance is relative to: the standard deviation of a
// coordinate or, if that is infinite, the size that one jump exceeds on average.
func (s *Series) Spread() float64 {
	if variance := s.marginal.Moment(2); !math.IsInf(variance, 1) {
		return math.Sqrt(variance)
	}
	return s.marginal.InverseTail(min(1, s.marginal.Activity()/2))
}

// Relative turns a mean squared error into a root mean square for one
// coordinate, as a share of the spread.
func (s *Series) Relative(meanSquaredError float64) float64 {
	return math.Sqrt(meanSquaredError/s.dim) / s.Spread()
}

// LogThreshold returns the log of the largest threshold at which no coordinate's
// root mean squared error is above exp(logError).
func (s *Series) LogThreshold(logError float64) float64 {
	if math.IsInf(logError, -1) {
		return logError
	}
	excess := func(logThreshold float64) float64 {
		_, worst := s.logErrors(s.below(logThreshold))
		return worst/2 - logError
	}
	return roots.Crossing(excess, logError, -1e15, math.Log(s.Spread())+100)
}

// Jumps returns how many of the largest jumps make Relative at most the
// tolerance. The number may be too large for an integer, or +Inf.
func (s *Series) Jumps(tolerance float64) float64 {
	slack := func(logN float64) float64 {
		err, _ := s.JumpsError(math.Exp(logN))
		return math.Log(tolerance / s.Relative(err))
	}
	const most = 690
	guess := math.Log(s.Sizes.TailAtLog(s.LogThreshold(math.Log(tolerance * s.Spread()))))
	logN := roots.Crossing(slack, min(max(guess, 0), most), 0, most)
	if logN == most {
		return math.Inf(1)
	}
	return math.Ceil(math.Exp(logN))
}

// LogSmallDraw returns the log of a value that a coordinate falls below with at
// most the given chance. It is −Inf if the coordinate can be zero that often.
func (s *Series) LogSmallDraw(chance float64) float64 {
	exponent := -math.Log(chance)
	// With that chance at most, no jump exceeds this size.
	best := s.marginal.LogInverseTail(exponent)
	if math.IsInf(best, -1) {
		return best
	}
	// The sum of the jumps below any size has a sub-Gaussian lower tail.
	for logSize, top := best-4, best+12; logSize < top; logSize += 0.25 {
		logMean := s.marginal.LogMomentBelow(1, logSize)
		if dip := math.Sqrt(2*exponent) * math.Exp(s.marginal.LogMomentBelow(2, logSize)/2-logMean); dip < 1 {
			best = max(best, logMean+math.Log1p(-dip))
		}
	}
	return best
}
