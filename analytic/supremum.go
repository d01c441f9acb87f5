package analytic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic/internal/coupling"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
)

// Supremum brackets the supremum of W*_p over all sets of locations within the
// models' Set, which is the distance of the 2022 paper. For two homogeneous models
// the whole Set attains it.
//
// The lower end is the largest distance on some intervals. The upper end couples
// the models location by location, which serves every set at once.
func Supremum(ctx context.Context, a, b crv.Model, order float64) (lower, upper float64, err error) {
	return supremum(ctx, a, b, order, nil)
}

// SupremumFrom is Supremum for a caller who has the models' Distance already.
// That spares the work on the whole Set, and its bracket there is the finer.
func SupremumFrom(ctx context.Context, a, b crv.Model, whole DistanceResult) (lower, upper float64, err error) {
	return supremum(ctx, a, b, whole.Order, &whole)
}

func supremum(ctx context.Context, a, b crv.Model, order float64, whole *DistanceResult) (lower, upper float64, err error) {
	if err := checkPair(ctx, a, b, order); err != nil {
		return 0, 0, err
	}
	from, to := a.Set()
	if otherFrom, otherTo := b.Set(); from != otherFrom || to != otherTo {
		return 0, 0, fmt.Errorf("the models are on the sets %g:%g and %g:%g; they must be on the same", from, to, otherFrom, otherTo)
	}
	s := setSearch{models: [2]crv.Model{a, b}, order: order, from: from, to: to}
	// Model.Equal would build the partner at every location, which is the work to be spared.
	s.ownPartner = b.IsComonotone() && b.String() == a.Comonotone().String() && crv.Scalar(b.Marginal()).Equal(crv.Scalar(a.Marginal()))
	s.breaks = slices.Compact(slices.Sorted(slices.Values(slices.Concat([]float64{from, to}, a.Breaks(), b.Breaks()))))
	s.avoidPoles()
	s.plan = costlyPlan
	if byRank(a, b, order) && onRays(a) && onRays(b) {
		s.plan = quickPlan
	}
	s.budget.AbsTol = math.Pow(s.resolution, order) * (s.toOrigin(a) + s.toOrigin(b))
	if whole != nil {
		lower = whole.CostLower
	} else {
		lower, err = s.on(ctx, [2]float64{from, to})
	}
	if err == nil {
		upper, err = s.local(ctx, lower)
	}
	if err == nil {
		lower, err = s.largest(ctx, lower)
	}
	if err == nil && upper < lower {
		err = fmt.Errorf("the supremum cannot be bracketed: one set costs %.6g, but the integral over locations gives %.6g", lower, upper)
	}
	return math.Pow(lower, 1/order), math.Pow(upper, 1/order), err
}

// A plan limits the work of a setSearch.
type plan struct {
	pieces   int         // the intervals that are tried end at so many equal steps
	mostSets int         // that are tried, besides the whole
	budget   quad.Budget // of the integral over locations
	// resolution is the share of the models' size below which a distance is not refined.
	resolution float64
}

// A cost takes milliseconds under the quick plan. Under the costly one it takes a coupling, or the table of a total.
var (
	quickPlan  = plan{pieces: 8, mostSets: 300, budget: quad.Budget{Nodes: 15, Shared: 1500, Splits: 40, RelTol: 1e-5}, resolution: 1e-8}
	costlyPlan = plan{pieces: 2, mostSets: 3, budget: quad.Budget{Nodes: 8, Shared: 24, Splits: 3, RelTol: 0.02}, resolution: 1e-4}
)

// onRays reports whether all jumps lie on finitely many rays.
func onRays(m crv.Model) bool {
	return !slices.ContainsFunc(series.Parts(m), func(part series.Part) bool { return part.Uniforms() > 0 })
}

// A setSearch compares two models on parts of their set.
type setSearch struct {
	models   [2]crv.Model
	order    float64
	from, to float64
	breaks   []float64 // the models' Breaks, but for those at a pole
	gaps     bool      // some locations are left out of the integral
	plan
	// costs holds the upper end of the cost at each location that was visited.
	costs map[float64]float64
	// ownPartner says that the second model is the first one's comonotone vector. On a
	// set, that takes one marginal from the first model, and not one at every location.
	ownPartner bool
	// last serves the next location too, if only a common mass has changed.
	last solvedPair
	// work is that of all the couplings so far.
	work float64
}

