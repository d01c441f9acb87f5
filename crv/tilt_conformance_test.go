package crv_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/vector"
	"github.com/crvsim/crvsim/posterior"
)

func TestEveryTiltedLaw(t *testing.T) {
	custom, err := crv.FromKernel("fading", mustParse(t, "gengamma:sigma=-3").Marginal(), 2, fading{})
	require.NoError(t, err)
	for _, m := range append(kernelCases(t), custom) {
		part := &vector.Of(m).Parts[0]
		latent, law := part.Kernel.(kernel.Tilter).Tilted(part.Source)
		if law == nil {
			_, err := posterior.New(m, posterior.Data{}, posterior.Options{})
			assert.ErrorContains(t, err, "crv.TiltedKernel")
			assert.Contains(t, m.String(), "custom", "every family has a tilted law")
			continue
		}
		t.Run(m.String(), func(t *testing.T) {
			checkTiltedIntegrals(t, m, part, latent.Times(part.Weight*m.Mass()), law)
			checkCountChances(t, law)
			checkTiltedDraws(t, law, -1, 3)
		})
	}
}

// tiltedAt returns log E xⁿe⁻ˣ and the tilted mean, for some counts.
func tiltedAt(law kernel.Tilted, logRate float64, logSizes *kernel.Nodes, counts ...float64) (logs, means []kernel.Nodes) {
	logs, means = make([]kernel.Nodes, len(counts)), make([]kernel.Nodes, len(counts))
	law.Moments(counts)(logRate, logSizes, logs, means)
	for k := 1; k < len(logs); k++ {
		for node := range logs[k] {
			logs[k][node] += logs[0][node]
		}
	}
	return logs, means
}

// checkTiltedIntegrals finds the Laplace exponent and the mixed moments by a plain rule over the size.
func checkTiltedIntegrals(t *testing.T, m crv.Model, part *vector.Part, latent crv.Measure, law kernel.Tilted) {
	const logTinyRate = -60
	lambda := make([]float64, m.Dim())
	copy(lambda, []float64{0.1, 0.7})
	var exponent, mean, square, product float64
	for _, term := range levy.Terms(latent) {
		for from := -12.0; from < 40; from++ {
			var ys, weights, logSizes kernel.Nodes
			quad.Legendre{}.FixedLocations(ys[:], weights[:], from, from+1)
			for node, y := range ys {
				logSizes[node] = term.LogScale + term.LogSize(y)
			}
			first, _ := tiltedAt(law, math.Log(lambda[0]*part.Factor(0)), &logSizes, 0)
			second, _ := tiltedAt(law, math.Log(lambda[1]*part.Factor(1)), &logSizes, 0)
			plain, _ := tiltedAt(law, logTinyRate, &logSizes, 0, 1, 2)
			for node, y := range ys {
				weight, given := weights[node]*term.Weight*math.Exp(term.Density.Log(y)), math.Exp(plain[1][node]-logTinyRate)
				if weight > 0 {
					exponent -= weight * math.Expm1(first[0][node]+second[0][node])
					mean, product = mean+weight*given, product+weight*given*given
					square += weight * math.Exp(plain[2][node]-2*logTinyRate)
				}
			}
		}
	}
	const tolerance = 1e-9
	factor := part.Factor(0)
	assert.InEpsilon(t, m.LaplaceExponent(lambda), exponent, tolerance, "Laplace exponent")
	assert.InEpsilon(t, m.MarginalOf(0).Moment(1), factor*mean, tolerance, "mean")
	assert.InEpsilon(t, m.MarginalOf(0).Moment(2), factor*factor*square, tolerance, "variance")
	assert.InEpsilon(t, m.Covariance(0, 1), factor*part.Factor(1)*product, tolerance, "covariance")
}

func sizesNearOne() (logSizes kernel.Nodes) {
	for node := range logSizes {
		logSizes[node] = 1.1 + 0.05*float64(node)
	}
	return logSizes
}

// checkCountChances adds up the chances of all counts, and holds each mean against a ratio of them.
func checkCountChances(t *testing.T, law kernel.Tilted) {
	const logRate = -3.5
	counts, logSizes := make([]float64, 30), sizesNearOne()
	for k := range counts {
		counts[k] = float64(k)
	}
	logs, means := tiltedAt(law, logRate, &logSizes, counts...)
	_, sparse := tiltedAt(law, logRate, &logSizes, 0, 7)
	for node := range logSizes {
		total := 0.0
		for k, count := range counts {
			total += math.Exp(logs[k][node]) / math.Gamma(count+1)
			if k > 0 {
				require.InEpsilon(t, math.Exp(logs[k][node]-logs[k-1][node]), means[k-1][node], 1e-10, "mean after %d", k-1)
			}
		}
		require.InDelta(t, 1, total, 1e-9, "total chance")
		require.InEpsilon(t, means[7][node], sparse[1][node], 1e-12)
	}
}

