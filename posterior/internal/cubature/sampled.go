package cubature

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/stream"
)

const (
	// sampledValley is the deepest valley that a profile crosses for sure.
	sampledValley = 8
	// The seeds of the low-discrepancy points that follow the proposal's pilot samples.
	ruleSeed, boundSeed = 100, 101
)

// effort says up to what work, in nanoseconds, the points are doubled while the error is above an aim.
var effort = []struct{ aim, work float64 }{{1e-5, 1e8}, {1e-3, 1e9}, {0.015, 1e11}}

// pointWork returns about how many nanoseconds a point of the proposal takes.
func (p *Peak) pointWork() float64 {
	dim := float64(len(p.mode))
	return p.Work + 100*dim + dim*dim/2
}

func (p *Peak) fitProposal(ctx context.Context) (*proposal, *pool, error) {
	if p.valley > sampledValley {
		return nil, nil, errSeparateModes
	}
	functions := newPool(ctx, p.Density)
	q := p.newProposal(functions)
	return q, functions, ctx.Err()
}

func (p *Peak) integrateSampled(ctx context.Context) (*Rule, error) {
	const keptWork, leastKept, mostKept, mostPoints = 2e8, 128, 2048, 1 << 22
	q, functions, err := p.fitProposal(ctx)
	if err != nil {
		return nil, err
	}
	count := min(max(int(keptWork/replicates/p.pointWork()), leastKept), mostKept)
	kept := q.sample(functions, ruleSeed, 0, count, true)
	all := sample{logWeights: append([]float64(nil), kept.logWeights...), uncomputed: kept.uncomputed}
	for {
		rule, err := all.integral()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		more := false
		for _, e := range effort {
			more = more || err == nil && rule.Error > e.aim && float64(len(all.logWeights))*p.pointWork() < e.work
		}
		if err != nil {
			return nil, err
		}
		if !more || len(all.logWeights) >= mostPoints {
			rule.setPoints(kept.points, kept.logWeights)
			return rule, nil
		}
		further := q.sample(functions, ruleSeed, count, count/2, false)
		all.logWeights, all.uncomputed = append(all.logWeights, further.logWeights...), all.uncomputed+further.uncomputed
		count += count / 2
	}
}

// mostUncomputed is the share of a sample that may lie where the density is not known. Only the
// widest spread may reach there.
const mostUncomputed = 0.002

// integral states the replicates' error, and adds the heaviest point's share: one as heavy may be missing.
func (s sample) integral() (*Rule, error) {
	weights, logLargest, sum := s.weights()
	if !(sum >= 1) || float64(s.uncomputed) > mostUncomputed*float64(len(weights)) {
		return nil, ErrRange
	}
	var shares [replicates]float64
	for k, weight := range weights {
		shares[k%replicates] += weight / sum
	}
	variance := 0.0
	for _, share := range shares {
		variance += (share - 1.0/replicates) * (share - 1.0/replicates) * replicates / (replicates - 1)
	}
	return &Rule{
		LogIntegral: logLargest + math.Log(sum/float64(len(weights))),
		Error:       standardErrors*math.Sqrt(variance) + 1/sum, Sampled: true,
	}, nil
}

// A Sampler makes independent draws by rejection. It is safe for concurrent use.
type Sampler struct {
	// Trials is the mean number of points that a draw takes.
	Trials float64
	// Error estimates the total variation distance of a draw's law from the density's. The
	// bound on the weights is above the largest of a pilot sample, and a further one could exceed it.
	Error float64

	proposal *proposal
	logBound float64
}

// NewSampler fits the proposal and bounds its weights.
func (p *Peak) NewSampler(ctx context.Context) (*Sampler, error) {
	const margin, aim, worst, firstCount, pilotWork = 1.1, 1e-3, 0.02, 128, 2e10
	q, functions, err := p.fitProposal(ctx)
	if err != nil {
		return nil, err
	}
	var pilot sample
	for first, count := 0, firstCount; ; first, count = first+count, first+count {
		further := q.sample(functions, boundSeed, first, count, false)
		pilot.logWeights, pilot.uncomputed = append(pilot.logWeights, further.logWeights...), pilot.uncomputed+further.uncomputed
		if _, err := pilot.integral(); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		_, logLargest, sum := pilot.weights()
		points := float64(len(pilot.logWeights))
		s := &Sampler{Trials: margin * points / sum, Error: 1 / sum, proposal: q, logBound: logLargest + math.Log(margin)}
		if s.Error > aim && points*p.pointWork() < pilotWork && points < 1<<20 {
			continue
		}
		if s.Error > worst {
			return nil, fmt.Errorf("its draws would be off by %.1g in total variation", s.Error)
		}
		return s, nil
	}
}

// Work returns about how many nanoseconds a draw takes.
func (s *Sampler) Work() float64 { return s.Trials * s.proposal.pointWork() }

// NewDrawer returns a function that makes a draw, for one goroutine. The draw is the point at
// which it last evaluated f.
func (s *Sampler) NewDrawer(f Function) func(random *rand.Rand) {
	dim := len(s.proposal.mode)
	uniforms, positions, z := make([]float64, dim+1), make([]float64, dim), make([]float64, dim)
	return func(random *rand.Rand) {
		for {
			stream.Fill(random, uniforms, 1)
			logProposal := s.proposal.place(uniforms, positions, z)
			if f.Log(z)-logProposal > s.logBound-random.ExpFloat64() {
				return
			}
		}
	}
}
