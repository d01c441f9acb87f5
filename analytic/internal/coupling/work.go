package coupling

import (
	"math"
	"slices"
)

// Work is counted, never timed, so that the same input gives the same bracket. Its unit is
// about what one coordinate of a plain jump takes. The constants are ratios of profiles.
const (
	// FullWork is the work of a Full bracket: some seconds.
	FullWork = 2.5e8
	// maxBoxWork limits the work of the boxes' centres, and so the memory of a cloud.
	maxBoxWork = 8e7

	// A block takes so many jumps to be measured, to place its boxes and to integrate the cost.
	jumpsPerBlock = 60
	// It takes so many more for the coupling by common random numbers.
	commonJumpsPerBlock = 45
	// cellWork is that of one cell in a transport problem of firstCells. In a larger one it
	// grows as the power cellGrowth of their number.
	cellWork, cellGrowth = 800, 0.4
	// stepWork is that of one step of a branch and bound.
	stepWork = 6
	// The tables of a series take tableWork, or far more if each size has its own quantiles.
	tableWork, quantileTableWork = 2e5, 8e6
)

// An Effort says how hard Solve works at the bracket.
type Effort struct {
	// Work is about the most that Solve does, unless the coarsest solve takes more.
	Work float64
	// Refine says to solve again with more cells, for as long as the bracket is wide.
	// Only such a solution may be drawn.
	Refine bool
	// UpperOnly says to give no lower bound but the caller's.
	UpperOnly bool
}

// Full refines until the bracket is narrow, and Rough stops after the first solve.
var Full, Rough = Effort{Work: FullWork, Refine: true}, Effort{Work: FullWork}

// jumpWork returns the work of the costliest jump.
func (p *problem) jumpWork() float64 {
	work := 1.0
	for _, s := range slices.Concat(p.sides[0], p.sides[1]) {
		work = max(work, s.work())
	}
	return work
}

// setupWork returns the work of both models' tables.
func (p *problem) setupWork() (work float64) {
	for _, s := range slices.Concat(p.parts[0], p.parts[1]) {
		work += tableWork
		if s.ownQuantiles {
			work += quantileTableWork
		}
	}
	return work
}

// levelWork returns the work of a solve with so many blocks, but for its branch and bound.
func (r *refinement) levelWork(count float64) float64 {
	perJump := r.jumpWork()
	if len(r.blocks) > 0 {
		// The new blocks will go to the series much as the old ones have.
		perJump = 0
		for _, b := range r.blocks {
			perJump += b.work() / float64(len(r.blocks))
		}
	}
	jumps, solves := float64(jumpsPerBlock), 1.0
	if r.alike {
		jumps += commonJumpsPerBlock
	}
	if r.projects && !r.effort.UpperOnly {
		jumps, solves = jumps+perBlock, 2
	}
	cells := float64(r.cellsFor(int(count)))
	return count*jumps*perJump + solves*cells*cellWork*math.Pow(cells/firstCells, cellGrowth)
}

// affordable returns the most blocks, up to count, that the rest of the work pays for.
// It allows for a branch and bound somewhat longer than the last.
func (r *refinement) affordable(count float64) float64 {
	const longer, step = 1.5, 0.9
	for count > fewestCells && r.work+r.levelWork(count)+longer*r.searchWork > r.effort.Work {
		count *= step
	}
	return count
}