// The couplings of a supremum take about mostWork in all. Those at single locations are sized to
// fit in localWork, and the sets that are tried get the rest.
const mostWork, localWork = coupling.FullWork / 2, coupling.FullWork / 3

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
			s.breaks, s.gaps = slices.DeleteFunc(s.breaks, func(x float64) bool { return x > max(nearOne*s.to, s.from) }), true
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
	// Where a mass all but underflows, no cost can be computed, and none is needed.
	const negligibleShare = 1e-100
	if slight := s.toOrigin(a) + s.toOrigin(b); slight < negligibleShare*s.toOrigin(s.models[0]) {
		return 0, slight, nil
	}
	if factor, ok := s.last.multiple(a, b, s.toOrigin(a)); ok && effort.UpperOnly {
		return 0, factor * s.last.upper, nil
	}
	lower, upper, err = s.solve(ctx, a, b, effort)
	if err == nil && effort.UpperOnly {
		s.last = solvedPair{a, b, s.toOrigin(a), upper}
	}
	return lower, upper, err
}

func (s *setSearch) solve(ctx context.Context, a, b crv.Model, effort coupling.Effort) (lower, upper float64, err error) {
	if byRank(a, b, s.order) {
		if cost, err := exactCost(a, b, s.order); !errors.Is(err, crv.ErrNoTotal) {
			return max(0, cost.Value-cost.Error), cost.high(), err
		}
	}
	solution, err := coupling.Solve(ctx, a, b, s.order, marginalCost(a, b, s.order), effort)
	if err != nil {
		return 0, 0, err
	}
	s.work += solution.Work
	return solution.Lower, solution.Upper, nil
}

// A solvedPair is two models, a moment of the first, and a bound on their cost.
type solvedPair struct {
	a, b          crv.Model
	moment, upper float64
}

// multiple reports whether two models are the pair's times one factor, as their cost then is.
func (p solvedPair) multiple(a, b crv.Model, moment float64) (factor float64, ok bool) {
	factor = moment / p.moment
	a, errA := a.WithMass(a.Mass() / factor)
	b, errB := b.WithMass(b.Mass() / factor)
	return factor, errA == nil && errB == nil && a.Equal(p.a) && b.Equal(p.b)
}

// differOnlyInMass reports whether the models at one location are those at another times a common
// factor. If so, one coupling is likely to serve all locations.
func (s *setSearch) differOnlyInMass() bool {
	var pairs [2]solvedPair
	for k, share := range [2]float64{1 - 1/math.Phi, 1 / math.Phi} {
		x := s.from + share*(s.to-s.from)
		a, errA := s.models[0].At(x)
		b, errB := s.models[1].At(x)
		if errA != nil || errB != nil {
			return false
		}
		pairs[k] = solvedPair{a: a, b: b, moment: s.toOrigin(a)}
	}
	_, ok := pairs[0].multiple(pairs[1].a, pairs[1].b, pairs[1].moment)
	return ok
}

// on bounds from below the cost on an interval.
func (s *setSearch) on(ctx context.Context, set [2]float64) (float64, error) {
	lower, _, err := s.bracket(ctx, coupling.Rough, func(m crv.Model) (crv.Model, error) { return m.On(set[0], set[1]) })
	if errors.Is(err, crv.ErrNoMass) {
		return 0, nil
	}
	return lower, err
}

// largest raises the cost of the whole set to the largest on the intervals that are tried.
// It passes over those that the costs at their locations show to be no better.
func (s *setSearch) largest(ctx context.Context, cost float64) (float64, error) {
	end := func(k int) float64 { return min(s.from+(s.to-s.from)*float64(k)/float64(s.pieces), s.to) }
	localIntegral := map[[2]float64]float64{}
	var sets [][2]float64
	locations := slices.Sorted(maps.Keys(s.costs))
	add := func(from, to float64) {
		set := [2]float64{from, to}
		if _, known := localIntegral[set]; !known && set != [2]float64{s.from, s.to} {
			sets, localIntegral[set] = append(sets, set), s.localIntegral(locations, from, to)
		}
	}
	for first := range s.pieces {
		for last := first + 1; last <= s.pieces; last++ {
			add(end(first), end(last))
		}
	}
	for k := 1; k < len(s.breaks); k++ {
		add(s.breaks[k-1], s.breaks[k])
	}
	slices.SortStableFunc(sets, func(a, b [2]float64) int { return cmp.Compare(localIntegral[b], localIntegral[a]) })
	for tried, set := range sets[:min(len(sets), s.mostSets)] {
		spent := tried > 0 && s.work > mostWork
		if spent || localIntegral[set] <= max(cost*(1+s.budget.RelTol), s.budget.AbsTol) {
			break
		}
		lower, err := s.on(ctx, set)
		if err != nil {
			return 0, err
		}
		cost = max(cost, lower)
	}
	return cost, nil
}

