package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// grain is the distance, in points, below which print shows no difference.
const grain = 0.25

// thinScatter keeps the first point in each cell of a grid that is just coarse
// enough to leave a few thousand. Unlike a random subset, it keeps outliers.
func thinScatter(points plotter.XYs) plotter.XYs {
	const most = 3500
	points = slices.Clone(points)
	for side := 2 * grain; len(points) > most; side *= 1.2 {
		seen := map[[2]int32]bool{}
		points = slices.DeleteFunc(points, func(p plotter.XY) bool {
			cell := [2]int32{int32(p.X / side), int32(p.Y / side)}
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
func thinLine(line plotter.XYs) plotter.XYs {
	var out plotter.XYs
	for len(line) > 0 {
		n, low, high := 1, 0, 0
		for ; n < len(line) && math.Abs(line[n].X-line[0].X) < grain; n++ {
			if line[n].Y < line[low].Y {
				low = n
			}
			if line[n].Y > line[high].Y {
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
