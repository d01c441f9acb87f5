package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/tally"
)

// mostSingles is the most columns of species whose laws are tested one by one, unless one species has more.
const mostSingles = 60

// A pool is a set of species, whose values in one group are added up. The unseen count as one more species.
type pool struct {
	group   int
	species []int
	// words describe the species, unless there is just one, which has its name.
	words string
}

// single returns the pool of one column.
func (t *posteriorRows) single(column int) pool {
	return pool{group: column % t.dim, species: []int{column / t.dim}}
}

func (t *posteriorRows) isUnseen(species int) bool { return species == len(t.data.Counts) }

func (t *posteriorRows) groupName(i int) string {
	if t.data.Groups == nil {
		return fmt.Sprintf("group %d", i+1)
	}
	return "group " + t.data.Groups[i]
}

func (t *posteriorRows) speciesName(p pool) string {
	switch j := p.species[0]; {
	case len(p.species) > 1:
		return p.words
	case t.isUnseen(j):
		return "the unseen species"
	case t.data.Species == nil:
		return fmt.Sprintf("species %d", j+1)
	default:
		return "species " + t.data.Species[j]
	}
}

// place names a pool's species and, if there are several, its group.
func (t *posteriorRows) place(p pool) string {
	return t.speciesName(p) + pick(t.dim > 1, " in "+t.groupName(p.group), "")
}

func (t *posteriorRows) name(p pool) string {
	return pick(t.Normalize, "the weight of ", "the mass of ") + t.place(p)
}

func (t *posteriorRows) speciesWhere(holds func(counts []int) bool) (species []int) {
	for j, counts := range t.data.Counts {
		if holds(counts) {
			species = append(species, j)
		}
	}
	return species
}

