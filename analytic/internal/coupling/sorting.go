package coupling

import (
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// A sorting sorts a jump, largest first, within each class of coordinates that
// both models treat alike, and lays the classes end to end. That keeps the cost:
// sorting brings no two jumps further apart, and one random permutation of both
// jumps undoes it.
type sorting struct {
	classes [][]int
	classOf []int // by coordinate
	starts  []int // by class
}

func newSorting(a, b crv.Model) sorting {
	f := sorting{classes: series.Classes(a, b), classOf: make([]int, a.Dim())}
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
// in the sorted jump.
type segment struct {
	places []int
	start  int
}

func (f sorting) segments(group []int) (segments []segment) {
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
