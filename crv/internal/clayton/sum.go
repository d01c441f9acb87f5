package clayton

import (
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/poly"
)

// A Sum is the Lévy measure of the sum of a jump's coordinates. It is Weight
// times a density in y = log(s/Scale), or in y = logit(s/Scale) if it is Bounded.
type Sum struct {
	Weight, Scale float64
	Bounded       bool
	// Kinks holds the sizes below a bounded Scale at which the tail is not smooth.
	Kinks []float64

	copula  *Copula
	pieces  poly.Panels[piece]
	samples []sample
}

const (
	// farthest is how far the fit extends from the typical size, in log s.
	farthest = 256
	// nearestToEnd is the logit past which a size is too close to the end of
	// its support to tell from it.
	nearestToEnd = 16
	// The fit ends where the tail, relative to the typical size's, is in this range.
	smallTail, vanishedTail = 1e-30, 1e-55
)

// Sum computes the measure of the sum. It fails only if the context ends.
func (c *Copula) Sum(ctx context.Context) (*Sum, error) {
	if c.dim > 3 {
		return c.sampledSum(ctx)
	}
	exact := func(sizes []float64) ([]estimate, error) {
		tails := make([]estimate, len(sizes))
		return tails, inParallel(ctx, len(sizes), func(i int) { tails[i] = c.exactTail(sizes[i]) })
	}
	const widening = 2
	splits := 400 / (c.dim * c.dim) // fewer at d = 3, where each value is a double integral
	return c.fitSum(exact, nil, widening, splits)
}

func (c *Copula) sampledSum(ctx context.Context) (*Sum, error) {
	shapes, err := c.newShapeSample(ctx)
	if err != nil {
		return nil, err
	}
	sampled := func(sizes []float64) ([]estimate, error) { return shapes.tails(ctx, sizes) }
	const widening, splits = 4, 12 // sampled values are costly, and too noisy to repay a finer fit
	return c.fitSum(sampled, c.steps(), widening, splits)
}

// fitSum fits the tail on panels that widen by the given factor away from the
// typical size, and makes at most the given number of splits.
func (c *Copula) fitSum(tails tailFunc, steps []float64, widening float64, splits int) (*Sum, error) {
	d, typical := float64(c.dim), c.typicalSize()
	f := fitter{axis: axis{scale: typical}, tails: tails, ends: map[float64]estimate{}}
	if !math.IsInf(c.upper, 1) {
		f.axis = axis{scale: d * c.upper, bounded: true}
	}
	for _, kink := range sumsOf(c.kinks, min(c.dim, 3)) {
		f.kinks = append(f.kinks, f.coordinate(kink))
	}
	centre := f.coordinate(typical)
	breaks := append([]float64{centre}, f.kinks...)
	for step := 0.75 * widening; step < farthest/1.5; step *= widening {
		breaks = append(breaks, centre-step, centre+step)
	}
	// Under finite activity the tail levels off, and its slope drowns in rounding.
	smallest := typical * math.Exp(-farthest)
	if !math.IsInf(c.total, 1) {
		smallest = max(smallest, c.marginal.InverseTail(c.total*(1-1e-7)))
	}
	weight, err := tails([]float64{typical})
	if err != nil {
		return nil, err
	}
	s := &Sum{Weight: weight[0].value, Scale: f.scale, Bounded: f.bounded, copula: c}
	if f.bounded {
		s.Kinks = between(0, f.scale, append(sumsOf(c.kinks, min(c.dim, 3)), steps...))
		s.Kinks = s.Kinks[1 : len(s.Kinks)-1]
	}
	last, err := f.end(centre, f.coordinate(d*c.marginal.InverseTail(smallTail*s.Weight/d)), s.Weight)
	if err != nil {
		return nil, err
	}
	s.pieces, s.samples, err = f.fit(f.withSteps(between(f.coordinate(smallest), last, breaks), steps), splits)
	return s, err
}

// Breaks returns the values of y at which the fitted density has a step.
func (s *Sum) Breaks() []float64 {
	breaks := []float64{s.pieces[0].From}
	for _, p := range s.pieces {
		breaks = append(breaks, p.To)
	}
	return breaks
}

// Error estimates the relative error of a table of the tail, made from
// LogDensity. It is the larger of two means over the sizes: one weighted as in
// the second moment, and one as in the distance to complete dependence.
func (s *Sum) Error(tail func(size float64) float64) float64 {
	samples := slices.Clone(s.samples)
	for i, at := range samples {
		samples[i].err = max(at.err, math.Abs(tail(at.size)/at.value-1))
	}
	return max(meanError(samples, bySize), meanError(samples, func(at sample) float64 {
		return math.Abs(at.size - float64(s.copula.dim)*s.copula.marginal.InverseTail(at.value))
	}))
}

// sumsOf returns the sums of one to n of the values.
func sumsOf(values []float64, n int) []float64 {
	sums := append([]float64(nil), values...)
	if n > 1 {
		for _, rest := range sumsOf(values, n-1) {
			for _, v := range values {
				sums = append(sums, rest+v)
			}
		}
	}
	// The order of the terms changes a sum's last bits, and a panel between two such sums has no width.
	const rounding = 1e-14
	return slices.CompactFunc(between(0, math.Inf(1), sums), func(a, b float64) bool {
		return math.Abs(a-b) <= rounding*min(a, b)
	})
}

// end returns a coordinate between low and high at which the tail has become
// small, but not vanished, beside the given one.
func (f *fitter) end(low, high, typicalTail float64) (float64, error) {
	high = min(high, low+farthest)
	if f.bounded {
		high = min(high, nearestToEnd)
	}
	y := high
	for range 40 {
		tail, err := f.tails([]float64{f.size(y)})
		if err != nil {
			return 0, err
		}
		ratio := tail[0].value / typicalTail
		switch {
		case ratio < vanishedTail:
			high = y
		case ratio > smallTail && y < high:
			low = y
		default:
			return y, nil
		}
		y = (low + high) / 2
	}
	return low, nil
}

// LogDensity returns the logarithm of the density at y. Past the fit, large
// sums follow a power law and small ones the marginal's density.
func (s *Sum) LogDensity(y float64) float64 {
	first, last := s.pieces[0].From, s.pieces[len(s.pieces)-1].To
	if y < first {
		return s.LogDensity(first) + s.logMarginal(y) - s.logMarginal(first)
	}
	p, u := s.pieces.Locate(min(y, last))
	logTail, slope := p.Fit.value.At(u), p.Fit.slope.At(u)
	if y > last {
		if slope > -1e-6 {
			slope = -1 // the fit ends on a plateau, with next to no mass left
		}
		logTail += slope * (y - last)
	}
	return logTail + math.Log(max(-slope, 0)/s.Weight)
}

// logMarginal is the marginal's log-density in the coordinate y.
func (s *Sum) logMarginal(y float64) float64 {
	room := 0.0
	if s.Bounded {
		room = -math.Log1p(math.Exp(y))
	}
	return s.copula.marginal.LogDensity(math.Log(s.Scale)+y+room) + room
}
