package posterior

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
)

// An urn draws further observations, for one goroutine.
//
// Let each atom be observed in group i at the times of a Poisson process whose rate is its jump.
// In order of time, those are independent observations from the normalized measure. An unseen atom
// is first observed at the rate u with the intensity sᵢ·e^(−u·s) ν(ds), and only then is its jump
// drawn, so nothing is truncated. The groups take turns, and each leaves its rate where it stopped.
type urn struct {
	*TableSampler
	random    variate.Generator
	point     *point
	drawRates func(random *rand.Rand)
	singles   []*counts.Rates // for each group
	logRates  []float64
	drawnMass float64

	// logs holds log(u·s) and table the further counts, each with a row for every species.
	// A group's logs are at the rate at which its turn starts.
	logs  []float64
	table []int
	// cumulative holds the running sums of u·s in the group whose turn it is.
	cumulative, atom []float64
	// spent is about how many nanoseconds the draws took.
	spent float64
}

// errNoMass ends a draw in which a group has nothing to observe, as finite activity allows.
var errNoMass = errors.New("a group has no mass")

func (s *TableSampler) newUrn() *urn {
	u := &urn{TableSampler: s, point: s.latent.newPoint(), atom: make([]float64, len(s.further)), drawRates: func(*rand.Rand) {}}
	u.singles = slice.Map(s.singles, (*counts.Model).NewRates)
	if s.rates != nil {
		u.drawRates = s.rates.NewDrawer(u.point)
	} else {
		u.point.Log(nil)
	}
	return u
}

// draw fills the table, given that each group has something to observe.
func (u *urn) draw() error {
	const mostTrials = 10_000
	for range mostTrials {
		if err := u.try(); !errors.Is(err, errNoMass) {
			return err
		}
	}
	return fmt.Errorf("in %d draws of %s, some group always had no mass to observe", mostTrials, u.latent.model)
}

func (u *urn) try() error {
	l := u.latent
	u.drawRates(u.random.Rand)
	u.drawnMass = max(u.point.drawMass(u.random.Rand), u.leastMass)
	u.logRates = append(u.logRates[:0], u.point.logRates...)
	u.logs, u.table = u.logs[:0], u.table[:0]
	for range len(l.data.Counts) * len(u.further) {
		u.logs, u.table = append(u.logs, math.Inf(-1)), append(u.table, 0)
	}
	u.point.rates.DrawSpecies(&u.random, u.logs)
	for group, wanted := range u.further {
		if wanted > 0 && l.observations[group] == 0 {
			if err := u.observeFirst(group); err != nil {
				return err
			}
			wanted--
		}
		if err := u.observe(group, wanted); err != nil {
			return err
		}
	}
	return nil
}

// setRate moves a group's rate, so that atoms can be drawn there.
func (u *urn) setRate(group int, logRate float64) {
	u.logRates[group] = logRate
	u.singles[group].Set(u.logRates, false)
	u.spent += u.TableSampler.singles[group].Work()
}

// exponentAt moves a group's rate, and computes only the Laplace exponent at mass 1.
func (u *urn) exponentAt(group int, logRate float64) float64 {
	u.logRates[group] = logRate
	u.spent += u.TableSampler.singles[group].Work()
	return u.singles[group].SetExponent(u.logRates)
}

// drawAtom draws one that is first observed at the rate that was last set.
func (u *urn) drawAtom(group int) {
	const perPlace, shareOfSet = 60, 0.1
	for i := range u.atom {
		u.atom[i] = math.Inf(-1)
	}
	u.singles[group].DrawSpecies(&u.random, u.atom)
	u.spent += perPlace*float64(len(u.atom)) + shareOfSet*u.TableSampler.singles[group].Work()
}

// keepAtom makes the atom a species, with one observation.
func (u *urn) keepAtom(group int) {
	u.logs = append(u.logs, u.atom...)
	u.table = append(u.table, make([]int, len(u.atom))...)
	u.table[len(u.table)-len(u.atom)+group] = 1
}