func sumOf(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// choosePools returns the pools whose laws are tested, kind after kind. Each group's unseen come first.
func (t *posteriorRows) choosePools() (pools []pool) {
	add := func(words string, species func(group int) []int) {
		run := make([]pool, t.dim)
		for i := range run {
			run[i] = pool{group: i, species: species(i), words: words}
		}
		if slices.ContainsFunc(run, func(p pool) bool { return len(p.species) > 1 || words == "" }) {
			pools = append(pools, run...)
		}
	}
	totals := slice.Map(t.data.Counts, sumOf)
	where := func(words string, holds func(here, all int) bool) {
		add(words, func(i int) (species []int) {
			for j, counts := range t.data.Counts {
				if holds(counts[i], totals[j]) {
					species = append(species, j)
				}
			}
			return species
		})
	}
	unseen := len(t.data.Counts)
	add("", func(int) []int { return []int{unseen} })
	where("the singletons", func(here, all int) bool { return here == 1 && all == 1 })
	where("the borrowed species", func(here, all int) bool { return here == 0 && all > 0 })
	where("the shared species", func(here, all int) bool { return here > 0 && all > here })
	if !t.Normalize && unseen > 0 {
		add("all species", func(int) []int { return evenlySpaced(unseen+1, unseen+1) })
	}
	for _, j := range t.spreadSpecies(max(1, mostSingles/t.dim)) {
		add("", func(int) []int { return []int{j} })
	}
	return slices.DeleteFunc(pools, func(p pool) bool { return len(p.species) == 0 })
}

// spreadSpecies returns at most so many species, evenly spread from the commonest to the rarest.
func (t *posteriorRows) spreadSpecies(most int) []int {
	totals := slice.Map(t.data.Counts, sumOf)
	order := evenlySpaced(len(totals), len(totals))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	return slice.Map(evenlySpaced(len(order), most), func(k int) int { return order[k] })
}

func (t *posteriorRows) valueOf(p pool, row []float64) (sum float64) {
	for _, j := range p.species {
		sum += row[j*t.dim+p.group]
	}
	return sum
}

// errorBound bounds what rounding does to a pool's value.
func (t *posteriorRows) errorBound(p pool, value float64) float64 {
	if t.inferred && t.isUnseen(p.species[0]) {
		return t.rounding.Relative + float64(len(t.data.Counts))*t.rounding.Absolute
	}
	return t.rounding.Relative*math.Abs(value) + float64(len(p.species))*t.rounding.Absolute
}

// summarise returns the pools' values in each row.
func (t *posteriorRows) summarise(rows empirical.Sample) empirical.Sample {
	summary := empirical.Sample{Dim: len(t.pools), Points: make([]float64, 0, rows.Len()*len(t.pools))}
	for row := range slices.Chunk(rows.Points, rows.Dim) {
		for _, p := range t.pools {
			summary.Points = append(summary.Points, t.valueOf(p, row))
		}
	}
	return summary
}

// pairs yields the pools of one kind in two groups that are near neighbours.
func (t *posteriorRows) pairs(yield func(a, b int) bool) {
	type place struct {
		words          string
		species, group int
	}
	placeOf := func(p pool, group int) place {
		if p.words != "" {
			return place{words: p.words, group: group}
		}
		return place{species: p.species[0], group: group}
	}
	at, neighbours := map[place]int{}, make([][]int, t.dim)
	for k, p := range t.pools {
		at[placeOf(p, p.group)] = k
	}
	for i, j := range laplace.Ring(t.dim).Pairs {
		neighbours[i] = append(neighbours[i], j)
	}
	for a, p := range t.pools {
		for _, group := range neighbours[p.group] {
			if b, found := at[placeOf(p, group)]; found && !yield(a, b) {
				return
			}
		}
	}
}

// features lists each pool and, of each pair, the difference and the product about their
// means. It looks only at those reference rows that twoSample does not count.
func (t *posteriorRows) features(reference empirical.Sample) (features []feature) {
	const looked = 1000
	pilot := reference
	pilot.Points = pilot.Points[:min(pilotRows(reference.Len()), looked)*pilot.Dim]
	span := func(row []float64, k int) (value, errorBound float64) {
		return row[k], t.errorBound(t.pools[k], row[k])
	}
	means, spreads := make([]float64, len(t.pools)), make([]int, len(t.pools))
	for k, p := range t.pools {
		values := Column(pilot, k)
		means[k], spreads[k] = slice.Sum(values)/float64(len(values)), t.spread(p, values)
		features = append(features, feature{
			family: pick(k < t.dim, "unseen", "species"), name: t.name(p),
			of: func(row []float64) tally.Span { return tally.Around(span(row, k)) },
		})
	}
	// A pool that is nearly always 0 is tested too, but a pass rests on those that vary most.
	widest := max(1, slices.Max(spreads))
	for k, spread := range spreads {
		features[k].boundsEffect = spread == widest
	}
	for a, b := range t.pairs {
		first, second := t.name(t.pools[a]), "that in "+t.groupName(t.pools[b].group)
		product := func(row []float64) tally.Span {
			x, xError := span(row, a)
			y, yError := span(row, b)
			x, y = x-means[a], y-means[b]
			return tally.Around(x*y, math.Abs(x)*yError+math.Abs(y)*xError+xError*yError)
		}
		difference := func(row []float64) tally.Span {
			x, xError := span(row, a)
			y, yError := span(row, b)
			return tally.Around(x-y, xError+yError)
		}
		features = append(features,
			feature{family: "dependence", name: "the product of " + first + " and " + second + ", each less its mean,", of: product},
			feature{family: "dependence", name: first + " less " + second, of: difference})
	}
	return features
}

// spread sorts a pool's values, and counts the gaps between five quantiles that are far wider than their rounding.
func (t *posteriorRows) spread(p pool, values []float64) (gaps int) {
	const parts, roundings = 5, 50
	slices.Sort(values)
	quantile := func(k int) float64 { return values[(2*k+1)*len(values)/(2*parts)] }
	for k := 1; k < parts; k++ {
		if quantile(k)-quantile(k-1) > roundings*t.errorBound(p, quantile(k)) {
			gaps++
		}
	}
	return gaps
}
