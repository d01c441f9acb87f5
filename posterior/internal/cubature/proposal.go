package cubature

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/vec"
)

// A proposal adds up independent moves along the profiles. The map from their positions to z is
// triangular, with a constant Jacobian. A few draws are spread wider, to keep the weights bounded.
type proposal struct {
	*Peak
	profiles []*profile
	// A position is the shift plus the stretch times a draw from the profile.
	shifts, stretches []float64
	logJacobian       float64
	spreads           [3]spread
	// steps generates Kronecker's low-discrepancy points.
	steps []float64
}

type spread struct{ factor, chance, logWeight float64 }

// newProposal fits the profiles, and then matches the means and deviations of pilot samples.
func (p *Peak) newProposal(functions *pool) *proposal {
	dim := len(p.mode)
	q := &proposal{
		Peak: p, profiles: make([]*profile, dim), shifts: make([]float64, dim), stretches: slices.Repeat([]float64{1}, dim),
		spreads: [3]spread{{factor: 1, chance: 0.9}, {factor: 1 + 1.5/math.Sqrt(float64(dim)+3), chance: 0.08}, {factor: 3, chance: 0.02}},
	}
	for k := range q.spreads {
		s := &q.spreads[k]
		s.logWeight = math.Log(s.chance) - float64(dim)*math.Log(s.factor)
	}
	for candidate := int64(2); len(q.steps) <= dim; candidate++ {
		if big.NewInt(candidate).ProbablyPrime(0) {
			_, step := math.Modf(math.Sqrt(float64(candidate)))
			q.steps = append(q.steps, step)
		}
	}
	functions.each(dim, 30, func(f Function, axis int) { q.profiles[axis] = p.newProfile(f, axis) })
	if functions.ctx.Err() != nil {
		return nil
	}
	q.setJacobian()
	const rounds = 2
	for round := 0; round < rounds && dim > 1; round++ {
		q.adapt(q.sample(functions, uint64(round), 0, 32+dim, true))
	}
	return q
}

func (q *proposal) setJacobian() {
	q.logJacobian = 0
	for i, stretch := range q.stretches {
		q.logJacobian += math.Log(stretch * q.factor.At(i, i))
	}
}

// place turns uniforms, one more than there are axes, into a point. It sets the positions, and
// returns the logarithm of the proposal's density there.
func (q *proposal) place(uniforms, positions, z []float64) float64 {
	factor := 1.0
	for k, rest := 0, uniforms[len(z)]; k < len(q.spreads) && rest >= 0; k++ {
		factor, rest = q.spreads[k].factor, rest-q.spreads[k].chance
	}
	copy(z, q.mode)
	var logs [len(q.spreads)]float64
	for axis, r := range q.profiles {
		drawn, near := r.quantile(uniforms[axis])
		drawn *= factor
		for k, s := range &q.spreads {
			logs[k] += r.logDensity(drawn/s.factor, near)
		}
		positions[axis] = q.shifts[axis] + q.stretches[axis]*drawn
		r.move(z, axis, positions[axis], near)
	}
	for k, s := range &q.spreads {
		logs[k] += s.logWeight
	}
	largest := slices.Max(logs[:])
	for k := range logs {
		logs[k] -= largest
	}
	vec.Exps(logs[:], logs[:])
	return largest + math.Log(slice.Sum(logs[:])) - q.logJacobian
}

// A sample holds importance weights, where point k belongs to replicate k mod 16. It may also hold the points.
type sample struct {
	logWeights        []float64
	points, positions [][]float64
	// uncomputed counts the points at which the density is not known.
	uncomputed int
}

// sample evaluates the points from first on, so many for each replicate. The seed names the shifts.
func (q *proposal) sample(functions *pool, seed uint64, first, count int, keep bool) sample {
	dim := len(q.mode)
	s := sample{logWeights: make([]float64, count*replicates)}
	if keep {
		s.points, s.positions = make([][]float64, count*replicates), make([][]float64, count*replicates)
	}
	functions.each(replicates, float64(count), func(f Function, replicate int) {
		shifts, uniforms := make([]float64, dim+1), make([]float64, dim+1)
		stream.Fill(rand.New(stream.New(seed, uint64(replicate))), shifts, 1)
		positions, z := make([]float64, dim), make([]float64, dim)
		for k := 0; k < count && functions.ctx.Err() == nil; k++ {
			for i, step := range q.steps {
				_, x := math.Modf(shifts[i] + float64(first+k)*step)
				uniforms[i] = min(max(1-math.Abs(2*x-1), 0x1p-53), 1-0x1p-53) // the tent makes the integrand periodic
			}
			logProposal := q.place(uniforms, positions, z)
			at := k*replicates + replicate
			s.logWeights[at] = f.Log(z) - logProposal
			if keep {
				s.points[at], s.positions[at] = slices.Clone(z), slices.Clone(positions)
			}
		}
	})
	for k, logWeight := range s.logWeights {
		if math.IsNaN(logWeight) {
			s.logWeights[k] = math.Inf(-1)
			s.uncomputed++
		}
	}
	return s
}

// weights returns the weights over the largest, the logarithm of that, and their sum.
func (s sample) weights() (weights []float64, logLargest, sum float64) {
	logLargest, weights = slices.Max(s.logWeights), make([]float64, len(s.logWeights))
	for k, logWeight := range s.logWeights {
		weights[k] = math.Exp(logWeight - logLargest)
		sum += weights[k]
	}
	return weights, logLargest, sum
}

// adapt moves each axis towards the sample's mean and deviation: the further, the more of its points are effective.
func (q *proposal) adapt(s sample) {
	const doubtful, widening = 20, 1.02
	weights, _, sum := s.weights()
	squares := 0.0
	for _, weight := range weights {
		squares += weight * weight
	}
	effective := sum * sum / squares
	if !(effective >= 1) || s.positions[0] == nil {
		return
	}
	trust := effective / (effective + doubtful)
	for axis, r := range q.profiles {
		centre, deviation := q.shifts[axis]+q.stretches[axis]*r.mean, q.stretches[axis]*r.deviation
		var shift, variance float64
		for k, weight := range weights {
			if weight > 0 && s.positions[k] != nil {
				distance := s.positions[k][axis] - centre
				shift += trust * weight / sum * distance
				variance += trust * weight / sum * distance * distance
			}
		}
		variance += (1-trust)*deviation*deviation - shift*shift
		q.stretches[axis] = widening * math.Sqrt(variance) / r.deviation
		q.shifts[axis] = centre + shift - q.stretches[axis]*r.mean
	}
	q.setJacobian()
}
