package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/sim"
)

// A drawFeature is a number made from a whole draw of atoms.
type drawFeature struct {
	feature
	of func(a *atoms, draw int) tally.Span
}

// referenceAtoms draws up to n measures from the law that the sample is said to follow.
func (m atomSample) referenceAtoms(ctx context.Context, n int) (*atoms, error) {
	sampler, err := m.referenceSampler()
	if err != nil {
		return nil, fmt.Errorf("the reference draws: %w", err)
	}
	const valuesPerDraw, workPerValue = 8, 100 // a draw's own overhead, and that of sorting and testing
	values := sampler.JumpsPerDraw()*float64(m.width()) + valuesPerDraw
	draws, err := sampler.Sample(ctx, affordable(n, workPerValue*values, values))
	for k := 0; k < len(draws) && m.trueWeights; k++ {
		kept := min(m.Truncation.Jumps, len(draws[k].Locations))
		draws[k] = sim.Atoms{Jumps: draws[k].Jumps[:kept*m.dim], Locations: draws[k].Locations[:kept]}
	}
	return m.like(draws, m.rankedSeries.size), err
}

// referenceSampler keeps, for true weights, as many further jumps as the default tolerance needs for their total.
func (m atomSample) referenceSampler() (AtomSampler, error) {
	opt := m.cheapest()
	if m.trueWeights {
		opt.Truncation = sim.Truncation{Mean: true}
		fine, err := m.Law.NewAtomSampler(opt)
		if err != nil {
			return nil, err
		}
		opt.Truncation.Jumps = m.Truncation.Jumps + int(fine.JumpsPerDraw())
	}
	return m.Law.NewAtomSampler(opt)
}

// byDraws compares features of whole draws with those of reference draws, by two-sample tests.
func (m atomSample) byDraws(ctx context.Context, r *report, level float64) error {
	reference, err := m.referenceAtoms(ctx, referenceDraws(m.draws()))
	if err != nil {
		return err
	}
	drawFeatures := m.drawFeatures()
	return m.compareDraws(ctx, r, drawFeatures, reference.tabulate(drawFeatures), level)
}

// compareDraws holds the sample's features against a table of the reference's.
func (m atomSample) compareDraws(
	ctx context.Context, r *report, drawFeatures []drawFeature, reference empirical.Sample, level float64,
) error {
	features := make([]feature, len(drawFeatures))
	for k, t := range drawFeatures {
		features[k] = t.feature
		features[k].of = func(row []float64) tally.Span { return tally.Span{Low: row[2*k], High: row[2*k+1]} }
	}
	return m.twoSample(ctx, r, features, m.tabulate(drawFeatures), reference, level)
}

// tabulate returns a row for each draw, with both ends of each feature.
func (a *atoms) tabulate(drawFeatures []drawFeature) empirical.Sample {
	table := empirical.Sample{Dim: 2 * len(drawFeatures), Points: make([]float64, 0, 2*len(drawFeatures)*a.draws())}
	for draw := range a.draws() {
		for _, t := range drawFeatures {
			span := t.of(a, draw)
			table.Points = append(table.Points, span.Low, span.High)
		}
	}
	return table
}

// drawFeatures lists what is compared. Unless the claim has a cut by hand, samplers may
// differ in their smallest jumps, so no feature depends on those.
func (m atomSample) drawFeatures() (drawFeatures []drawFeature) {
	const mostCoordinates = 6
	noun := pick(m.Normalize, "weight", "jump")
	add := func(family, name string, boundsEffect bool, of func(a *atoms, draw int) tally.Span) {
		drawFeatures = append(drawFeatures, drawFeature{feature{family: family, name: name, boundsEffect: boundsEffect}, of})
	}
	coordinates := evenlySpaced(m.dim, mostCoordinates)
	if m.hasSticks() {
		drawFeatures = m.stickFeatures(coordinates)
	}
	for _, i := range coordinates {
		of := pick(m.dim > 1, fmt.Sprintf(" of coordinate %d", i+1), "")
		add("marginals", "the largest "+noun+of, true, func(a *atoms, draw int) tally.Span {
			largest := a.largest(draw, i)
			return tally.Around(largest, a.rounding.ErrorBound(largest))
		})
		add("marginals", "the sum of the squared "+noun+"s"+of, false, func(a *atoms, draw int) tally.Span {
			return a.product(draw, i, i)
		})
		if m.RemainderRow {
			add("remainder", pick(m.cutByHand(), "the remainder", "the total")+of, false, func(a *atoms, draw int) tally.Span {
				return m.remainder(a, draw, i)
			})
		}
		if m.located {
			_, latest := m.Law.Set()
			add("locations", "the mean location"+of, false, func(a *atoms, draw int) tally.Span {
				return a.meanLocation(draw, i, max(1, latest))
			})
		}
	}
	for rank := 2; rank <= 64 && !m.hasSticks(); rank *= 2 {
		add("marginals", fmt.Sprintf("the %s of rank %d", noun, rank), false, func(a *atoms, draw int) tally.Span {
			size := a.size(draw, rank-1)
			return tally.Around(size, m.sizeRounding().ErrorBound(size)+m.smallJumpError()*a.size(draw, 0))
		})
	}
	for i, j := range laplace.Ring(m.dim).Pairs {
		if slices.Contains(coordinates, i) {
			add("dependence", fmt.Sprintf("the overlap of coordinates %d and %d", i+1, j+1), false, func(a *atoms, draw int) tally.Span {
				return a.overlap(draw, i, j)
			})
		}
	}
	return drawFeatures
}

