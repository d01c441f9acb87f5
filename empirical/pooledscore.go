package empirical

import (
	"math"
	"slices"
)

// A score is one atom's share of the two costs whose ratio gives the index: half
// of W*₂² to the comonotone vector, from the measure itself and from independent
// coordinates.
type score struct {
	distance, independent float64
	square                float64 // the squared norm of the jump
}

// excess is positive if the atom speaks for a lower index than this one.
func (s score) excess(index float64) float64 { return s.distance - (1-index)*s.independent }

// A scorer holds dual potentials. The cross term ∫Q₊Q of the index is the least
// value of ∫f(Σs) + (Σg(sᵢ))/d over pairs with f(x) + g(y) ≥ xy, and the best pair
// integrates the transport map and its inverse. So both costs are sums over the
// atoms, in which an error of the map counts only at second order.
type scorer struct {
	dim                      int
	ofSum, ofCoordinate      potential
	ofLoneJump, ofItsPartner potential // the same for independent coordinates
}

// newScorer takes the positive sums and coordinates in increasing order.
func newScorer(sums, coordinates []float64, dim int) *scorer {
	s := &scorer{dim: dim}
	s.ofSum, s.ofCoordinate = fitPotentials(sums, coordinates, dim)
	s.ofLoneJump, s.ofItsPartner = fitPotentials(coordinates, coordinates, dim)
	return s
}

// score scores a jump, whose coordinates are first divided by unit.
func (s *scorer) score(jump []float64, unit float64) (out score) {
	share, sum := 1/float64(s.dim), 0.0
	for _, x := range jump {
		x /= unit
		if x > 0 {
			sum, out.square = sum+x, out.square+x*x
			out.distance += x*x - share*s.ofCoordinate.at(x)
			out.independent += x*x - share*s.ofItsPartner.at(x) - s.ofLoneJump.at(x)
		}
	}
	out.distance -= s.ofSum.at(sum)
	return out
}

// fitPotentials pairs each of from with the dim values of to that have its rank.
// The map goes through the means of blocks of ranks. One that followed every
// atom would fit their noise, and bias the index down by as much as its spread.
func fitPotentials(from, to []float64, dim int) (f, g potential) {
	// The blocks grow like the noise in a rank, its square root.
	const firstBlock = 16
	var xs, ys []float64
	for rank, length := 0, 0; rank < len(from); rank += length {
		length = int(math.Sqrt(firstBlock * float64(max(rank, firstBlock))))
		xs, ys = append(xs, meanOfRanks(from, rank, length)), append(ys, meanOfRanks(to, dim*rank, dim*length))
	}
	xs, ys = append(xs, 0), append(ys, 0)
	slices.Reverse(xs)
	slices.Reverse(ys)
	// Above the first block the map keeps its ratio, up to the largest partner.
	last, largest := len(xs)-1, to[len(to)-1]
	reached := xs[last] / ys[last] * largest
	xs, ys = append(xs, reached, 2*reached), append(ys, largest, largest)
	return newPotential(xs, ys), newPotential(ys, xs)
}

// meanOfRanks averages so many values from a rank down. Past the smallest they are zero.
func meanOfRanks(increasing []float64, rank, length int) float64 {
	sum := 0.0
	for _, x := range increasing[max(len(increasing)-rank-length, 0):max(len(increasing)-rank, 0)] {
		sum += x
	}
	return sum / float64(length)
}

// A potential is the integral of the broken line through some points.
type potential struct {
	pieces []parabola
	// first holds, for each bucket of sizes, the first piece that reaches into it.
	first []int32
}

type parabola struct{ from, to, value, slope, halfCurvature float64 }

// Sizes are in units of the largest. Those below leastSize add nothing to a sum of squares.
const leastSize = 0x1p-40

// sizeBucket numbers the sizes from leastSize up, 128 to an octave, by their leading bits.
func sizeBucket(x float64) int {
	return max(int(math.Float64bits(x)>>45)-int(math.Float64bits(leastSize)>>45), 0)
}

func newPotential(xs, ys []float64) (p potential) {
	value := 0.0
	for k := range len(xs) - 1 {
		// A piece of no width is where the line rises straight up.
		if width := xs[k+1] - xs[k]; width > 0 && xs[k+1] > leastSize {
			for len(p.first) <= sizeBucket(xs[k+1]) {
				p.first = append(p.first, int32(len(p.pieces)))
			}
			p.pieces = append(p.pieces, parabola{xs[k], xs[k+1], value, ys[k], (ys[k+1] - ys[k]) / width / 2})
			value += width * (ys[k] + ys[k+1]) / 2
		}
	}
	p.pieces[len(p.pieces)-1].to = math.Inf(1)
	return p
}

func (p *potential) at(x float64) float64 {
	k := p.first[min(sizeBucket(x), len(p.first)-1)]
	for x > p.pieces[k].to {
		k++
	}
	piece := &p.pieces[k]
	h := max(x-piece.from, 0)
	return piece.value + h*(piece.slope+h*piece.halfCurvature)
}
