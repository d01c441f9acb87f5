package discrete

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/empirical"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A level is the outcome of one solve between the centroids of two partitions.
type level struct {
	centroids  float64 // the optimal cost between them
	glued      float64 // the cost of that plan between the clouds themselves
	distortion float64 // of both partitions
	noise      float64 // the standard error that the clouds' rules leave in a cost
}

func solveLevel(ctx context.Context, a, b *partition) (level, error) {
	solved, err := empirical.Wasserstein(ctx, a.centroids(), b.centroids(),
		empirical.Options{Order: a.order, Extended: true, Plan: true})
	if err != nil {
		return level{}, err
	}
	var sums [replicates]float64
	floats.AddTo(sums[:], a.cloud.offsets[:], b.cloud.offsets[:])
	offset := stat.Mean(sums[:], nil)

	l := level{centroids: solved.Cost + offset, glued: offset, distortion: a.distortion() + b.distortion()}
	origin := make([]float64, a.cloud.dim)
	fromTargets, toTargets := make([][]target, len(a.cells)), make([][]target, len(b.cells))
	for _, m := range solved.Plan {
		switch {
		case m.From == empirical.Origin:
			l.glued += m.Mass * b.meanCost(b.cells[m.To], origin)
			toTargets[m.To] = append(toTargets[m.To], target{origin, 0})
		case m.To == empirical.Origin:
			l.glued += m.Mass * a.meanCost(a.cells[m.From], origin)
			fromTargets[m.From] = append(fromTargets[m.From], target{origin, 0})
		default:
			from, to := a.cells[m.From], b.cells[m.To]
			l.glued += m.Mass * coupledCost(a, b, from, to)
			fromTargets[m.From] = append(fromTargets[m.From], target{to.centroid, solved.ToPotentials[m.To]})
			toTargets[m.To] = append(toTargets[m.To], target{from.centroid, solved.FromPotentials[m.From]})
		}
	}
	a.integratePotential(fromTargets, &sums)
	b.integratePotential(toTargets, &sums)
	l.noise = stat.StdDev(sums[:], nil) / math.Sqrt(replicates)
	return l, nil
}

// meanCost is the cost of sending a unit of a cell's mass to one point.
func (p *partition) meanCost(c cell, to []float64) float64 {
	var sum float64
	for _, i := range c.members {
		sum += p.cloud.weights[i] / c.mass * power(distanceSq(p.cloud.point(i), to), p.order)
	}
	return sum
}

// coupledCost is the cost of sending a unit of mass from one cell to another,
// with their members matched in order of size.
func coupledCost(a, b *partition, from, to cell) float64 {
	var sum, room float64
	var y []float64
	rest := to.members
	for _, i := range from.members {
		for left := a.cloud.weights[i] / from.mass; left > 0; {
			if room == 0 {
				y, room = b.cloud.point(rest[0]), b.cloud.weights[rest[0]]/to.mass
				if rest = rest[1:]; len(rest) == 0 {
					room = math.Inf(1) // the last member takes what rounding leaves
				}
			}
			share := min(left, room)
			sum += share * power(distanceSq(a.cloud.point(i), y), a.order)
			left, room = left-share, room-share
		}
	}
	return sum
}

// A target is a point to which a plan sends some of a cell, with its potential.
type target struct {
	point     []float64
	potential float64
}

// integratePotential adds each replicate's integral of the Kantorovich
// potential to sums. To first order, the optimal cost changes with the measure
// as that integral does.
func (p *partition) integratePotential(targets [][]target, sums *[replicates]float64) {
	for k, c := range p.cells {
		for _, i := range c.members {
			if p.cloud.replicate[i] == everyReplicate || len(targets[k]) == 0 {
				continue
			}
			potential := math.Inf(1)
			for _, t := range targets[k] {
				potential = min(potential, power(distanceSq(p.cloud.point(i), t.point), p.order)-t.potential)
			}
			credit(sums, p.cloud.replicate[i], p.cloud.weights[i]*potential)
		}
	}
}
