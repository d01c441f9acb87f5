package transport

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/vec"
)

// Solve finds the cheapest way to move a onto b. The caller has checked that the
// dimensions agree, that all numbers are finite, that no weight is negative and
// that, unless the problem is extended, each side has some weight. In an extended problem the
// totals may differ: the origin, a reservoir, supplies or absorbs any mass.
func Solve(ctx context.Context, a, b Cloud, opt Options) (Result, error) {
	if opt.Workers == 0 || opt.Workers > runtime.GOMAXPROCS(0) {
		opt.Workers = runtime.GOMAXPROCS(0)
	}
	if opt.Progress == nil {
		opt.Progress = func(_, _ int64) {}
	}
	from, to := newSupport(a), newSupport(b)
	p := newProblem(from.Cloud, to.Cloud, opt.Extended)
	sol, err := p.solve(ctx, opt)
	if err != nil {
		return Result{}, err
	}
	res := Result{Method: sol.method, Gap: p.gap(sol, opt.Order), problem: p, solution: sol, from: from, to: to, options: opt}
	if !(res.Gap <= MaxGap) {
		return Result{}, fmt.Errorf("%w: the relative duality gap is %.2g, above %g; "+
			"the distances or the weights span too many orders of magnitude", ErrUncertified, res.Gap, MaxGap)
	}
	cost, lengthExp := sol.cost*p.unit, float64(sol.lengthExp)
	res.Cost = timesTwoTo(cost, lengthExp*opt.Order+float64(p.unitExp))
	res.Distance = math.Pow(res.Cost, 1/opt.Order)
	if res.Cost < 0x1p-1022 || math.IsInf(res.Cost, 1) {
		res.Distance = timesTwoTo(math.Pow(cost, 1/opt.Order), lengthExp+float64(p.unitExp)/opt.Order)
	}
	opt.Progress(progressSteps, progressSteps)
	return res, nil
}

const (
	// MaxGap is the largest relative duality gap that Solve accepts.
	MaxGap = 1e-9
	// MaxSolverPoints is the most points a side when no shortcut applies.
	MaxSolverPoints = 5_000_000
	// Origin stands for the reservoir in a plan.
	Origin = -1
)

// ErrUncertified means that the duality gap could not be brought down to MaxGap.
var ErrUncertified = errors.New("the distance cannot be certified")

// A Cloud is a set of points, row after row, with their weights. Nil weights
// are all 1.
type Cloud struct {
	Dim     int
	Points  []float64
	Weights []float64
}

func (c Cloud) len() int { return len(c.Points) / c.Dim }

// Options are those of package empirical, except that Order has no default.
type Options struct {
	Order    float64
	Extended bool
	Workers  int
	Plan     bool
	Progress func(done, total int64)
}

// workersFor returns how many goroutines are worth starting for so many steps.
func (o Options) workersFor(steps int) int {
	const leastParallel = 4096 // fewer steps take less time than starting a goroutine saves
	if steps < leastParallel {
		return 1
	}
	return o.Workers
}

// A Result is a certified solution, in the units of the input.
type Result struct {
	Distance, Cost, Gap float64
	Method              string

	problem  *problem
	solution *solution
	from, to support
	options  Options
}

// A solution is a plan with its certificate, in whole masses and in a unit of
// length that keeps the costs within the range of a float.
type solution struct {
	method    string
	lengthExp int     // the unit of length is 2^lengthExp
	cost      float64 // of the plan
	excess    float64 // the cost less a lower bound on the optimum
	moved     bool    // some mass moves, so a cost of zero is an underflow
	moves     []move
	u, v      []vec.Wide
}

type move struct {
	from, to int32
	mass     mass
}

// progressSteps is the total that Options.Progress is told.
const progressSteps = 1000

// solve picks the method.
func (p *problem) solve(ctx context.Context, opt Options) (*solution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.a.dim == 1 {
		return solveLine(ctx, &p.a, &p.b, 0, opt)
	}
	if opt.Order == 2 && (p.b.onDiagonal() || p.a.onDiagonal()) {
		// Far from the origin, the means may round too coarsely for the shortcut.
		sol, err := solveDiagonal(ctx, &p.a, &p.b, opt)
		if err != nil || sol.excess <= MaxGap/2*sol.cost {
			return sol, err
		}
	}
	n := max(p.a.len(), p.b.len())
	if n > MaxSolverPoints+1 || n > MaxSolverPoints && !opt.Extended {
		return nil, fmt.Errorf("a sample has more than %d points, the limit in more than one dimension", MaxSolverPoints)
	}
	return solveGeneral(ctx, &p.a, &p.b, opt)
}

// gap returns the relative duality gap. It allows for the worst that the
// rounding of very small weights could do.
func (p *problem) gap(sol *solution, order float64) float64 {
	excess := sol.excess
	if p.roundedMass > 0 {
		longest := math.Ldexp(diameter(&p.a, &p.b), -sol.lengthExp)
		excess += p.roundedMass * p.a.total().float() * math.Pow(longest, order)
	}
	// Below this, the cost may owe its digits to costs or squared lengths that
	// underflowed.
	smallest := p.a.total().float() * math.Exp2(60-1000*min(order/2, 1))
	switch {
	case sol.moved && sol.cost < smallest:
		return math.Inf(1)
	case excess == 0:
		return 0
	}
	return excess / sol.cost
}

// diameter returns the diagonal of the smallest box round both measures.
func diameter(a, b *measure) float64 {
	low, high := slices.Clone(a.point(0)), slices.Clone(a.point(0))
	for _, m := range []*measure{a, b} {
		for x := range slices.Chunk(m.points, m.dim) {
			for k, c := range x {
				if c < low[k] {
					low[k] = c
				} else if c > high[k] {
					high[k] = c
				}
			}
		}
	}
	return floats.Distance(low, high, 2)
}

// timesTwoTo returns x·2^exp.
func timesTwoTo(x, exp float64) float64 {
	whole := math.Floor(exp)
	return math.Ldexp(x*math.Exp2(exp-whole), int(whole))
}