// checkTiltedDraws takes counts that are usual at a rate, and counts that are far too low or high.
// The law's own moments give the standard errors, and the mean of e⁻ˣ.
func checkTiltedDraws(t *testing.T, law kernel.Tilted, logRates ...float64) {
	const draws = 300
	random, logSizes := rand.New(rand.NewPCG(5, 6)), sizesNearOne()
	for _, logRate := range logRates {
		counts := []float64{0, 1, 2, 28, 29}
		logs, means := tiltedAt(law, logRate, &logSizes, counts...)
		doubled, _ := tiltedAt(law, logRate+math.Ln2, &logSizes, counts...)
		for _, k := range []int{0, 1, 3} {
			var mean, laplace float64
			for range draws {
				x := math.Exp(law.LogDraw(logRate, logSizes[0], counts[k], random))
				mean, laplace = mean+x/draws, laplace+math.Exp(-x)/draws
			}
			want := means[k][0]
			variance := max(want*(means[k+1][0]-want), 0)
			assert.InDelta(t, want, mean, 5*math.Sqrt(variance/draws)+1e-12*want, "count %g at the log-rate %g", counts[k], logRate)
			want = math.Exp(doubled[k][0] - logs[k][0] - counts[k]*math.Ln2)
			assert.InDelta(t, want, laplace, 5*math.Sqrt(max(want*(1-want), 0)/draws)+1e-12, "count %g at the log-rate %g", counts[k], logRate)
		}
	}
}

// After a count of 0 at a huge rate, a coordinate is often so small that the tilt leaves it alone.
func TestTiltedClaytonDrawsAtAHugeRate(t *testing.T) {
	part := &vector.Of(mustParse(t, "clayton:d=2,theta=2")).Parts[0]
	_, law := part.Kernel.(kernel.Tilter).Tilted(part.Source)
	checkTiltedDraws(t, law, 60)
}

// flawed is a fading kernel with a fault in its tilted law.
type flawed struct {
	fading
	moment    func(right, logSize, logRate float64, n int) float64
	drawShift float64
}

func (k flawed) LogTiltedMoment(logSize, logRate float64, n int) float64 {
	right := k.fading.LogTiltedMoment(logSize, logRate, n)
	if k.moment == nil {
		return right
	}
	return k.moment(right, logSize, logRate, n)
}

func (k flawed) LogTiltedDraw(logSize, logRate float64, n int, random *rand.Rand) float64 {
	return k.fading.LogTiltedDraw(logSize, logRate, n, random) + k.drawShift
}

func TestAFlawedTiltedKernelIsRefused(t *testing.T) {
	sizes := mustParse(t, "gamma").Marginal()
	for message, k := range map[string]flawed{
		"by Laplace":       {moment: func(right, _, _ float64, _ int) float64 { return 1.001 * right }},
		"by Moment":        {moment: func(right, _, _ float64, n int) float64 { return right + 0.01*float64(n) }},
		"its slope":        {moment: func(right, _, _ float64, n int) float64 { return right + truth(n > 2) }},
		"a tiny rate":      {moment: func(right, _, _ float64, _ int) float64 { return math.Log(math.Exp(right)) }},
		"in logarithms":    {moment: func(right, _, logRate float64, _ int) float64 { return right + 0*math.Exp(logRate) }},
		"by LogTiltedDraw": {drawShift: 0.5},
	} {
		_, err := crv.FromKernel("flawed", sizes, 2, k)
		assert.ErrorContains(t, err, message)
	}

	// A gap that those checks miss still gives an error, and no number.
	gap := flawed{moment: func(right, logSize, _ float64, n int) float64 {
		if n == 5 && logSize < -3 {
			return math.NaN()
		}
		return right
	}}
	m, err := crv.FromKernel("gap", sizes, 2, gap)
	require.NoError(t, err)
	given, err := posterior.New(m, posterior.Data{Counts: [][]int{{5, 1}}}, posterior.Options{})
	require.NoError(t, err)
	_, err = given.Predict(t.Context())
	assert.Error(t, err)
}
