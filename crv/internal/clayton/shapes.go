package clayton

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	replicates = 8
	// confidence turns a standard error into an error bound. Student's t with
	// 7 degrees of freedom passes it 3 times in 1000.
	confidence = 4.5
	// rootError bounds what the roots' tolerance does to the tail.
	rootError = 4e-7
)

// A shape is a jump without its size.
type shape struct {
	// ratios are U(sⱼ)/U(largest), increasing from 1.
	ratios []float64
	// weights[r] leaves out replicate r, for the jackknife; the last leaves out none.
	weights [replicates + 1]float64
}

// A cloud is a weighted sample of shapes, in independent replicates of one length.
type cloud struct {
	*Copula
	shapes []shape
}

// newCloud draws the shapes and rakes their weights, so that they give the probes
// their exact values. Where the marginal has a cliff the probes are too noisy to
// help, and the weights stay as drawn. The seed is fixed: the result depends on
// the model alone.
func (c *Copula) newCloud(ctx context.Context) (*cloud, error) {
	known, err := c.newProbes(ctx)
	if err != nil {
		return nil, err
	}
	shapes, weights, features, err := c.drawShapes(ctx, &known)
	if err != nil {
		return nil, err
	}
	sizes := floats.LogSpan(make([]float64, 7), c.typicalSize()/2, min(1/known.firstRate, 0.9*float64(c.dim)*c.upper))
	var best *cloud
	var least float64
	for _, adjust := range []func(kept []float64) []float64{
		func(kept []float64) []float64 { return kept },
		func(kept []float64) []float64 { return rake(kept, features) },
	} {
		weighted, err := c.weigh(ctx, shapes, weights, adjust)
		if err != nil {
			return nil, err
		}
		roughness, err := weighted.roughness(ctx, sizes)
		if err != nil {
			return nil, err
		}
		if best == nil || roughness < least {
			best, least = weighted, roughness
		}
	}
	return best, nil
}

// drawShapes returns the shapes with their weights up to a factor. A row of
// features holds 1 and the probes' shares, and should have mean 1.
func (c *Copula) drawShapes(ctx context.Context, known *probes) (shapes []shape, weights []float64, features *mat.Dense, err error) {
	// The work goes with the coordinates that count, and at small θ few do.
	busy := float64(c.dim) * min(max(c.theta, 0.1), 1)
	rule := newLattice(min(int(12000/(busy+20))+24, 400), c.dim+1)
	n := replicates * 2 * rule.n
	shapes, weights, features = make([]shape, n), make([]float64, n), mat.NewDense(n, 1+len(known.exact), nil)
	err = inParallel(ctx, replicates, func(r int) {
		random := rand.New(rand.NewPCG(1, uint64(r)))
		shift, u := make([]float64, c.dim+1), make([]float64, c.dim+1)
		for half, tilted := range [2]bool{true, false} {
			for k := range shift {
				shift[k] = random.Float64()
			}
			for point := range rule.n {
				i := (2*r+half)*rule.n + point
				rule.point(point, shift, u)
				shapes[i].ratios, weights[i] = c.drawShape(tilted, u[1:])
				row := features.RawRowView(i)
				known.measure(c, shapes[i].ratios, u[0], row[1:])
				floats.Scale(c.ExtremalCoefficient(), row[1:])
				row[0] = 1
			}
		}
	})
	return shapes, weights, features, err
}

// weigh gives the shapes each set of weights: those that it keeps, scaled to sum
// to 1, adjusted, and times κ.
func (c *Copula) weigh(ctx context.Context, shapes []shape, weights []float64, adjust func(kept []float64) []float64) (*cloud, error) {
	weighted, each, kappa := &cloud{c, slices.Clone(shapes)}, len(shapes)/replicates, c.ExtremalCoefficient()
	return weighted, inParallel(ctx, replicates+1, func(r int) {
		kept := slices.Clone(weights)
		clear(kept[r*each : min((r+1)*each, len(kept))])
		floats.Scale(1/floats.Sum(kept), kept)
		for i, w := range adjust(kept) {
			weighted.shapes[i].weights[r] = kappa * w
		}
	})
}

// roughness is the mean relative error of the tail at sizes in geometric progression.
func (c *cloud) roughness(ctx context.Context, sizes []float64) (float64, error) {
	tails, err := c.tails(ctx, sizes)
	var samples []sample
	for i, tail := range tails {
		samples = append(samples, sample{tail, sizes[i], sizes[i]})
	}
	return meanError(samples, bySize), err
}

// drawShape draws from the shapes' own law or from that without the tilt Mᵃ, and
// returns the weight for an even mixture of the two. At small θ the shapes with
// several large coordinates are rare, but they make the tail of the sum.
func (c *Copula) drawShape(tilted bool, uniforms []float64) (ratios []float64, weight float64) {
	d, chance := float64(c.dim), min(uniforms[0], 1-1e-12)
	largest := -logOneMinusExp(-math.Log(chance) / d)
	if tilted {
		largest = math.Exp(quantile(c.above(), chance))
	}
	ratios, bulk := c.descend(largest, uniforms[1:])
	// The two laws of the Eᵢ/M have densities in the ratio 1 to plain.
	logTilted, _ := math.Lgamma(d + c.a)
	logPlain, _ := math.Lgamma(d)
	plain := c.ExtremalCoefficient() * math.Exp(c.a*math.Log(bulk)+c.logGamma+logPlain-logTilted)
	return ratios, 1 / (1 + plain)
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

// tails estimates ν(Σsᵢ > s) at increasing sizes. A shape exceeds s as long as
// U(largest) is below a root, so the tail is the weighted sum of the roots.
func (c *cloud) tails(ctx context.Context, sizes []float64) ([]estimate, error) {
	goals, steps := make([]goal, len(sizes)), c.steps()
	for i, s := range sizes {
		goals[i] = goal{math.Log(s), max(c.exactLevel(s), -700), max(c.exactLevel(s/float64(c.dim)), -700), shortReach}
		for _, step := range steps {
			// A shape's sum levels off at a step, and no line may pass through that.
			goals[i].reach = min(goals[i].reach, math.Abs(math.Log(s/step))/100)
		}
	}
	var sums [replicates][][replicates + 1]float64
	each := len(c.shapes) / replicates
	if err := inParallel(ctx, replicates, func(r int) { sums[r] = c.sumRoots(c.shapes[r*each:(r+1)*each], goals) }); err != nil {
		return nil, err
	}
	estimates := make([]estimate, len(sizes))
	for i := range estimates {
		var tails [replicates + 1]float64
		for r := range sums {
			floats.Add(tails[:], sums[r][i][:])
		}
		value := tails[replicates]
		floats.Scale(1/value, tails[:])
		jackknife := stat.StdDev(tails[:replicates], nil) * (replicates - 1) / math.Sqrt(replicates)
		estimates[i] = estimate{value, rootError + confidence*jackknife}
	}
	return estimates, nil
}

// sumRoots sums the shapes' roots for each goal, under each set of weights.
func (c *Copula) sumRoots(shapes []shape, goals []goal) [][replicates + 1]float64 {
	sums := make([][replicates + 1]float64, len(goals))
	var start secant
	for _, s := range shapes {
		search := start
		for i, g := range goals {
			floats.AddScaled(sums[i][:], math.Exp(search.solve(c, s.ratios, g, i == 0)), s.weights[:])
			if i == 0 {
				start = search
			}
		}
	}
	return sums
}
