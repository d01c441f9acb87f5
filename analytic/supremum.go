package analytic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic/internal/coupling"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

// Supremum brackets the supremum of W*_p over all sets of locations within the
// models' Set, which is the distance of the 2022 paper. For two homogeneous models
// the whole Set attains it.
//
// The lower end is the largest distance on some intervals. The upper end couples
// the models location by location, which serves every set at once.
func Supremum(ctx context.Context, a, b crv.Model, order float64) (lower, upper float64, err error) {
	if err := checkPair(ctx, a, b, order); err != nil {
		return 0, 0, err
	}
	from, to := a.Set()
	if otherFrom, otherTo := b.Set(); from != otherFrom || to != otherTo {
		return 0, 0, fmt.Errorf("the models are on the sets %g:%g and %g:%g; they must be on the same", from, to, otherFrom, otherTo)
	}
	s := setSearch{models: [2]crv.Model{a, b}, order: order, from: from, to: to, pieces: 2, tolerance: 0.02}
	// Model.Equal would build the partner at every location, which is the work to be spared.
	s.ownPartner = b.IsComonotone() && b.String() == a.Comonotone().String() && crv.Scalar(b.Marginal()).Equal(crv.Scalar(a.Marginal()))
	s.breaks = slices.Compact(slices.Sorted(slices.Values(slices.Concat([]float64{from, to}, a.Breaks(), b.Breaks()))))
	s.avoidPoles()
	if byRank(a, b, order) {
		s.pieces, s.tolerance = 8, 1e-5
	}
	if lower, err = s.largest(ctx); err == nil {
		upper, err = s.local(ctx)
	}
	if err == nil && upper < lower {
		err = fmt.Errorf("the supremum cannot be bracketed: one set costs %.6g, but the integral over locations gives %.6g", lower, upper)
	}
	return math.Pow(lower, 1/order), math.Pow(upper, 1/order), err
}

// A setSearch compares two models on parts of their set.
type setSearch struct {
	models    [2]crv.Model
	order     float64
	from, to  float64
	breaks    []float64 // the models' Breaks, but for those at a pole
	gaps      bool      // some locations are left out of the integral
	pieces    int       // the intervals that are tried end at so many equal steps
	tolerance float64   // of the integral over locations
	// ownPartner says that the second model is the first one's comonotone vector. On a
	// set, that takes one marginal from the first model, and not one at every location.
	ownPartner bool
	// last serves the next location too, if only a common mass has changed.
	last solvedPair
}

// avoidPoles leaves out the last piece before an end at which a mass is infinite:
// no quadrature can tell its error there.
func (s *setSearch) avoidPoles() {
	// Nearer to an end than this, a set is too narrow to be taken or its nodes to be placed.
	const nearZero, nearOne = 1e-29, 1 - 1e-12
	for _, m := range s.models {
		if _, err := m.At(s.from); errors.Is(err, crv.ErrPole) {
			s.breaks, s.gaps = slices.DeleteFunc(s.breaks, func(x float64) bool { return x < min(nearZero, s.to) }), true
		}
		if _, err := m.At(s.to); errors.Is(err, crv.ErrPole) {
			s.breaks, s.gaps = slices.DeleteFunc(s.breaks, func(x float64) bool { return x > max(nearOne, s.from) }), true
		}
	}
}

// bracket brackets the cost between what part makes of each model.
func (s *setSearch) bracket(ctx context.Context, effort coupling.Effort, part func(crv.Model) (crv.Model, error)) (lower, upper float64, err error) {
	a, err := part(s.models[0])
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return 0, 0, err
	}
	var b crv.Model
	if s.ownPartner {
		b = a.Comonotone()
	} else {
		b, err = part(s.models[1])
	}
	if err != nil || a.Equal(b) {
		return 0, 0, err
	}
	if factor, ok := s.last.multiple(a, b, s.toOrigin(a)); ok {
		return factor * s.last.lower, factor * s.last.upper, nil
	}
	if byRank(a, b, s.order) {
		if cost, err := exactCost(a, b, s.order); !errors.Is(err, crv.ErrNoTotal) {
			return max(0, cost.Value-cost.Error), cost.high(), err
		}
	}
	solution, err := coupling.Solve(ctx, a, b, s.order, marginalCost(a, b, s.order), effort)
	if err != nil {
		return 0, 0, err
	}
	if effort == coupling.UpperOnly {
		s.last = solvedPair{a, b, s.toOrigin(a), solution.Lower, solution.Upper}
	}
	return solution.Lower, solution.Upper, nil
}