// smallJumpError is the share of the largest jump by which the small ones may differ.
func (m atomSample) smallJumpError() float64 {
	if m.cutByHand() {
		return 0
	}
	return sim.DefaultTolerance
}

// remainder returns a coordinate's remainder or, as that depends on the cut, its total.
func (m atomSample) remainder(a *atoms, draw, i int) tally.Span {
	x := a.remainders[draw*a.dim+i]
	if m.cutByHand() {
		return tally.Around(x, a.rounding.ErrorBound(x)+0.01*x) // a formula for it need not be exact
	}
	rows := a.draw(draw)
	x += sumOver(rows[min(jumpAt+i, len(rows)):], a.width())
	return tally.Around(x, a.rounding.ErrorBound(x)+float64(a.count(draw))*a.rounding.Absolute)
}

// largest returns a coordinate's largest jump in a draw.
func (a *atoms) largest(draw, i int) (largest float64) {
	rows := a.draw(draw)
	for at := jumpAt + i; at < len(rows); at += a.width() {
		if rows[at] > largest {
			largest = rows[at]
		}
	}
	return largest
}

// product returns the sum of the products of two coordinates' jumps. For weights,
// it is the chance that an observation of each falls on the same atom.
func (a *atoms) product(draw, i, j int) tally.Span {
	var product, sum float64
	rows := a.draw(draw)
	for at := jumpAt; at < len(rows); at += a.width() {
		product, sum = product+rows[at+i]*rows[at+j], sum+rows[at+i]+rows[at+j]
	}
	absolute := a.rounding.Absolute
	errorBound := 3*a.rounding.Relative*product + 2*absolute*(sum+absolute*float64(a.count(draw))) + 0x1p-1000
	if math.IsInf(product, 1) {
		return tally.Exactly(math.MaxFloat64)
	}
	return tally.Around(product, errorBound)
}

// overlap returns the cosine of the angle between two coordinates' jumps.
func (a *atoms) overlap(draw, i, j int) tally.Span {
	both, first, second := a.product(draw, i, j), a.product(draw, i, i), a.product(draw, j, j)
	if !(first.Low > 0 && second.Low > 0 && first.High+second.High < math.MaxFloat64) {
		return tally.Span{High: 1}
	}
	return tally.Span{
		Low:  both.Low/math.Sqrt(first.High)/math.Sqrt(second.High) - sim.DefaultTolerance,
		High: both.High/math.Sqrt(first.Low)/math.Sqrt(second.Low) + sim.DefaultTolerance,
	}
}

// meanLocation returns the mean of the locations, weighted by a coordinate's squared
// jumps, which the small ones hardly move.
func (a *atoms) meanLocation(draw, i int, latest float64) tally.Span {
	squares, sum := a.product(draw, i, i), 0.0
	if !(squares.Low > 0 && squares.High < math.MaxFloat64) {
		return tally.Span{High: 1}
	}
	for row := range slices.Chunk(a.draw(draw), a.width()) {
		sum += row[locationAt] * row[jumpAt+i] * row[jumpAt+i]
	}
	return tally.Around(sum/squares.Middle(), a.locationRounding.ErrorBound(latest)+2*latest*squares.Radius()/squares.Low)
}

// summarisedReference draws the summaries of up to n measures of the claim.
func (m atomSample) summarisedReference(ctx context.Context, n int) (empirical.Sample, error) {
	reference, err := m.referenceAtoms(ctx, n)
	if err != nil {
		return empirical.Sample{}, err
	}
	return reference.summary(), nil
}
