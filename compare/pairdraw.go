package compare

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

const (
	// pairWork is the numbers to compute for each sample, when draws are not given.
	pairWork                     = 4e7
	pairFewChosen, pairMostDraws = 1 << 11, 1 << 19
	// pairRoughTolerance replaces the default where that would leave few draws.
	pairRoughTolerance = 1e-2
)

// pairSamples are independent samples, of one size, of two models.
type pairSamples struct {
	chosen     int // the draws that would have been made, if the caller set their number
	dim, draws int
	sides      [2]pairSide
	progress   func(done, total int64)
}

type pairSide struct {
	model   crv.Model
	sampler *sim.Sampler
	rows    []float64
}

// pairMostNumbers is the size of the largest sample of each model.
const pairMostNumbers = 50_000_000

func drawPair(ctx context.Context, a, b crv.Model, opt pairOptions) (*pairSamples, error) {
	s := &pairSamples{dim: a.Dim(), draws: pairMostDraws, progress: opt.Progress}
	seeds := sim.NewSource(opt.Seed, math.MaxUint64)
	for i, model := range []crv.Model{a, b} {
		side, err := newPairSide(model, sim.Options{Seed: seeds.Uint64(), Workers: opt.Workers, Progress: func(done, total int64) {
			s.report(int64(i)*total + done)
		}})
		if err != nil {
			return nil, err
		}
		s.sides[i], s.draws = side, min(s.draws, max(pairFewChosen, side.affordable()))
	}
	if most := pairMostNumbers / s.dim; opt.Draws > most {
		return nil, fmt.Errorf("n = %d is out of range: a pair with no formula keeps its draws in memory, and takes at most %d", opt.Draws, most)
	}
	if opt.Draws != 0 {
		s.chosen, s.draws = s.draws, opt.Draws
	}
	for i := range s.sides {
		var err error
		if s.sides[i].rows, err = s.sides[i].sampler.Sample(ctx, s.draws); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func newPairSide(model crv.Model, opt sim.Options) (pairSide, error) {
	sampler, err := sim.New(model, opt)
	if err != nil || (pairSide{model: model, sampler: sampler}).affordable() < pairMostDraws/16 {
		opt.Truncation.Tolerance = pairRoughTolerance
		sampler, err = sim.New(model, opt)
	}
	return pairSide{model: model, sampler: sampler}, err
}

// affordable is the number of draws that pairWork pays for.
func (s pairSide) affordable() int {
	perJump := 1
	for _, part := range s.model.Parts() {
		perJump = max(perJump, 1+part.Uniforms())
	}
	return int(pairWork / (s.sampler.JumpsPerDraw()*float64(perJump) + 16*float64(s.model.Dim())))
}

// report counts each sample as a third of the work, and the checks as the last.
func (s *pairSamples) report(done int64) {
	if s.progress != nil {
		s.progress(done, 3*int64(s.draws))
	}
}

func (s *pairSamples) finish() { s.report(3 * int64(s.draws)) }

// rows returns a range of rows of both samples.
func (s *pairSamples) rows(from, to int) (a, b []float64) {
	return s.sides[0].rows[from*s.dim : to*s.dim], s.sides[1].rows[from*s.dim : to*s.dim]
}

// unit is a typical length of a draw.
func (s *pairSamples) unit() float64 {
	return math.Sqrt(float64(s.dim)) * max(s.sides[0].model.Marginal().Moment(1), s.sides[1].model.Marginal().Moment(1),
		s.sides[0].spread(), s.sides[1].spread())
}

// spread is a coordinate's standard deviation, or 0 if it has none.
func (s pairSide) spread() float64 {
	if variance := s.model.Marginal().Moment(2); !math.IsInf(variance, 1) {
		return math.Sqrt(variance)
	}
	return 0
}

// gapMoment bounds E‖X − Y‖^order, in a unit, for independent X and Y and an order
// of at least 2. By Jensen's inequality it holds for the truncated vectors too.
func (s *pairSamples) gapMoment(order, unit float64) float64 {
	a, b := s.sides[0].model.Marginal().Stretched(1/unit), s.sides[1].model.Marginal().Stretched(1/unit)
	norm := pairNorm(order, func(k float64) float64 {
		return math.Abs(a.Moment(k) + math.Pow(-1, k)*b.Moment(k))
	})
	return math.Pow(math.Sqrt(float64(s.dim))*norm, order)
}

// truncationNorm bounds W_p between the model and its truncation. They differ by
// a centred sum of jumps whose coordinates are below the threshold.
func (s pairSide) truncationNorm(order float64) float64 {
	rms := math.Sqrt(s.sampler.MeanSquaredError())
	if order <= 2 || rms == 0 {
		return rms
	}
	// Some part has its share of the jumps that are kept, which bounds the threshold.
	var threshold float64
	parts := s.model.Parts()
	for _, part := range parts {
		threshold = max(threshold, part.Size.InverseTail(s.sampler.JumpsPerDraw()/float64(len(parts)*len(part.Groups))))
	}
	return math.Sqrt(float64(s.model.Dim())) * rms * pairNorm(order, func(k float64) float64 {
		if k == 1 {
			return 0
		}
		return math.Pow(threshold/rms, k-2)
	})
}

// pairNorm bounds (E|Z|^order)^(1/order) by the next even moment, given bounds on
// the absolute values of the cumulants of Z. It is +Inf if one is not finite.
func pairNorm(order float64, cumulant func(k float64) float64) float64 {
	even := 2 * int(math.Ceil(order/2))
	cumulants, moments := make([]float64, even+1), make([]float64, even+1)
	moments[0] = 1
	for n := 1; n <= even; n++ {
		cumulants[n] = cumulant(float64(n))
		for k := 1; k <= n; k++ {
			moments[n] += combin.GeneralizedBinomial(float64(n-1), float64(k-1)) * cumulants[k] * moments[n-k]
		}
	}
	if math.IsNaN(moments[even]) {
		return math.Inf(1)
	}
	return math.Pow(moments[even], 1/float64(even))
}