// A solvedPair is two models, a moment of the first, and the bracket of their cost.
type solvedPair struct {
	a, b                 crv.Model
	moment, lower, upper float64
}

// multiple reports whether two models are the pair's times one factor, as their cost then is.
func (p solvedPair) multiple(a, b crv.Model, moment float64) (factor float64, ok bool) {
	factor = moment / p.moment
	a, errA := a.WithMass(a.Mass() / factor)
	b, errB := b.WithMass(b.Mass() / factor)
	return factor, errA == nil && errB == nil && a.Equal(p.a) && b.Equal(p.b)
}

// largest bounds from below the largest cost on the intervals that are tried.
func (s *setSearch) largest(ctx context.Context) (cost float64, err error) {
	const mostBreaks = 32 // whose panels are tried too, for each piece
	const fewBreaks = 8
	end := func(k int) float64 { return min(s.from+(s.to-s.from)*float64(k)/float64(s.pieces), s.to) }
	tryAll := len(s.breaks) <= fewBreaks || byRank(s.models[0], s.models[1], s.order)
	var sets [][2]float64
	for first := range s.pieces {
		for last := first + 1; last <= s.pieces; last++ {
			sets = append(sets, [2]float64{end(first), end(last)})
		}
	}
	for k := 1; k < len(s.breaks) && 2 < len(s.breaks) && len(s.breaks) <= mostBreaks*s.pieces; k++ {
		// A coupling takes long, and the many pieces round a pole or a spike are mostly slight.
		if tryAll || s.share(s.breaks[k-1], s.breaks[k]) >= s.tolerance {
			sets = append(sets, [2]float64{s.breaks[k-1], s.breaks[k]})
		}
	}
	for _, set := range sets {
		lower, _, err := s.bracket(ctx, coupling.Rough, func(m crv.Model) (crv.Model, error) { return m.On(set[0], set[1]) })
		if err != nil && !errors.Is(err, crv.ErrNoMass) {
			return 0, err
		}
		cost = max(cost, lower)
	}
	return cost, nil
}

// share returns the larger of the models' shares of their moment that lie between two locations.
func (s *setSearch) share(from, to float64) (share float64) {
	for _, m := range s.models {
		if part, err := m.On(from, to); err == nil {
			share = max(share, s.toOrigin(part)/s.toOrigin(m))
		}
	}
	return share
}

// local bounds the integral over locations of the cost between the intensities.
func (s *setSearch) local(ctx context.Context) (float64, error) {
	var failure error
	integrate := func(tolerance float64, f func(x float64) (float64, error)) (value, absErr float64) {
		return quad.Adaptive(func(x float64) float64 {
			value, err := f(x)
			if errors.Is(err, crv.ErrNoMass) {
				s.gaps = true
				return 0
			}
			if failure = cmp.Or(failure, err); failure != nil {
				return math.NaN()
			}
			return value
		}, s.breaks, tolerance, 0)
	}
	cost, costErr := integrate(s.tolerance, func(x float64) (float64, error) {
		_, upper, err := s.bracket(ctx, coupling.UpperOnly, func(m crv.Model) (crv.Model, error) { return m.At(x) })
		return upper, err
	})
	if !s.gaps {
		return cost + costErr, failure
	}
	// Where some coordinate has no jumps, or beside a pole, there is no model to couple, and all the
	// jumps there go to the origin. Their moment is the whole less the rest.
	const restTolerance = 1e-7
	rest, restErr := integrate(restTolerance, func(x float64) (float64, error) {
		a, errA := s.models[0].At(x)
		b, errB := s.models[1].At(x)
		if err := cmp.Or(errA, errB); err != nil {
			return 0, err
		}
		return s.toOrigin(a) + s.toOrigin(b), nil
	})
	return cost + costErr + s.toOrigin(s.models[0]) + s.toOrigin(s.models[1]) - rest + restErr, failure
}

// toOrigin bounds ∫‖s‖ᵖ dν by an expression that is linear in ν.
func (s *setSearch) toOrigin(m crv.Model) float64 {
	return math.Pow(float64(m.Dim()), max(1, s.order/2)) * m.Marginal().Moment(s.order)
}
