package analytic

import (
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// A Calibration is the dependence parameter that gives a chosen index.
type Calibration struct {
	// Value is the parameter, and Error estimates its absolute error.
	Value float64 `json:"value"`
	Error float64 `json:"error"`
	// Model is the family's member at Value.
	Model crv.Model `json:"model"`
}

// ErrUnreachable is wrapped by the error of Calibrate for an index that no member
// of the family has, or that does not tell the members apart.
var ErrUnreachable = errors.New("the index is out of reach")

// Calibrate returns the member of a family that has the given index (section
// 5.3), which is taken to be exact: to match another model, use CalibrateTo. An
// index that the family does not reach is an error that says how near it comes.
func Calibrate(f crv.Family, index float64) (Calibration, error) {
	return CalibrateTo(f, IndexResult{Index: index})
}

// CalibrateTo is Calibrate for an index that has an error, such as that of another
// model. The result's Error covers the members of every index that the target allows.
func CalibrateTo(f crv.Family, target IndexResult) (Calibration, error) {
	if f.At == nil || !(f.Low < f.High) {
		return Calibration{}, errors.New("the family is empty; build one with crv.ParseFamily")
	}
	if !(target.Index >= 0 && target.Index <= 1) {
		return Calibration{}, fmt.Errorf("the index is %g; it must be from 0 to 1", target.Index)
	}
	if !(target.Error >= 0) {
		return Calibration{}, fmt.Errorf("the error of the index is %g; it must be at least 0", target.Error)
	}
	s := &search{family: f, target: target.Index}
	c, err := s.from(s.middle())
	if err != nil || target.Error == 0 {
		return c, err
	}
	for _, side := range []float64{-1, 1} {
		s := &search{family: f, target: min(max(target.Index+side*target.Error, 0), 1)}
		moved, err := s.from(c.Value)
		if errors.Is(err, ErrUnreachable) { // so the index rules out no member on this side
			moved.Value = s.end(side > 0)
		} else if err != nil {
			return Calibration{}, err
		}
		c.Error = max(c.Error, math.Abs(moved.Value-c.Value)+moved.Error)
	}
	return c, nil
}

// A search remembers every member tried, since each costs an index.
type search struct {
	family crv.Family
	target float64
	trials []trial
	err    error
}

// from seeks the target, starting at one value of the parameter.
func (s *search) from(start float64) (Calibration, error) {
	if s.target == 0 || s.target == 1 {
		return s.extreme()
	}
	a, b := s.bracket(start)
	if s.err == nil && b.side() != 0 {
		miss := func(x float64) float64 { return s.try(s.value(x)).side() }
		roots.Brent(miss, s.position(a.value), s.position(b.value), a.side(), b.side(), 1e-14)
	}
	return s.result()
}

// middle is where to start when nothing is known, because extreme members cost the most.
func (s *search) middle() float64 {
	return s.value((s.position(s.family.Low) + s.position(s.family.High)) / 2)
}

// end returns the end of the range with the highest index, or that with the lowest.
func (s *search) end(highest bool) float64 {
	if highest != s.family.Falls {
		return s.family.High
	}
	return s.family.Low
}

// A trial is one member, with how far its index lies above the target.
type trial struct {
	value float64
	model crv.Model
	miss  Estimate
	// odds is the miss on the scale of log odds, where the index is nearly linear
	// in the logarithm of the parameter.
	odds float64
}

// side is the function whose root is sought. It is zero once the miss is well
// inside the index's own error, so that noise cannot prolong the search.
func (t trial) side() float64 {
	if math.Abs(t.miss.Value) <= t.miss.Error/8 {
		return 0
	}
	return t.odds
}

// direction is the sign of the index's slope in the parameter.
func (s *search) direction() float64 {
	if s.family.Falls {
		return -1
	}
	return 1
}

// logarithmic reports whether the parameter is a scale, to be sought in logarithm.
func (s *search) logarithmic() bool { return s.family.Low > 0 }

func (s *search) position(value float64) float64 {
	if s.logarithmic() {
		return math.Log(value)
	}
	return value
}

func (s *search) value(position float64) float64 {
	if s.logarithmic() {
		position = math.Exp(position)
	}
	return min(max(position, s.family.Low), s.family.High)
}

// try computes one member's index. After a failure, which it records, the
// trial's side is NaN.
func (s *search) try(value float64) trial {
	var r IndexResult
	model, err := s.family.At(value)
	if err == nil {
		r, err = Index(model)
	}
	if err != nil {
		s.err = err
		return trial{miss: Estimate{Value: math.NaN()}, odds: math.NaN()}
	}
	t := trial{value: value, model: model, miss: Estimate{r.Index - s.target, r.Error}}
	t.odds = t.miss.Value
	if s.logarithmic() {
		t.odds = math.Log1p(max(t.miss.Value/s.target, -1)) - math.Log1p(max(-t.miss.Value/(1-s.target), -1))
	}
	s.trials = append(s.trials, t)
	return t
}

// extreme serves index 0 and 1, which only independence and complete dependence
// have (Theorem 1), and so only an end of the range.
func (s *search) extreme() (Calibration, error) {
	end := s.end(s.target == 1)
	t := s.try(end)
	if s.err != nil {
		return Calibration{}, s.err
	}
	if t.miss != (Estimate{}) {
		return Calibration{}, s.unreachable(t)
	}
	return Calibration{Value: end, Model: t.model}, nil
}

func (s *search) unreachable(end trial) error {
	f := s.family
	return fmt.Errorf("%w: no %s from %g to %g gives index %v; the nearest is %.10g, at %s = %g", ErrUnreachable, f.Key, f.Low, f.High, s.target, s.target+end.miss.Value, f.Key, end.value)
}

// bracket returns two trials on either side of the target, or a second one that
// hits it.
func (s *search) bracket(start float64) (a, b trial) {
	f := s.family
	step := f.High - f.Low
	b = s.try(start)
	if s.logarithmic() {
		step = min(math.Abs(b.odds), 2)
	}
	for a = b; a.side()*b.side() > 0; {
		a, step = b, max(step, nearby)
		next := s.value(s.position(a.value) - math.Copysign(step, a.odds)*s.direction())
		if next == a.value {
			s.err = s.unreachable(a)
			break
		}
		b = s.try(next)
		// Go a little past where the secant meets the target, and at most twice as far.
		if share := 1.25 * b.odds / (a.odds - b.odds); share > 0 && share < 2 {
			step *= share
		} else {
			step *= 2
		}
	}
	return a, b
}

// result returns the best trial. Its error is what the index's error allows,
// at half the slope towards the nearest trial that differs clearly from it.
func (s *search) result() (Calibration, error) {
	if s.err != nil {
		return Calibration{}, s.err
	}
	best := s.trials[0]
	for _, t := range s.trials {
		if math.Abs(t.miss.Value) < math.Abs(best.miss.Value) {
			best = t
		}
	}
	indexError := math.Abs(best.miss.Value) + best.miss.Error
	at := s.position(best.value)
	neighbour, found := s.neighbour(best)
	if !found { // after a lucky hit, or where the index is flat
		s.try(s.value(at + math.Copysign(nearby, s.position(s.middle())-at)))
		neighbour, found = s.neighbour(best)
	}
	switch {
	case s.err != nil:
		return Calibration{}, s.err
	case !found:
		return Calibration{}, fmt.Errorf("%w: %v does not determine %s, since near %g the index changes little beside its error, %.2g", ErrUnreachable, s.target, s.family.Key, best.value, indexError)
	}
	radius := 2 * indexError * math.Abs((s.position(neighbour.value)-at)/(neighbour.miss.Value-best.miss.Value))
	absErr := max(s.value(at+radius)-best.value, best.value-s.value(at-radius))
	return Calibration{best.value, absErr + rounding*math.Abs(best.value), best.model}, nil
}

// nearby is the longest step, in position, over which a slope is trusted.
const nearby = 0.1

// neighbour returns the nearest trial whose index differs clearly from best's,
// if one is nearby.
func (s *search) neighbour(best trial) (nearest trial, found bool) {
	least := 1.01 * nearby
	for _, t := range s.trials {
		step := math.Abs(s.position(t.value) - s.position(best.value))
		if step < least && math.Abs(t.miss.Value-best.miss.Value) > 4*(t.miss.Error+best.miss.Error) {
			nearest, found, least = t, true, step
		}
	}
	return nearest, found
}
