package coupling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sheetDim is the most dimensions of a sheet.
const sheetDim = 3

type spot [sheetDim]float64

func (a *spot) dot(b *spot) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a *spot) minus(b *spot) spot  { return spot{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// A sheet is a multilinear function on a grid, along one ray or over the whole frame.
type sheet struct {
	dim    int
	ray    []float64 // of length 1, or nil
	knots  [sheetDim][]float64
	values []float64
	root   *patch
}

// place returns a point's coordinates in the sheet, and its squared distance from it.
func (s *sheet) place(point []float64) (at spot, offSq float64) {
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

// A site is a value and a slope, which hold on average over a cell.
type site struct {
	at, slope     spot
	value, spread float64
}

// fit lays a grid over the ball of the given radius, and blends the sites on it.
// The solver's potential is rough at the scale of its cells, and that would cost
// the bound as much as the cells cost the coupling. A smooth error costs far less.
func (s *sheet) fit(ctx context.Context, sites []site, radius float64) error {
	if len(sites) == 0 {
		sites = []site{{}}
	}
	count, size := int(math.Ceil(math.Pow(knob("NODES", 2)*float64(len(sites)), 1/float64(s.dim)))), 1
	var last [sheetDim]int
	for k := range s.knots {
		if s.knots[k] = []float64{0}; k < s.dim {
			s.knots[k] = knotsFor(sites, k, count, radius)
		}
		size, last[k] = size*len(s.knots[k]), len(s.knots[k])-1
	}
	s.values = make([]float64, size)
	field := newField(sites)
	err := each(ctx, size, func() func(int) {
		var near []weighted
		return func(i int) {
			rows, columns := len(s.knots[1]), len(s.knots[2])
			s.values[i], near = field.blend(s.vertex([sheetDim]int{i / columns / rows, i / columns % rows, i % columns}), near[:0])
		}
	})
	s.root = s.newPatch([sheetDim]int{}, last)
	return err
}

// knotsFor returns quantiles of one coordinate of the sites, with more knots where
// those grow fast, from 0 or −radius up to radius.
func knotsFor(sites []site, k, count int, radius float64) []float64 {
	const growth = 1.35
	all := make([]float64, len(sites))
	for i := range sites {
		all[i] = sites[i].at[k]
	}
	slices.Sort(all)
	knots := []float64{0, radius}
	for i := range count {
		knots = append(knots, all[(2*i+1)*len(all)/(2*count)])
	}
	for x := radius / growth; x > max(all[len(all)-1-len(all)/(2*count)], 1e-4*radius); x /= growth {
		knots = append(knots, x)
	}
	slices.Sort(knots)
	return slices.CompactFunc(knots, func(a, b float64) bool { return math.Abs(a-b) < 1e-6*max(math.Abs(a), math.Abs(b))+1e-30 })
}

func (s *sheet) vertex(index [sheetDim]int) spot {
	return spot{s.knots[0][index[0]], s.knots[1][index[1]], s.knots[2][index[2]]}
}

func (s *sheet) value(index [sheetDim]int) float64 {
	return s.values[(index[0]*len(s.knots[1])+index[1])*len(s.knots[2])+index[2]]
}

// tile returns the part of the grid between two vertices, by its corners alone.
func (s *sheet) tile(low, high [sheetDim]int) tile {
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

func (s *sheet) at(y spot) float64 {
	var low, high [sheetDim]int
	for k := range s.dim {
		i, _ := slices.BinarySearch(s.knots[k], y[k])
		high[k] = min(max(i, 1), len(s.knots[k])-1)
		low[k] = high[k] - 1
	}
	t := s.tile(low, high)
	return t.at(&y)
}

// A field holds sites in runs of neighbours, each with its bounding box.
type field struct {
	sites     []site
	low, high []spot
}

const sitesPerRun = 32

func newField(sites []site) field {
	f := field{sites: sites}
	for run := range slices.Chunk(sites, sitesPerRun) {
		low, high := run[0].at, run[0].at
		for _, s := range run {
			for k, x := range s.at {
				low[k], high[k] = min(low[k], x), max(high[k], x)
			}
		}
		f.low, f.high = append(f.low, low), append(f.high, high)
	}
	return f
}

type weighted struct {
	*site
	weight float64
}

// blend extends the sites near y to it by the trapezoid rule, and averages them with
// weights that fall steeply with distance (Shepard's method). near is scratch space.
func (f field) blend(y spot, near []weighted) (float64, []weighted) {
	const reach = 3 // sites further than the nearest by this factor, squared, weigh too little
	soft := knob("SOFT", 4)
	boxSq := func(run int) (sum float64) {
		for k, x := range y {
			if gap := f.low[run][k] - x; gap > 0 {
				sum += gap * gap
			} else if gap := x - f.high[run][k]; gap > 0 {
				sum += gap * gap
			}
		}
		return sum
	}
	nearest := math.Inf(1)
	apartSq := func(s *site) float64 { gap := y.minus(&s.at); return gap.dot(&gap) + soft*s.spread + 1e-200 }
	for run := range f.low {
		if d := apartSq(&f.sites[run*sitesPerRun]); d < nearest {
			nearest = d
		}
	}
	for run := range f.low {
		if boxSq(run) > reach*nearest {
			continue
		}
		for i := run * sitesPerRun; i < min(len(f.sites), (run+1)*sitesPerRun); i++ {
			if d := apartSq(&f.sites[i]); d < reach*nearest {
				near, nearest = append(near, weighted{&f.sites[i], d}), min(nearest, d)
			}
		}
	}
	var slope, offset spot
	var sum, value float64
	for _, s := range near {
		w := max(0, nearest/s.weight-1.0/reach)
		w *= w
		gap := y.minus(&s.at)
		sum, value = sum+w, value+w*(s.value+s.slope.dot(&gap)/2)
		for k := range slope {
			slope[k], offset[k] = slope[k]+w*s.slope[k], offset[k]+w*gap[k]
		}
	}
	return (value + slope.dot(&offset)/sum/2) / sum, near
}
