package discrete

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv"
	"gonum.org/v1/gonum/floats"
)

const (
	// replicates is the number of independently shifted rules in a cloud.
	replicates = 8
	// everyReplicate marks a point of a ray, whose rule has nothing to shift.
	everyReplicate = -1
)

// A series is a part of a model, with the arrival times that matter.
type series struct {
	crv.Part
	profile
}

// A cloud is a fine quadrature rule for a Lévy measure, in the units and the
// frame of a problem.
type cloud struct {
	dim       int
	points    []float64
	weights   []float64
	replicate []int8
	// pieces holds the end of each run of points that came from one group of one
	// part. A run goes from large jumps to small.
	pieces []int
	// offsets holds, for each replicate, a cost that every plan pays.
	offsets [replicates]float64
}

func (c *cloud) point(i int32) []float64 { return c.points[int(i)*c.dim : (int(i)+1)*c.dim] }

// credit adds a point's term to the estimates of the replicates that hold it.
func credit(sums *[replicates]float64, replicate int8, term float64) {
	if replicate != everyReplicate {
		sums[replicate] += replicates * term
		return
	}
	floats.AddConst(term, sums[:])
}

// newCloud lays out the rule for one side of the problem.
func (p *problem) newCloud(ctx context.Context, side int) (*cloud, error) {
	c := &cloud{dim: p.frame.reducedDim()}
	// At order 2, what lies outside the subspace costs the same wherever it goes.
	separable := p.order == 2 && p.frame.basis != nil
	if separable {
		c.dim--
	}
	pieces := 0
	for _, s := range p.sides[side] {
		pieces += len(p.frame.orbits(s.Part))
	}
	reduced := make([]float64, p.frame.reducedDim())
	for _, s := range p.sides[side] {
		for _, o := range p.frame.orbits(s.Part) {
			jumps := p.newJumper(s.Part, o.group)
			err := p.walk(ctx, s, pieces, uint64(side), func(at stratum, replicate int8, uniforms []float64) {
				p.frame.project(jumps.at(at.arrival, uniforms), reduced)
				weight := o.copies * at.mass
				c.points = append(c.points, reduced[:c.dim]...)
				c.weights, c.replicate = append(c.weights, weight), append(c.replicate, replicate)
				if separable {
					credit(&c.offsets, replicate, weight*reduced[c.dim]*reduced[c.dim])
				}
			})
			if err != nil {
				return nil, err
			}
			c.pieces = append(c.pieces, len(c.weights))
		}
	}
	return c, nil
}

// strata divides the times of a series that is one of so many pieces.
func (p *problem) strata(s series, pieces int) []stratum {
	if s.Uniforms() == 0 {
		return s.strata(p.rayNodes/pieces, p.order)
	}
	return s.strata(p.cloudNodes/pieces/replicates, p.order)
}

// walk visits the nodes of the rule for a series that is one of so many pieces.
// The masses are in the problem's unit.
func (p *problem) walk(ctx context.Context, s series, pieces int, stream uint64, visit func(stratum, int8, []float64)) error {
	if s.Uniforms() == 0 {
		for _, at := range p.strata(s, pieces) {
			visit(stratum{at.arrival, at.mass / p.massUnit}, everyReplicate, nil)
		}
		return ctx.Err()
	}
	rule := newLattice(s.Uniforms(), stream)
	for i, at := range p.strata(s, pieces) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for r := range int8(replicates) {
			visit(stratum{at.arrival, at.mass / p.massUnit / replicates}, r, rule.node(i, r))
		}
	}
	return nil
}

// A jumper makes the folded jumps of one group of a part.
type jumper struct {
	*problem
	part                   crv.Part
	group                  []int
	values, point, scratch []float64
}

func (p *problem) newJumper(part crv.Part, group []int) jumper {
	return jumper{p, part, group, make([]float64, len(group)), make([]float64, p.frame.dim), make([]float64, p.frame.dim)}
}

// at returns the jump, in the problem's unit. It is valid until the next call.
func (j jumper) at(arrival float64, uniforms []float64) []float64 {
	j.part.Fill(arrival, j.part.Size.InverseTail(arrival), uniforms, j.values)
	floats.Scale(1/j.lengthUnit, j.values)
	j.frame.fold(j.group, j.values, j.point, j.scratch)
	return j.point
}

// A lattice is a Kronecker sequence, i times the square roots of the primes
// modulo 1, under one fixed pseudo-random shift for each replicate.
type lattice struct {
	steps    []uint64
	shifts   [replicates][]uint64
	uniforms []float64
}

func newLattice(dim int, stream uint64) lattice {
	l := lattice{uniforms: make([]float64, dim)}
	source := rand.NewPCG(stream, 0x9e3779b97f4a7c15)
	for n := int64(2); len(l.steps) < dim; n++ {
		if !big.NewInt(n).ProbablyPrime(0) {
			continue
		}
		_, fraction := math.Modf(math.Sqrt(float64(n)))
		l.steps = append(l.steps, uint64(fraction*0x1p53)<<11)
		for r := range l.shifts {
			l.shifts[r] = append(l.shifts[r], source.Uint64())
		}
	}
	return l
}

// node returns a point strictly inside the unit cube. It is valid until the
// next call.
func (l lattice) node(i int, replicate int8) []float64 {
	for k, step := range l.steps {
		u := (float64((uint64(i)*step+l.shifts[replicate][k])>>13) + 0.5) * 0x1p-51
		// The tent map makes the integrand periodic.
		l.uniforms[k] = 2 * min(u, 1-u)
	}
	return l.uniforms
}
