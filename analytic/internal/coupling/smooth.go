package coupling

import "math"

const (
	sitesPerLeaf = 8
	// smoothingWidth is the squared radius of the smoothing, over the variance of the nearest cell.
	smoothingWidth = 12
)

// A site is a value and a slope, which hold on average over a cell.
type site struct {
	at, slope     gridPoint
	value, spread float64
	offSq         float64 // its squared distance from the interpolant
}

// A siteTree is a tree of boxes round sites, which come with neighbours together.
type siteTree struct {
	low, high gridPoint
	top       float64 // the largest value
	sites     []site
	halves    [2]*siteTree
}

func newSiteTree(sites []site) *siteTree {
	f := &siteTree{low: sites[0].at, high: sites[0].at, top: sites[0].value, sites: sites}
	for i := range sites {
		f.top = max(f.top, sites[i].value)
		for k, x := range sites[i].at {
			f.low[k], f.high[k] = min(f.low[k], x), max(f.high[k], x)
		}
	}
	if half := len(sites) / 2; len(sites) > sitesPerLeaf {
		f.halves = [2]*siteTree{newSiteTree(sites[:half]), newSiteTree(sites[half:])}
	}
	return f
}

func (f *siteTree) distanceSq(y *gridPoint) (sum float64) {
	for k, x := range y {
		if gap := f.low[k] - x; gap > 0 {
			sum += gap * gap
		} else if gap := x - f.high[k]; gap > 0 {
			sum += gap * gap
		}
	}
	return sum
}

// conjugate returns the least of limit and of ‖x − y‖ᵖ − value over the sites x.
func (f *siteTree) conjugate(y *gridPoint, order, limit float64) float64 {
	switch {
	case power(f.distanceSq(y), order)-f.top >= limit:
	case f.halves[0] != nil:
		limit = f.halves[1].conjugate(y, order, f.halves[0].conjugate(y, order, limit))
	default:
		for i := range f.sites {
			s := &f.sites[i]
			limit = min(limit, power(distanceSq(s.at[:], y[:])+s.offSq, order)-s.value)
		}
	}
	return limit
}

// A smoother evaluates a siteTree, for one goroutine.
type smoother struct {
	y              gridPoint
	nearest, width float64 // squared
	near           []*site
}

func (b *smoother) collect(f *siteTree) {
	if f.halves[0] == nil {
		for i := range f.sites {
			s := &f.sites[i]
			apartSq := distanceSq(s.at[:], b.y[:])
			if apartSq < b.nearest {
				b.nearest, b.width = apartSq, smoothingWidth*s.spread+1e-9*apartSq+1e-200
			}
			if apartSq <= b.nearest+b.width {
				b.near = append(b.near, s)
			}
		}
		return
	}
	apartSq, first := [2]float64{f.halves[0].distanceSq(&b.y), f.halves[1].distanceSq(&b.y)}, 0
	if apartSq[1] < apartSq[0] {
		first = 1
	}
	for _, k := range [2]int{first, 1 - first} {
		if apartSq[k] <= b.nearest+b.width {
			b.collect(f.halves[k])
		}
	}
}

// smooth extends the sites near y to it by the trapezoid rule, and averages them
// with weights that fall with distance.
func (b *smoother) smooth(f *siteTree, y gridPoint) float64 {
	b.y, b.nearest, b.near = y, math.Inf(1), b.near[:0]
	b.collect(f)
	var slope, offset gridPoint
	var sum, value float64
	for _, s := range b.near {
		gap := y.minus(&s.at)
		w := max(0, 1-(gap.dot(&gap)-b.nearest)/b.width)
		w *= w
		sum, value = sum+w, value+w*(s.value+s.slope.dot(&gap)/2)
		for k := range slope {
			slope[k], offset[k] = slope[k]+w*s.slope[k], offset[k]+w*gap[k]
		}
	}
	return (value + slope.dot(&offset)/sum/2) / sum
}
