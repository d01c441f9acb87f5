package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/series"
)

// logarithms says which numbers an atomMaker holds as logarithms, which take longer.
type logarithms struct {
	sizes bool
	// jumps stay logarithms until they are normalized. Their sizes then are so too.
	jumps bool
}

// chooseLogarithms takes them only where plain numbers would lose digits, or need a large table.
func chooseLogarithms(set *truncated, normalize, homogeneous bool) (logs logarithms) {
	const (
		steep     = -100 // a table of sizes that fall below this log size takes too many cells
		certainly = 42   // a series has no arrival before this time with chance under 1e-18
	)
	logs.jumps = normalize && (set.mayUnderflow() || set.mayOverflow())
	logs.sizes = !homogeneous || set.series.Factor.Random()
	for i := range set.parts {
		p, jumps := &set.parts[i], set.cut.expectedJumps(i)
		late := min(lateArrival(jumps), 0.99*p.Size.Activity())
		bounded := !math.IsInf(p.Size.LogInverseTail(0), 1) // only logarithms keep the distance from the end
		logs.sizes = logs.sizes || bounded || p.Size.LogInverseTail(late) < steep
		logs.jumps = logs.jumps || normalize && kernelMayUnderflow(p, p.Size.LogInverseTail(min(late, certainly)))
	}
	logs.sizes = logs.sizes || logs.jumps
	return logs
}

// kernelMayUnderflow reports whether a jump of a size may have a positive coordinate near the
// lower end of float64. Where few jumps are kept, that could be all there is to normalize.
func kernelMayUnderflow(p *series.Part, logSize float64) bool {
	const logHuge = 600
	if _, thins := p.Kernel.(kernel.Thinning); thins || p.OnRay() {
		return false
	}
	transformer, ok := p.Kernel.(kernel.Transformer)
	return !ok || !(transformer.CoordinateLaplace(logHuge)(logSize) > 1-1e-15)
}
