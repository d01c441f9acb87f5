package coupling

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/internal/kernel"
)

// maxRays is the most rays into which a thinned part is taken apart.
const maxRays = 1024

// A component is a share of a part's sorted jumps: the image of weight times
// Lebesgue measure on the arrival time and a unit cube. Lengths are in the
// problem's unit, and a sorted jump leaves off the zeros at its end.
type component struct {
	*cutPart
	side     int
	weight   float64
	scale    float64 // one over the unit of length
	length   int
	segments []segment
	ray      []float64 // the sorted jump of size 1, or nil off the rays
	chart    chart
}

// componentsOf merges the groups of a part that sorting maps to the same place.
func (f sorting) componentsOf(from *cutPart, side int, scale float64) (all []*component) {
	var components []*component
	known := map[string]*component{}
	for _, group := range from.Groups {
		segments := f.segments(group)
		key := fmt.Sprint(segments)
		if known[key] == nil {
			s := &component{cutPart: from, side: side, scale: scale, segments: segments}
			for _, g := range segments {
				s.length = max(s.length, g.start+len(g.places))
			}
			known[key], components = s, append(components, s)
		}
		known[key].weight++
	}
	for _, s := range components {
		rays, ok := s.asRays()
		if !ok {
			s.chart, rays = newChart(s), []*component{s}
		}
		all = append(all, rays...)
	}
	return all
}

// asRays takes apart a series whose coordinates are 0 or the size, by how many
// places of each segment move.
func (s *component) asRays() (rays []*component, ok bool) {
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
		ray.weight, ray.ray = s.weight*chance, s.sortJump(jump, make([]float64, s.length))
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
func (s *component) work() float64 {
	switch {
	case s.ray != nil:
		return float64(s.length)
	case s.ownQuantiles:
		return float64(s.length + 40*s.Uniforms())
	}
	return float64(s.length + 4*s.Uniforms())
}

func (s *component) sortJump(jump, sorted []float64) []float64 {
	sorted = sorted[:s.length]
	clear(sorted)
	for _, g := range s.segments {
		values := sorted[g.start:][:len(g.places)]
		for k, place := range g.places {
			values[k] = jump[place] * s.scale
		}
		slices.Sort(values)
		slices.Reverse(values)
	}
	return sorted
}

// A jumpMaker computes sorted jumps, for one goroutine.
type jumpMaker struct{ uniforms, jump, sorted []float64 }

// at returns the jump at a point of a series' chart, valid until the next call.
// The uniforms that the point leaves open come from free; if that is nil they
// take typical values.
func (j *jumpMaker) at(s *component, point *position, free *stream) []float64 {
	j.sorted = resized(j.sorted, s.length)
	size := s.SizeTable().At(point[0])
	if s.ray != nil {
		for k, v := range s.ray {
			j.sorted[k] = size * v
		}
		return j.sorted
	}
	j.uniforms, j.jump = resized(j.uniforms, s.Uniforms()), resized(j.jump, len(s.Groups[0]))
	s.chart.fill(point, free, j.uniforms)
	s.Fill(point[0], size, j.uniforms, j.jump)
	return s.sortJump(j.jump, j.sorted)
}

func resized(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }
