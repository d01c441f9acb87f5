package chart

import (
	"math"
	"slices"
)

// grain is the distance, in points, below which print shows no difference.
const grain = 0.25

// thinScatter keeps the first point in each cell of a grid that is just coarse
// enough to leave a few thousand. Unlike a random subset, it keeps outliers.
func thinScatter(points []point) []point {
	const most = 4000
	for side := 2 * grain; len(points) > most; side *= 1.2 {
		seen := map[[2]int32]bool{}
		points = slices.DeleteFunc(points, func(p point) bool {
			cell := [2]int32{int32(p.x / side), int32(p.y / side)}
			if seen[cell] {
				return true
			}
			seen[cell] = true
			return false
		})
	}
	return points
}

// thinLine keeps the first, lowest, highest and last of each run of points that
// lie above one another, so that every spike survives.
func thinLine(line []point) []point {
	var out []point
	for len(line) > 0 {
		n, low, high := 1, 0, 0
		for ; n < len(line) && math.Abs(line[n].x-line[0].x) < grain; n++ {
			if line[n].y < line[low].y {
				low = n
			}
			if line[n].y > line[high].y {
				high = n
			}
		}
		for _, i := range slices.Compact([]int{0, min(low, high), max(low, high), n - 1}) {
			out = append(out, line[i])
		}
		line = line[n:]
	}
	return out
}

// thinStems keeps, of a great many stems, the longest to each side of the foot
// at each place. It hides the others.
func thinStems(tips []point, foot float64) []point {
	if len(tips) <= 1000 {
		return tips
	}
	type place struct {
		x  int
		up bool
	}
	index := map[place]int{}
	var out []point
	for _, p := range tips {
		key := place{int(p.x / grain), p.y < foot}
		if i, ok := index[key]; !ok {
			index[key] = len(out)
			out = append(out, p)
		} else if math.Abs(p.y-foot) > math.Abs(out[i].y-foot) {
			out[i] = p
		}
	}
	return out
}
