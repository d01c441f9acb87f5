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

// The atoms are sorted into three bands of size, and two halves of the locations.
const bands, halves = 3, 2

// marks holds atoms of the sample, and of reference draws that are cut at the same sizes.
type marks struct {
	atomSample
	// edges are the least sizes of the bands, and middle divides the locations.
	edges  [bands]float64
	middle float64
	// unsure counts the atoms that rounding or a hidden jump may have misplaced.
	unsure float64
}

// strata holds the atoms of each band and half.
type strata [bands][halves]empirical.Sample

// byMarks tests the atoms' directions and locations, given their sizes, against
// those of a reference draw for each draw. Both are Poisson processes of one intensity.
func (m atomSample) byMarks(ctx context.Context, r *report, level float64) error {
	const leastAtoms, mostAtoms, mostWork, pilotAtoms = 4000, 400_000, 2e7, 2000
	features := m.markFeatures()
	work := float64(len(features) + m.width())
	budget := max(leastAtoms, min(mostAtoms, mostWork/work))
	logCut := m.marksCut(budget, min(budget, mostWork/work)/3)
	opt := m.Options
	opt.Truncation, opt.RemainderRow = sim.Truncation{Threshold: math.Exp(logCut)}, false
	sampler, err := m.Law.NewAtomSampler(opt)
	if err != nil {
		return fmt.Errorf("the reference draws: %w", err)
	}
	perDraw := sampler.JumpsPerDraw()
	picked := evenlySpaced(m.draws(), int(max(1, min(budget/perDraw, 5*mostAtoms))))
	drawn, err := sampler.Sample(ctx, len(picked)+int(min(1+pilotAtoms/perDraw, mostAtoms)))
	if err != nil {
		return err
	}
	k := m.newMarks(logCut, len(picked))
	seen, expected := k.stratify(picked, m.like(drawn[:len(picked)], m.rankedSeries.size))
	pilot := empirical.Sample{Dim: m.width()}
	for row := range slices.Chunk(m.like(drawn[len(picked):], m.rankedSeries.size).rows, m.width()) {
		if row[sizeAt] > k.edges[bands-1] && pilot.Len() < 2*pilotAtoms {
			pilot.Points = append(pilot.Points, row...)
		}
	}
	first := len(r.effects)
	err = m.compareFeatures(ctx, r, features, func(f feature) comparison {
		return k.compare(f, f.cuts(pilot), seen, expected, level/float64(len(features)))
	})
	if effect := r.effects[first]; len(picked) < m.draws() { // more draws would not be looked at
		r.effects[first] = func(_ float64, u *Unseen) { effect(1, u) }
	}
	return err
}

// marksCut returns the log of the size at which the reference draws are cut, for
// a budget of atoms in all and in each draw.
func (m atomSample) marksCut(budget, each float64) float64 {
	logCut := slices.Max(m.logCuts(m.Representation, m.draws()))
	if jumps := float64(m.Truncation.Jumps); jumps > 0 {
		logCut = m.Sizes.LogInverseTail(jumps)
	}
	logCut = max(logCut, m.Sizes.LogInverseTail(each), math.Log(1e-300))
	if !m.latent {
		return max(logCut, math.Log(m.floor()))
	}
	// Most jumps of a deep series are too small to be seen, so more draws of fewer may show more.
	best, most := logCut, 0.0
	for each = m.Sizes.TailAtLog(logCut); each > 1; each /= 4 {
		draws := min(float64(m.draws()), budget/each)
		floor, _ := m.latentFloor(logCut, int(draws))
		if seen := draws * m.model().Marginal().Tail(floor); seen > most {
			best, most = logCut, seen
		}
		logCut = m.Sizes.LogInverseTail(each / 4)
	}
	return best
}

// latentFloor returns the least size of the atoms that are compared, and the mean number of
// those that so many reference draws lack for their cut. The sample lacks at most as many.
func (m atomSample) latentFloor(logCut float64, draws int) (floor, missing float64) {
	hidden := m.hidden(slices.Repeat([]float64{logCut}, len(m.Parts)), func(int) bool { return true })
	floor = visible(m.model().Marginal(), hidden, m.floor(), draws)
	return floor, float64(draws) * hidden(floor)
}

func (m atomSample) newMarks(logCut float64, draws int) *marks {
	from, to := m.Law.Set()
	k, sizes, floor := &marks{atomSample: m, middle: (from + to) / 2}, m.Sizes, math.Exp(logCut)
	if m.latent {
		sizes = m.model().Marginal()
		floor, k.unsure = m.latentFloor(logCut, draws)
		k.unsure += tally.CountMargin(k.unsure, cutAlpha*m.Level/2)
	}
	for band, share := range [bands]float64{1.0 / 32, 1.0 / 4, 1} {
		// Sizes can round to the end of their range, so no edge is put near it.
		k.edges[band] = max(floor, min(sizes.InverseTail(share*sizes.Tail(floor)), 0.99*sizes.Upper()))
	}
	k.edges[bands-1] = floor
	return k
}

