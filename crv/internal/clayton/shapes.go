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

// A shapeSample is a weighted sample of shapes, in independent replicates of one length.
type shapeSample struct {
	*Copula
	shapes []shape
}

// newShapeSample draws the shapes and rakes their weights, so that they give the controls
// their exact values. Where the marginal has a near-atom the controls are too noisy to
// help, and the weights stay as drawn. The seed is fixed: the result depends on
// the model alone.
func (c *Copula) newShapeSample(ctx context.Context) (*shapeSample, error) {
	known, err := c.newControls(ctx)
	if err != nil {
		return nil, err
	}
	shapes, weights, features, err := c.drawShapes(ctx, &known)
	if err != nil {
		return nil, err
	}
	// The two sets of weights are compared at a few sizes that span the bulk of the sums.
	sizes := floats.LogSpan(make([]float64, 7), c.typicalSize()/2, min(1/known.firstRate, 0.9*float64(c.dim)*c.upper))
	var best *shapeSample
	var least float64
	for _, adjust := range []func(kept []float64) []float64{
		func(kept []float64) []float64 { return kept },
		func(kept []float64) []float64 { return rake(kept, features) },
	} {
		weighted, err := c.weigh(ctx, shapes, weights, adjust)
		if err != nil {
			return nil, err
		}
		tailError, err := weighted.meanTailError(ctx, sizes)
		if err != nil {
			return nil, err
		}
		if best == nil || tailError < least {
			best, least = weighted, tailError
		}
	}
	return best, nil
}

// drawShapes returns the shapes with their weights up to a factor. A row of
// features holds 1 and the controls' relative values, and should have mean 1.
func (c *Copula) drawShapes(ctx context.Context, known *controls) ([]shape, []float64, *mat.Dense, error) {
	// The work goes with the coordinates that count, and at small θ few do.
	// A lattice gets a fixed budget of such work, within limits on its points.
	const budget, overhead, minPoints, maxPoints = 12000, 20, 24, 400
	effectiveDim := float64(c.dim) * min(max(c.theta, 0.1), 1)
	rule := newLattice(min(int(budget/(effectiveDim+overhead))+minPoints, maxPoints), c.dim+1)
	n := replicates * 2 * rule.n
	shapes, weights, features := make([]shape, n), make([]float64, n), mat.NewDense(n, 1+len(known.exact), nil)
	err := inParallel(ctx, replicates, func(r int) {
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
func (c *Copula) weigh(
	ctx context.Context, shapes []shape, weights []float64, adjust func(kept []float64) []float64,
) (*shapeSample, error) {
	weighted, each, kappa := &shapeSample{c, slices.Clone(shapes)}, len(shapes)/replicates, c.ExtremalCoefficient()
	return weighted, inParallel(ctx, replicates+1, func(r int) {
		kept := slices.Clone(weights)
		clear(kept[r*each : min((r+1)*each, len(kept))])
		floats.Scale(1/floats.Sum(kept), kept)
		for i, w := range adjust(kept) {
			weighted.shapes[i].weights[r] = kappa * w
		}
	})
}

// meanTailError is the mean relative error of the tail at sizes in geometric progression.
func (c *shapeSample) meanTailError(ctx context.Context, sizes []float64) (float64, error) {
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
	ratios, ratioSum := c.descend(largest, uniforms[1:])
	// The two laws of the Eᵢ/M have densities in the ratio 1 to plain.
	logTilted, _ := math.Lgamma(d + c.a)
	logPlain, _ := math.Lgamma(d)
	plain := c.ExtremalCoefficient() * math.Exp(c.a*math.Log(ratioSum)+c.logGamma+logPlain-logTilted)
	return ratios, 1 / (1 + plain)
}

// descend draws the other exponentials in decreasing order, so that the first
// uniforms, which a lattice covers best, matter most. ratioSum is Σ Eᵢ/M.
func (c *Copula) descend(largest float64, uniforms []float64) (ratios []float64, ratioSum float64) {
	ratios, ratioSum = append(make([]float64, 0, c.dim), 1), 1
	logChance := logOneMinusExp(largest)
	for k, u := range uniforms {
		logChance += math.Log(u) / float64(len(uniforms)-k)
		ratio := -logOneMinusExp(-logChance) / largest
		ratios, ratioSum = append(ratios, math.Exp(-c.a*math.Log(ratio))), ratioSum+ratio
	}
	return ratios, ratioSum
}

// tails estimates ν(Σsᵢ > s) at increasing sizes. A shape exceeds s as long as
// U(largest) is below a root, so the tail is the weighted sum of the roots.
func (c *shapeSample) tails(ctx context.Context, sizes []float64) ([]estimate, error) {
	targets, steps := make([]target, len(sizes)), c.steps()
	for i, s := range sizes {
		const lowestLevel = -700 // its exponential is still a normal float64
		low, high := c.exactLevel(s), c.exactLevel(s/float64(c.dim))
		targets[i] = target{math.Log(s), max(low, lowestLevel), max(high, lowestLevel), linearRange}
		for _, step := range steps {
			// A shape's sum levels off at a step, and no line may pass through that.
			targets[i].linearRange = min(targets[i].linearRange, math.Abs(math.Log(s/step))/100)
		}
	}
	var sums [replicates][][replicates + 1]float64
	each := len(c.shapes) / replicates
	err := inParallel(ctx, replicates, func(r int) { sums[r] = c.sumRoots(c.shapes[r*each:(r+1)*each], targets) })
	if err != nil {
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

// sumRoots sums the shapes' roots for each target, under each set of weights.
func (c *Copula) sumRoots(shapes []shape, targets []target) [][replicates + 1]float64 {
	sums := make([][replicates + 1]float64, len(targets))
	var start secant
	for _, s := range shapes {
		search := start
		for i, g := range targets {
			floats.AddScaled(sums[i][:], math.Exp(search.solve(c, s.ratios, g, i == 0)), s.weights[:])
			if i == 0 {
				start = search
			}
		}
	}
	return sums
}
