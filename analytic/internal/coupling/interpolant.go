package coupling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// gridDim is the most dimensions of an interpolant.
const gridDim = 3

// A gridPoint is a point in the coordinates of an interpolant.
type gridPoint [gridDim]float64

func (a *gridPoint) dot(b *gridPoint) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a *gridPoint) minus(b *gridPoint) gridPoint {
	return gridPoint{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
}

// An interpolant is a multilinear function on a grid, along one ray or over the whole frame.
type interpolant struct {
	dim    int
	ray    []float64     // of length 1, or nil
	sorted [gridDim]bool // no jump exceeds, on such an axis, its value on the one before
	signed int           // so many first axes take both signs
	extent gridPoint     // no jump lies further out on an axis
	knots  [gridDim][]float64
	values []float64 // NaN where no jump needs them
	root   *patch
}

// place returns a point's coordinates in the interpolant, and its squared distance from it.
func (s *interpolant) place(point []float64) (at gridPoint, offSq float64) {
	if s.ray == nil || point == nil {
		copy(at[:], point)
		return at, 0
	}
	at[0] = floats.Dot(point, s.ray)
	for k, v := range point {
		offSq += (v - at[0]*s.ray[k]) * (v - at[0]*s.ray[k])
	}
	return at, offSq
}

// fit lays a grid over the interpolant, and smooths the sites on it.
// The solver's potential is rough at the scale of its cells, and that would cost
// the bound as much as the cells cost the coupling. A smooth error costs far less.
// Away from the sites the smoothed value is a guess, so there the other side's potential caps it.
func (s *interpolant) fit(ctx context.Context, sites, others []site, order float64) error {
	if len(sites) == 0 {
		sites = []site{{}}
	}
	count, size := int(math.Ceil(math.Pow(2*float64(len(sites)), 1/float64(s.dim)))), 1
	var last [gridDim]int
	for k := range s.knots {
		s.knots[k] = []float64{0}
		if k < s.dim {
			s.knots[k] = knotsFor(sites, k, count, s.extent[k], k < s.signed)
		}
		size, last[k] = size*len(s.knots[k]), len(s.knots[k])-1
	}
	s.values = make([]float64, size)
	own, other := newSiteTree(sites), newSiteTree(append(others, site{}))
	err := each(ctx, size, func() func(int) {
		var b smoother
		return func(i int) {
			rows, columns := len(s.knots[1]), len(s.knots[2])
			index := [gridDim]int{i / columns / rows, i / columns % rows, i % columns}
			var below, above [gridDim]int
			for k, i := range index {
				below[k], above[k] = max(i-1, 0), min(i+1, last[k])
			}
			s.values[i] = math.NaN()
			if !s.holdsJumps(s.vertex(below), s.vertex(above)) {
				return
			}
			s.values[i] = b.smooth(own, s.vertex(index))
			if b.nearest > b.width {
				s.values[i] = other.conjugate(&b.y, order, s.values[i])
			}
		}
	})
	s.root = s.newPatch([gridDim]int{}, last)
	return err
}

// knotsFor returns about count knots for one coordinate, from 0 or −radius to radius.
func knotsFor(sites []site, k, count int, radius float64, signed bool) []float64 {
	var above, below []float64
	for i := range sites {
		if x := sites[i].at[k]; x > 0 {
			above = append(above, x)
		} else {
			below = append(below, -x)
		}
	}
	knots := quantileKnots(above, count*len(above)/len(sites), radius)
	if signed {
		for _, x := range quantileKnots(below, count*len(below)/len(sites), radius)[1:] {
			knots = append(knots, -x)
		}
	}
	slices.Sort(knots)
	return slices.Compact(knots)
}

// quantileKnots returns 0, radius and count quantiles of values. It fills wide ratios between
// them, for the few large jumps that carry a high moment and the countless small ones.
func quantileKnots(values []float64, count int, radius float64) []float64 {
	const ratioAbove, ratioBelow = 1.15, 2.0 // the median
	if count == 0 {
		return []float64{0, radius}
	}
	slices.Sort(values)
	quantile := func(share float64) float64 { return values[int(share*float64(len(values)))] }
	median := quantile(0.5)
	least := max(quantile(1/float64(16*count)), 1e-4*median, 1e-9*radius)
	knots := []float64{0}
	for i := range count + 1 {
		last, x, ratio := knots[len(knots)-1], radius, ratioAbove
		if i < count {
			x = quantile((float64(i) + 0.5) / float64(count))
		}
		if x < median {
			ratio = ratioBelow
		}
		if i < count && (x < least || x < last*(1+1e-6) || x >= radius) {
			continue
		}
		for y := x / ratio; y > max(last*math.Sqrt(ratio), least); y /= ratio {
			knots = append(knots, y)
		}
		knots = append(knots, x)
	}
	return knots
}

func (s *interpolant) holdsJumps(low, high gridPoint) bool {
	for k, sorted := range s.sorted {
		if sorted && low[k] > high[k-1] {
			return false
		}
	}
	return true
}

func (s *interpolant) vertex(index [gridDim]int) gridPoint {
	return gridPoint{s.knots[0][index[0]], s.knots[1][index[1]], s.knots[2][index[2]]}
}

func (s *interpolant) value(index [gridDim]int) float64 {
	return s.values[(index[0]*len(s.knots[1])+index[1])*len(s.knots[2])+index[2]]
}

// tile returns the part of the grid between two vertices, by its corners alone.
func (s *interpolant) tile(low, high [gridDim]int) tile {
	t := tile{low: s.vertex(low), high: s.vertex(high)}
	for c := range t.corners {
		index := low
		for k := range index {
			if c>>k&1 == 1 {
				index[k] = high[k]
			}
		}
		t.corners[c] = s.value(index)
	}
	return t
}

func (s *interpolant) at(y gridPoint) float64 {
	var low, high [gridDim]int
	for k := range s.dim {
		i, _ := slices.BinarySearch(s.knots[k], y[k])
		high[k] = min(max(i, 1), len(s.knots[k])-1)
		low[k] = high[k] - 1
	}
	t := s.tile(low, high)
	return t.at(&y)
}