// observeFirst makes a group's first observation. Its time can be far outside the range of
// float64, so it comes from inverting the Laplace exponent.
func (u *urn) observeFirst(group int) error {
	const solved = 1e-9
	dim, start := len(u.further), u.logRates[group]
	logTotal := math.Inf(-1)
	for k := group; k < len(u.logs); k += dim {
		logTotal = special.LogAdd(logTotal, u.logs[k])
	}
	before, arrival := u.exponentAt(group, start), u.random.ExpFloat64()/u.drawnMass
	axis, typical := u.TableSampler.singles[group].Axis(group)
	farthest := farthestOn(axis)

	// One of the species so far would come after this further exposure.
	logWait := math.Log(u.random.ExpFloat64())
	logFurther := start + logWait - logTotal
	if logFurther <= logRateAt(axis, farthest) && u.exponentAt(group, special.LogAdd(start, logFurther))-before < arrival {
		u.rescale(group, logTotal, special.LogAdd(logTotal, logWait))
		u.accumulate(group)
		u.repeat(group)
		return nil
	}
	logRatio := func(z float64) float64 {
		gain := u.exponentAt(group, special.LogAdd(start, logRateAt(axis, z))) - before
		if miss := math.Log(max(gain, 0) / arrival); !(math.Abs(miss) < solved) {
			return miss
		}
		return 0
	}
	if u.finite[group] && logRatio(farthest) <= 0 {
		return errNoMass
	}
	z := roots.Crossing(logRatio, typical, counts.LogNoRate, farthest)
	if z == farthest || math.IsNaN(z) {
		return u.outOfRange()
	}
	u.setRate(group, special.LogAdd(start, logRateAt(axis, z)))
	u.rescale(group, start, u.logRates[group])
	u.drawAtom(group)
	u.keepAtom(group)
	return nil
}

// farthestOn returns the largest z at which a rate is still of use.
func farthestOn(axis counts.Axis) float64 {
	if axis == (counts.Axis{}) {
		return 1e12
	}
	return 690
}

func logRateAt(axis counts.Axis, z float64) float64 {
	logRate, _ := axis.LogRate(z)
	return logRate
}

func (u *urn) outOfRange() error { return u.latent.explain(context.Background(), cubature.ErrRange) }

// rescale shifts a group's logs so that one value becomes another. Subtracting first keeps the digits.
func (u *urn) rescale(group int, from, to float64) {
	for k := group; k < len(u.logs); k += len(u.further) {
		u.logs[k] = (u.logs[k] - from) + to
	}
}

// accumulate sets the running sums, which start with 0.
func (u *urn) accumulate(group int) {
	u.cumulative = append(u.cumulative[:0], 0)
	for k := group; k < len(u.logs); k += len(u.further) {
		u.cumulative = append(u.cumulative, u.total()+math.Exp(u.logs[k]))
	}
}

func (u *urn) total() float64 { return u.cumulative[len(u.cumulative)-1] }

// repeat observes one of the species so far.
func (u *urn) repeat(group int) {
	const perObservation = 60
	species := sort.SearchFloat64s(u.cumulative[1:], (1-u.random.Float64())*u.total())
	u.table[species*len(u.further)+group]++
	u.spent += perObservation
}

// observe makes more observations in a group that has some. Time is the rate, in the unit of its
// value at the start. New atoms are proposed with their intensity at an earlier time, the anchor,
// and kept if they would have gone unobserved since. The anchor moves up each time that the rate doubles.
func (u *urn) observe(group, wanted int) error {
	start, now := u.logRates[group], 1.0
	u.accumulate(group)
	for wanted > 0 {
		anchor := now
		u.setRate(group, start+math.Log(anchor))
		proposals := u.drawnMass * math.Exp(u.singles[group].LogIntegrals[0]) / anchor
		if sum := proposals + u.total(); !(sum > 0) || math.IsInf(sum*anchor, 1) {
			return u.outOfRange()
		}
		for wanted > 0 {
			intensity := proposals + u.total()
			now += u.random.ExpFloat64() / intensity
			if now >= 2*anchor {
				now = 2 * anchor
				break
			}
			if u.random.Float64()*intensity >= proposals {
				u.repeat(group)
				wanted--
				continue
			}
			u.drawAtom(group)
			jump := math.Exp(u.atom[group]) / anchor
			if u.random.ExpFloat64() < jump*(now-anchor) {
				continue
			}
			if len(u.logs) >= MaxCells {
				return fmt.Errorf("a table of %s has over %d cells: ask for fewer observations", u.latent.model, MaxCells)
			}
			u.keepAtom(group)
			u.cumulative = append(u.cumulative, u.total()+jump)
			wanted--
		}
	}
	u.logRates[group] = start + math.Log(now)
	if math.IsNaN(slices.Max(u.logRates) + u.total()) {
		return u.outOfRange()
	}
	return nil
}
