package clayton

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

const (
	replicates = 8
	// confidence turns a standard error into an error bound. Student's t with
	// 7 degrees of freedom passes it 3 times in 1000.
	confidence = 4.5
	// rootError bounds what the roots' tolerance does to the tail.
	rootError = 1e-7
)

// A shape is a jump without its size: the ratios U(sⱼ)/U(largest), increasing from 1.
type shape struct {
	ratios []float64
	weight float64
}

// A cloud is a weighted sample of shapes, whose weights sum to κ.
type cloud []shape

// newClouds returns independent replicates. Their seed is fixed, so that the
// result depends on the model alone.
func (c *Copula) newClouds() (clouds [replicates]cloud) {
	rule := newLattice(min(16000/(c.dim+12)+16, 1000), c.dim)
	inParallel(replicates, func(r int) { clouds[r] = c.newCloud(rule, rand.New(rand.NewPCG(1, uint64(r)))) })
	return clouds
}

// newCloud draws half its shapes from their own law and half without the tilt
// Mᵃ, and weights them to suit. At small θ the shapes with several large
// coordinates are rare, but they make the tail of the sum.
func (c *Copula) newCloud(rule lattice, random *rand.Rand) (shapes cloud) {
	d, kappa := float64(c.dim), c.Crowding()
	logTilted, _ := math.Lgamma(d + c.a)
	logPlain, _ := math.Lgamma(d)
	shift, u := make([]float64, c.dim), make([]float64, c.dim)
	total := 0.0
	for _, tilted := range [2]bool{true, false} {
		for k := range shift {
			shift[k] = random.Float64()
		}
		for i := range rule.n {
			rule.point(i, shift, u)
			largest := -logOneMinusExp(-math.Log(min(u[0], 1-0x1p-53)) / d)
			if tilted {
				largest = math.Exp(quantile(c.above(), min(u[0], 1-1e-12)))
			}
			ratios, bulk := c.descend(largest, u[1:])
			// The two laws of Eᵢ/M have densities in the ratio 1 to plain.
			plain := kappa * math.Exp(c.a*math.Log(bulk)+c.logGamma+logPlain-logTilted)
			shapes = append(shapes, shape{ratios, 1 / (1 + plain)})
			total += 1 / (1 + plain)
		}
	}
	for i := range shapes {
		shapes[i].weight *= kappa / total
	}
	return shapes
}

// descend draws the other exponentials in decreasing order, so that the first
// uniforms, which a lattice covers best, matter most. bulk is Σ Eᵢ/M.
func (c *Copula) descend(largest float64, uniforms []float64) (ratios []float64, bulk float64) {
	ratios, bulk = append(make([]float64, 0, c.dim), 1), 1
	logChance := logOneMinusExp(largest)
	for k, u := range uniforms {
		logChance += math.Log(u) / float64(len(uniforms)-k)
		share := -logOneMinusExp(-logChance) / largest
		ratios, bulk = append(ratios, math.Exp(-c.a*math.Log(share))), bulk+share
	}
	return ratios, bulk
}

// sampledTails estimates ν(Σsᵢ > s) at increasing sizes. A shape exceeds s as
// long as U(largest) is below a root, so the tail is the weighted sum of the roots.
func (c *Copula) sampledTails(clouds *[replicates]cloud, sizes []float64) []estimate {
	goals := make([]goal, len(sizes))
	for i, s := range sizes {
		goals[i] = goal{math.Log(s), max(c.exactLevel(s), -700), max(c.exactLevel(s/float64(c.dim)), -700)}
	}
	tails := make([][replicates]float64, len(sizes))
	inParallel(replicates, func(r int) {
		sums := make([]float64, len(sizes))
		var start secant
		for _, s := range clouds[r] {
			search := start
			for i, g := range goals {
				sums[i] += s.weight * math.Exp(search.solve(c, s.ratios, g, i == 0))
				if i == 0 {
					start = search
				}
			}
		}
		for i, sum := range sums {
			tails[i][r] = sum
		}
	})
	estimates := make([]estimate, len(sizes))
	for i := range tails {
		mean := stat.Mean(tails[i][:], nil)
		for r := range tails[i] {
			tails[i][r] /= mean
		}
		estimates[i] = estimate{mean, rootError + confidence*stat.StdDev(tails[i][:], nil)/math.Sqrt(replicates)}
	}
	return estimates
}

// logSum is log Σsⱼ for a shape whose largest coordinate is at the given level.
func (c *Copula) logSum(ratios []float64, level float64) float64 {
	tail := math.Exp(level)
	sum := c.size.At(tail)
	negligible := 1e-9 * sum / float64(len(ratios))
	for _, ratio := range ratios[1:] {
		x := c.size.At(tail * ratio)
		if x <= negligible {
			break
		}
		sum += x
	}
	return math.Log(sum)
}

// A goal is a value of logSum, with levels between which every shape meets it.
type goal struct{ logSum, low, high float64 }

// A secant is the last point tried on a shape's curve, and the slope there.
type secant struct{ level, logSum, slope float64 }

// solve returns the level at which the shape meets the goal. It starts from the
// line that the last search left, which may belong to another shape.
func (s *secant) solve(c *Copula, ratios []float64, g goal, newShape bool) float64 {
	low, high := g.low, g.high
	next := func() float64 { return s.level + (g.logSum-s.logSum)/s.slope }
	level := min(max(next(), low), high)
	if !(s.slope < 0) || math.IsNaN(level) {
		level = (low + high) / 2
	}
	for try := 1; ; try++ {
		logSum := c.logSum(ratios, level)
		if slope := (logSum - s.logSum) / (level - s.level); slope < 0 && !math.IsInf(slope, 0) && (try > 1 || !newShape) {
			s.slope = slope
		}
		s.level, s.logSum = level, logSum
		if logSum > g.logSum {
			low = level
		} else {
			high = level
		}
		guess, miss := next(), math.Abs(logSum-g.logSum)
		settled := max(miss, math.Abs(guess-level)) < 1e-7 || try > 1 && max(miss, math.Abs(guess-level)) < 1e-4
		switch {
		case settled && guess >= low && guess <= high:
			return guess
		case !(high-low > 1e-10):
			return level
		case guess > low && guess < high && (try < 6 || try%2 == 0):
			level = guess
		default:
			level = (low + high) / 2
		}
	}
}
