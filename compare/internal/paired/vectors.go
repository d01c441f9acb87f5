package paired

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/sim"
)

const (
	// A law passes on no fewer draws than this. They should hold so many large jumps, and must hold the fewest.
	fewestDraws, wantedJumps, fewestJumps = 1000, 1000, 100
	// Where they are cheap, more draws than that sharpen the checks.
	generousDraws, generousWork = 50_000, 5e6
	// No more of a sample than this is drawn.
	keptDraws, keptNumbers = 1_000_000, 10_000_000
)

func (r *run) mostDraws() float64 {
	return float64(max(fewestDraws, min(keptDraws, keptNumbers/r.models[0].Dim())))
}

// drawsPerJump returns how many draws hold one of the large jumps that carry the variance,
// in the coordinate that has the fewest. A draw has about M₁²/M₂ or 6·M₂²/M₄ of them; for
// a gamma measure each is the mass.
func drawsPerJump(models [2]crv.Model) (perJump float64) {
	for _, m := range models {
		for _, class := range series.Classes(m) {
			marginal := m.MarginalOf(class[0])
			first, second, fourth := marginal.Moment(1), marginal.Moment(2), marginal.Moment(4)
			perJump = max(perJump, second/first/first)
			if !math.IsInf(fourth, 1) {
				perJump = max(perJump, fourth/second/second/6)
			}
		}
	}
	return perJump * (1 - 1e-9)
}

func (r *run) massTooSmall() bool { return fewestJumps*r.perJump > r.mostDraws() }

// neededDraws is the number of draws that a test of a law takes.
func (r *run) neededDraws() float64 {
	return max(fewestDraws, min(math.Ceil(wantedJumps*r.perJump), r.mostDraws()))
}

// chooseDraws returns the size of a sample, given the work of one draw.
func (r *run) chooseDraws(work float64) int {
	needed := r.neededDraws()
	switch {
	case r.opt.Draws > 0:
		return int(min(float64(r.opt.Draws), r.mostDraws()))
	case needed*work > workBudget:
		return int(screeningBudget / work)
	}
	return int(max(needed, min(generousDraws, generousWork/work, r.mostDraws())))
}

// shortfall says why so many draws are too few to test a law, if they are.
func (r *run) shortfall(draws int) string {
	switch needed := r.neededDraws(); {
	case r.massTooSmall():
		return fmt.Sprintf("the mass is too small to test the laws: the %.0f draws that a run can keep hold under %d large jumps", r.mostDraws(), fewestJumps)
	case float64(draws) >= needed:
		return ""
	case r.opt.Draws > 0:
		return fmt.Sprintf("to test the laws takes %.0f draws, and this run made %d", needed, draws)
	default:
		return fmt.Sprintf("to test the laws takes %.0f draws, which is more work than a run takes on by itself", needed)
	}
}

// drawVectors draws the two vectors together. There are none if one is too much work.
func (r *run) drawVectors(ctx context.Context, p Plan) (rows [2][]float64, err error) {
	pairs, work := jumppair.PerDraw(p.forVectors)
	draws := r.chooseDraws(work)
	r.Draws, r.Needed = max(draws, r.opt.Draws), r.neededDraws()
	if draws == 0 {
		return rows, nil
	}
	if err := (stream.Schedule{Jumps: pairs, Work: work}).Check(r.Draws); err != nil {
		return rows, err
	}
	s := r.schedule(vectorStage)
	coupled, err := sim.FromCoupling(p.forVectors, sim.CoupledOptions{Seed: s.Seed, FixedSeed: true, Workers: s.Workers, Progress: s.Progress})
	if err != nil {
		return rows, err
	}
	block, err := coupled.Sample(ctx, draws)
	return [2][]float64{block.X, block.Partner}, err
}

// addVectors adds the checks that need whole vectors: the laws and the bounds.
func (r *run) addVectors(ctx context.Context, p Plan) error {
	moved, factor := r.atModerateMass(p)
	if moved == nil {
		return r.testVectors(ctx, p)
	}
	p, err := NewPlan(ctx, moved.models[0], moved.models[1], moved.opt)
	if err != nil {
		return err
	}
	moved.Theory = p.theory
	err = moved.testVectors(ctx, p)
	r.Draws, r.Needed, r.Empirical, r.Checks = moved.Draws, moved.Needed, math.NaN(), moved.Checks
	r.Findings = append(moved.Findings, fmt.Sprintf("the laws and the bounds were tested at %.0e times the mass, which a sample can show in reasonable time", factor))
	return err
}

func (r *run) testVectors(ctx context.Context, p Plan) error {
	vectors, err := r.drawVectors(ctx, p)
	if err != nil {
		return err
	}
	if err := r.addLaws(ctx, p.forVectors, vectors); err != nil {
		return err
	}
	return r.addBounds(ctx, p.forVectors, vectors)
}

// atModerateMass returns the same run at a multiple of the mass, if at its own a sample
// would hold next to no jumps, or far too many to draw. The mass only multiplies the
// Lévy measures and their coupling, so those are tested at one mass as well as at another.
// A number of draws or of jumps that the caller has fixed belongs to the caller's mass.
func (r *run) atModerateMass(p Plan) (moved *run, factor float64) {
	const manyJumps = 100
	pairs, work := jumppair.PerDraw(p.forVectors)
	tooLarge := r.perJump < 1.0/manyJumps && r.neededDraws()*work > workBudget/10
	// A larger mass is no help if other coordinates then have far too many jumps.
	tooSmall := r.massTooSmall() && fewestDraws*r.perJump*pairs <= workBudget
	if r.opt.Draws > 0 || r.opt.Truncation.Jumps > 0 || !tooLarge && !tooSmall {
		return nil, 1
	}
	moved = &run{opt: r.opt, seed: r.seed, ownPartner: r.ownPartner}
	// Come as near to one large jump a draw as the range of masses allows.
	for power := math.Round(math.Log10(r.perJump)); math.Abs(power) >= 1 && math.Abs(power) < 400; power -= math.Copysign(1, power) {
		factor = math.Pow10(int(power))
		var errX, errY error
		moved.models[0], errX = r.models[0].WithMass(factor * r.models[0].Mass())
		moved.models[1], errY = r.models[1].WithMass(factor * r.models[1].Mass())
		if errX == nil && errY == nil {
			moved.perJump = r.perJump / factor
			if r.opt.Claim != nil {
				moved.opt.Claim = new(factor * *r.opt.Claim)
			}
			return moved, factor
		}
	}
	return nil, 1
}
