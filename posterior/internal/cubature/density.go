package cubature

import (
	"context"
	"errors"
	"math"
	"runtime"

	"github.com/crvsim/crvsim/internal/blocks"
)

// A Density is a function to integrate.
type Density struct {
	// New returns the function, for one goroutine.
	New func() Function
	// Start is a guess at the mode, and gives the dimension.
	Start []float64
	// Noise is the error of the logarithm.
	Noise float64
	// Finest is the width of the narrowest spike that may stand on the density, or +Inf. A rule and
	// its coarser twin could both step over it.
	Finest float64
	// Work is about how many nanoseconds a value takes.
	Work    float64
	Workers int
}

// A Function evaluates a Density. It returns NaN where it cannot.
type Function interface {
	Log(z []float64) float64
	// Gradient also sets the gradient of the logarithm.
	Gradient(z, gradient []float64) float64
}

// ErrRange is the error of a density that has mass where it cannot be evaluated.
var ErrRange = errors.New("its density cannot be computed within the range of floating point")

// A pool holds a Function for each worker.
type pool struct {
	Density
	ctx       context.Context
	functions []Function
}

func newPool(ctx context.Context, d Density) *pool {
	workers := d.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return &pool{Density: d, ctx: ctx, functions: make([]Function, workers)}
}

func (p *pool) function(worker int) Function {
	if p.functions[worker] == nil {
		p.functions[worker] = p.New()
	}
	return p.functions[worker]
}

// each runs tasks of about so many evaluations each, in parallel if that is worth it. It skips
// them once the context has ended.
func (p *pool) each(count int, evaluations float64, task func(f Function, k int)) {
	const worthSharing = 20e3 // nanoseconds
	workers := len(p.functions)
	if float64(count)*evaluations*p.Work < worthSharing {
		workers = 1
	}
	blocks.Each(count, workers, func(worker, k int) {
		if p.ctx.Err() == nil {
			task(p.function(worker), k)
		}
	})
}

// orNothing takes a value that could not be computed as that of no mass.
func orNothing(logValue float64) float64 {
	if math.IsNaN(logValue) {
		return math.Inf(-1)
	}
	return logValue
}
