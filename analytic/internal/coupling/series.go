package coupling

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
)

// maxRays is the most rays into which a thinned part is taken apart.
const maxRays = 1024

// A folding sorts a jump, largest first, within each class of coordinates that
// both models treat alike, and lays the classes end to end. That keeps the cost:
// sorting brings no two jumps further apart, and one random permutation of both
// jumps undoes it.
type folding struct {
	classes [][]int
	classOf []int // by coordinate
	starts  []int // by class
}

func newFolding(a, b crv.Model) folding {
	f := folding{classes: series.Classes(a, b), classOf: make([]int, a.Dim())}
	start := 0
	for c, class := range f.classes {
		f.starts, start = append(f.starts, start), start+len(class)
		for _, i := range class {
			f.classOf[i] = c
		}
	}
	return f
}

// A segment is the places of a group that lie in one class, and where they go
// in the folded jump.
type segment struct {
	places []int
	start  int
}

func (f folding) segments(group []int) (segments []segment) {
	for place, i := range group {
		start := f.starts[f.classOf[i]]
		k := slices.IndexFunc(segments, func(s segment) bool { return s.start == start })
		if k < 0 {
			k, segments = len(segments), append(segments, segment{start: start})
		}
		segments[k].places = append(segments[k].places, place)
	}
	return segments
}

// A source is a part of a model, cut at an arrival time.
type source struct {
	series.Part
	dear      bool    // its law changes shape with the size, so no table of quantiles serves
	logMoment float64 // of the problem's order
	bulk      float64 // the arrival time by which half of its moment has come
	// It is cut at horizon, which is later than its ownHorizon if its twin needs that.
	horizon, ownHorizon float64
	size                *lookup.Table
}

func (s *source) logCut() float64 { return s.Size.LogInverseTail(s.horizon) }

// An orbit is a share of a source's folded jumps: the image of weight times
// Lebesgue measure on the arrival time and a unit cube. Lengths are in the
// problem's unit, and a folded jump leaves off the zeros at its end.
type orbit struct {
	*source
	side     int
	weight   float64
	scale    float64 // one over the unit of length
	length   int
	segments []segment
	ray      []float64 // the folded jump of size 1, or nil off the rays
	chart    chart
}

// seriesOf merges the groups of a source that folding maps to the same place.
func (f folding) seriesOf(from *source, side int, scale float64) (all []*orbit) {
	var orbits []*orbit
	known := map[string]*orbit{}
	for _, group := range from.Groups {
		segments := f.segments(group)
		key := fmt.Sprint(segments)
		if known[key] == nil {
			s := &orbit{source: from, side: side, scale: scale, segments: segments}
			for _, g := range segments {
				s.length = max(s.length, g.start+len(g.places))
			}
			known[key], orbits = s, append(orbits, s)
		}
		known[key].weight++
	}
	for _, s := range orbits {
		rays, ok := s.asRays()
		if !ok {
			s.chart, rays = newChart(s), []*orbit{s}
		}
		all = append(all, rays...)
	}
	return all
}

// asRays takes apart a series whose coordinates are 0 or the size, by how many
// places of each segment move.
func (s *orbit) asRays() (rays []*orbit, ok bool) {
	places := s.Places()
	jump, counts := make([]float64, places), make([]int, len(s.segments))
	add := func(chance float64) {
		clear(jump)
		for k, g := range s.segments {
			for _, place := range g.places[:counts[k]] {
				jump[place] = s.Factor(place)
			}
		}
		ray := *s
		ray.weight, ray.ray = s.weight*chance, s.fold(jump, make([]float64, s.length))
		rays = append(rays, &ray)
	}
	choices, number := make([]int, len(s.segments)), 1.0
	for k, g := range s.segments {
		counts[k], choices[k] = len(g.places), len(g.places)+1
		number *= float64(choices[k])
	}
	if s.OnRay() {
		add(1)
		return rays, true
	}
	thinning, thins := s.Kernel.(kernel.Thinning)
	if !thins || number > maxRays {
		return nil, false
	}
	kept := thinning.KeepChances()
	for all := combin.NewCartesianGenerator(choices); all.Next(); {
		moved, logWays := 0, 0.0
		for k, count := range all.Product(counts) {
			moved += count
			logWays += combin.LogGeneralizedBinomial(float64(choices[k]-1), float64(count))
		}
		chance := kept[moved] * math.Exp(logWays-combin.LogGeneralizedBinomial(float64(places), float64(moved)))
		if moved > 0 && chance > 1e-100 {
			add(chance)
		}
	}
	return rays, true
}

// work returns about how many numbers a jump takes.
func (s *orbit) work() float64 {
	switch {
	case s.ray != nil:
		return float64(s.length)
	case s.dear:
		return float64(s.length + 40*s.Uniforms())
	}
	return float64(s.length + 4*s.Uniforms())
}

func (s *orbit) fold(jump, folded []float64) []float64 {
	folded = folded[:s.length]
	clear(folded)
	for _, g := range s.segments {
		values := folded[g.start:][:len(g.places)]
		for k, place := range g.places {
			values[k] = jump[place] * s.scale
		}
		slices.Sort(values)
		slices.Reverse(values)
	}
	return folded
}

// A jumper computes folded jumps, for one goroutine.
type jumper struct{ uniforms, jump, folded []float64 }

// at returns the jump at a point of a series' chart, valid until the next call.
// The uniforms that the point leaves open come from free; if that is nil they
// take typical values.
func (j *jumper) at(s *orbit, point *position, free *stream) []float64 {
	j.folded = resized(j.folded, s.length)
	size := s.size.At(point[0])
	if s.ray != nil {
		for k, v := range s.ray {
			j.folded[k] = size * v
		}
		return j.folded
	}
	j.uniforms, j.jump = resized(j.uniforms, s.Uniforms()), resized(j.jump, len(s.Groups[0]))
	s.chart.fill(point, free, j.uniforms)
	s.Fill(point[0], size, j.uniforms, j.jump)
	return s.fold(j.jump, j.folded)
}

func resized(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }
