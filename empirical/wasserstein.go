package empirical

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/empirical/internal/transport"
)

const (
	// MaxGap is the largest relative duality gap of any Result.
	MaxGap = transport.MaxGap
	// Origin stands for the reservoir in a Move of an extended plan.
	Origin = transport.Origin
)

// ErrUncertified is wrapped by the error of a solve whose gap stays above MaxGap.
var ErrUncertified = transport.ErrUncertified

// Options say which distance is wanted and how to compute it. The zero value
// asks for W₂ on all cores.
type Options struct {
	// Order is p, from 1 to MaxOrder. Zero means 2.
	Order float64
	// Extended asks for the extended distance between finite measures: weights
	// are not normalised, and the origin gives or takes any amount of mass. A
	// sample may then be empty.
	Extended bool
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers int
	// Plan asks for the optimal plan and the potentials too.
	Plan bool
	// Progress, if not nil, is told a rough estimate of the share of the work
	// done. Calls never overlap, done never falls, and it ends at total.
	Progress func(done, total int64)
}

// A Move is one entry of a plan.
type Move struct {
	// From is a row of the first sample and To a row of the second, counted from
	// 0. In an extended plan, either may be Origin.
	From, To int
	// Mass is positive. The masses of an ordinary plan add up to 1.
	Mass float64
}

// A Result is a distance with its certificate.
type Result struct {
	// Distance is W_p.
	Distance float64 `json:"distance"`
	// Cost is W_p to the power p. Where that is beyond the range of a float64 it
	// is +Inf or 0, as are the potentials; Distance is still right.
	Cost float64 `json:"cost"`
	// Gap bounds the relative amount by which Cost exceeds the optimum, apart
	// from the rounding of each pair's cost. It is at most MaxGap.
	Gap float64 `json:"gap"`
	// Method names the algorithm that was used, for people to read.
	Method string `json:"method"`
	// Plan is an optimal plan, ordered by From and then To, if Options.Plan asked
	// for it.
	Plan []Move `json:"-"`
	// FromPotentials and ToPotentials are Kantorovich potentials u and v, one for
	// each row, if Options.Plan asked for them. Up to rounding,
	// u[i] + v[j] ≤ |x[i] - y[j]|^p for all pairs, and their weighted sum is
	// Cost. The reservoir of an extended problem has potential 0.
	FromPotentials, ToPotentials []float64 `json:"-"`
}

// Wasserstein returns the exact Wasserstein distance between a and b, whose
// weights are normalised to add up to 1 unless opt.Extended is set. If ctx ends
// first, it returns the error of ctx.
func Wasserstein(ctx context.Context, a, b Sample, opt Options) (Result, error) {
	opt.Order = cmp.Or(opt.Order, 2)
	if err := checkInput(a, b, opt); err != nil {
		return Result{}, err
	}
	solved, err := transport.Solve(ctx, transport.Cloud(a), transport.Cloud(b), transport.Options(opt))
	if err != nil {
		return Result{}, err
	}
	res := Result{Distance: solved.Distance, Cost: solved.Cost, Gap: solved.Gap, Method: solved.Method}
	if !opt.Plan {
		return res, nil
	}
	res.FromPotentials, res.ToPotentials, err = solved.Potentials(ctx)
	if err != nil {
		return Result{}, err
	}
	res.Plan = make([]Move, 0, a.Len()+b.Len())
	solved.Moves(func(from, to int, mass float64) { res.Plan = append(res.Plan, Move{from, to, mass}) })
	slices.SortFunc(res.Plan, func(x, y Move) int { return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To)) })
	return res, nil
}

func checkInput(a, b Sample, opt Options) error {
	if !(opt.Order >= 1 && opt.Order <= MaxOrder) {
		return fmt.Errorf("the order is %g; it must be from 1 to %d", opt.Order, MaxOrder)
	}
	if opt.Workers < 0 {
		return fmt.Errorf("the number of workers is %d; it must be 0 (all cores) or more", opt.Workers)
	}
	check := Sample.checkMass
	if opt.Extended {
		check = Sample.check
	}
	if err := check(a); err != nil {
		return fmt.Errorf("first sample: %w", err)
	}
	if err := check(b); err != nil {
		return fmt.Errorf("second sample: %w", err)
	}
	if a.Dim != b.Dim {
		return fmt.Errorf("the first sample has dimension %d and the second %d; they must be equal", a.Dim, b.Dim)
	}
	return nil
}