// stratify sorts the atoms of some draws, and those of their reference draws down to the same sizes.
func (k *marks) stratify(picked []int, reference *atoms) (seen, expected *strata) {
	seen, expected = new(strata), new(strata)
	rounding, width := k.sizeRounding(), k.width()
	near := func(x, edge float64) bool { return math.Abs(x-edge) <= rounding.ErrorBound(edge) }
	add := func(s *strata, row []float64) {
		size, half := row[sizeAt], 0
		if k.located && row[locationAt] > k.middle {
			half = 1
		}
		if s == seen && (slices.ContainsFunc(k.edges[:], func(edge float64) bool { return near(size, edge) }) ||
			k.located && math.Abs(row[locationAt]-k.middle) <= k.locationRounding.ErrorBound(k.middle)) {
			k.unsure++
		}
		if band := slices.IndexFunc(k.edges[:], func(edge float64) bool { return size > edge }); band >= 0 {
			s[band][half] = empirical.Sample{Dim: width, Points: append(s[band][half].Points, row...)}
		}
	}
	for at, draw := range picked {
		rows, last := k.draw(draw), k.atoms.size(draw, k.Truncation.Jumps-1)
		if last > 0 {
			rows = rows[:k.Truncation.Jumps*width]
		}
		for row := range slices.Chunk(rows, width) {
			add(seen, row)
		}
		for row := range slices.Chunk(reference.draw(at), width) {
			if last > 0 && near(row[sizeAt], last) {
				k.unsure++
			}
			if row[sizeAt] > last {
				add(expected, row)
			}
		}
	}
	return seen, expected
}

// compare tests a feature in all atoms, in each band and in each half.
func (k *marks) compare(f feature, cuts []float64, seen, expected *strata, level float64) (worst comparison) {
	const selections = 1 + bands + halves
	var counts [2][selections][]tally.Histogram
	for side, s := range []*strata{seen, expected} {
		for band := range bands {
			for half := range halves {
				h := f.count(empirical.Sample{Dim: k.width(), Points: s[band][half].Points}, cuts)
				for _, selection := range []int{0, 1 + band, 1 + bands + half} {
					counts[side][selection] = append(counts[side][selection], h)
				}
			}
		}
	}
	among := [selections]string{
		"atoms", fmt.Sprintf("atoms of size above %.3g", k.edges[0]),
		fmt.Sprintf("atoms of size %.3g to %.3g", k.edges[1], k.edges[0]),
		fmt.Sprintf("atoms of size %.3g to %.3g", k.edges[2], k.edges[1]),
		fmt.Sprintf("atoms left of %g", k.middle), fmt.Sprintf("atoms right of %g", k.middle),
	}
	for selection := range selections {
		c := tally.Paired(tally.Cumulate(counts[0][selection]...), tally.Cumulate(counts[1][selection]...), k.unsure, level/selections)
		if selection == 0 || c.Excess() > worst.Excess() {
			which := fmt.Sprintf("%s whose %s %s", among[selection], f.name, interval(cuts, c))
			worst.Statistic = c.Relative().Statistic
			worst.Note = which + ", over the reference's"
			worst.Finding = fmt.Sprintf("the %s are off: there are %.0f %s, for %.0f in as many draws of the model",
				f.family, c.Estimate, which, c.Target)
		}
	}
	worst.effect = tally.PairedEffect(tally.Cumulate(counts[1][0]...), k.unsure, level/selections)
	return worst
}

// markFeatures lists the location and, as shares of the size, some coordinates, the
// lesser of some pairs, and the sum or the largest of all.
func (m atomSample) markFeatures() (features []feature) {
	const mostCoordinates = 12
	if m.located {
		features = append(features, feature{family: "locations", name: "location", of: func(row []float64) tally.Span {
			return tally.Around(row[locationAt], m.locationRounding.ErrorBound(row[locationAt]))
		}})
	}
	if m.dim == 1 {
		return features
	}
	add := func(name string, terms int, of func(jump []float64) float64) {
		rounding, absolute := m.sizeRounding(), float64(terms)*m.rounding.Absolute
		name += ", as a share of the size,"
		features = append(features, feature{family: "directions", name: name, of: func(row []float64) tally.Span {
			each := 1 / row[sizeAt]
			share := of(row[jumpAt:]) * each
			// No size is within a hundred error bounds of zero.
			return tally.Around(share, 1.02*(2*rounding.Relative*share+(absolute+share*rounding.Absolute)*each))
		}})
	}
	coordinates := evenlySpaced(m.dim, mostCoordinates)
	for _, i := range coordinates {
		add(fmt.Sprintf("coordinate %d", i+1), 1, func(jump []float64) float64 { return jump[i] })
	}
	for i, j := range laplace.Ring(m.dim).Pairs {
		if slices.Contains(coordinates, i) {
			add(fmt.Sprintf("lesser of coordinates %d and %d",
				i+1, j+1), 1, func(jump []float64) float64 { return min(jump[i], jump[j]) })
		}
	}
	if m.summed {
		add("largest coordinate", 1, slices.Max)
	} else {
		add("sum", m.dim, func(jump []float64) float64 { return sumOver(jump, 1) })
	}
	return features
}