// localIntegral is about the integral of the costs over an interval, which its own cost cannot
// exceed. Between two visited locations with no break between them it takes the larger cost.
func (s *setSearch) localIntegral(locations []float64, from, to float64) (sum float64) {
	for k := 1; k < len(s.breaks); k++ {
		left, before := s.breaks[k-1], 0.0
		first, _ := slices.BinarySearch(locations, left)
		last, _ := slices.BinarySearch(locations, s.breaks[k])
		for _, x := range locations[first:last] {
			sum += max(before, s.costs[x]) * max(0, min(x, to)-max(left, from))
			left, before = x, s.costs[x]
		}
		sum += before * max(0, min(s.breaks[k], to)-max(left, from))
	}
	return sum
}

// panels returns the intervals between some breaks, but for narrow runs of them, as round
// a pole, whose jumps can all go to the origin within an allowance. That cost is slight.
func (s *setSearch) panels(breaks []float64, allowance float64) (kept [][2]float64, slight float64) {
	const narrow = 0.01 // A wider run seldom is slight, and takes many nodes to weigh.
	if len(breaks) < 2 {
		return nil, 0
	}
	from, to := breaks[0], breaks[len(breaks)-1]
	if to-from < narrow*(s.to-s.from) {
		a, errA := s.models[0].On(from, to)
		b, errB := s.models[1].On(from, to)
		if errA == nil && errB == nil {
			if slight = s.toOrigin(a) + s.toOrigin(b); slight <= allowance {
				return nil, slight
			}
		}
	}
	if len(breaks) == 2 {
		return [][2]float64{{from, to}}, 0
	}
	middle := len(breaks) / 2
	kept, slight = s.panels(breaks[:middle+1], allowance/2)
	more, moreSlight := s.panels(breaks[middle:], allowance-slight)
	return append(kept, more...), slight + moreSlight
}

// local bounds the integral over locations of the cost between the intensities, which is at least lower.
func (s *setSearch) local(ctx context.Context, lower float64) (float64, error) {
	var failure error
	// valueOf is 0 in a gap, and NaN from the first failure on.
	valueOf := func(value float64, err error) float64 {
		if errors.Is(err, crv.ErrNoMass) {
			s.gaps = true
			return 0
		}
		if failure = cmp.Or(failure, err); failure != nil {
			return math.NaN()
		}
		return value
	}
	panels, slight := s.panels(s.breaks, s.budget.RelTol*lower/2)
	s.costs = map[float64]float64{}
	effort := coupling.Effort{Work: localWork, UpperOnly: true}
	if !byRank(s.models[0], s.models[1], s.order) && !s.differOnlyInMass() {
		effort.Work /= float64(s.budget.Calls(len(panels)))
	}
	before := s.work
	s.budget.Spent = func() bool { return s.work-before > localWork }
	cost, costErr := s.budget.Integrate(func(x float64) float64 {
		_, upper, err := s.bracket(ctx, effort, func(m crv.Model) (crv.Model, error) { return m.At(x) })
		s.costs[x] = upper
		if err != nil {
			s.costs[x] = math.MaxFloat64 // unknown, so the sets here are worth trying
		}
		return valueOf(upper, err)
	}, panels)
	if !s.gaps {
		return cost + costErr + slight, failure
	}
	// Where some coordinate has no jumps, or beside a pole, there is no model to couple, and all the
	// jumps there go to the origin, like the slight ones. Their moment is the whole less the rest.
	const restTolerance = 1e-7
	whole := s.toOrigin(s.models[0]) + s.toOrigin(s.models[1])
	left := whole
	for _, ends := range panels {
		rest, restErr := quad.Adaptive(func(x float64) float64 {
			a, errA := s.models[0].At(x)
			b, errB := s.models[1].At(x)
			if err := cmp.Or(errA, errB, ctx.Err()); err != nil {
				return valueOf(0, err)
			}
			return s.toOrigin(a) + s.toOrigin(b)
		}, ends[:], 0, restTolerance*whole/float64(len(panels)))
		left += restErr - rest
	}
	return cost + costErr + left, failure
}

// toOrigin bounds ∫‖s‖ᵖ dν by an expression that is linear in ν.
func (s *setSearch) toOrigin(m crv.Model) float64 {
	return math.Pow(float64(m.Dim()), max(1, s.order/2)) * m.Marginal().Moment(s.order)
}
