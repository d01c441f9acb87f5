package clayton_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// alternating is Σ (−1)ʲ C(n, j) f(j), which is accurate for small n.
func alternating(n int, f func(j float64) float64) float64 {
	sum := 0.0
	for j := range n + 1 {
		sum += float64(combin.Binomial(n, j)*(1-2*(j%2))) * f(float64(j))
	}
	return sum
}

func TestLargestCoordinateMatchesInclusionExclusion(t *testing.T) {
	crowding := func(d int, theta float64) float64 {
		m := parse(t, fmt.Sprintf("d=%d,theta=%g", d, theta))
		return series.Parts(m)[0].Size.Tail(1) / m.Marginal().Tail(1)
	}
	for _, theta := range []float64{0.01, 0.3, 1, 1000} {
		for _, d := range []int{2, 6} {
			want := float64(d) * alternating(d-1, func(j float64) float64 { return math.Pow(1+j, -1-1/theta) })
			assert.InEpsilon(t, want, crowding(d, theta), 3e-13, "d = %d, θ = %g", d, theta)
		}
	}
	harmonic := 0.0
	for k := 1000.0; k > 0; k-- {
		harmonic += 1 / k
	}
	assert.InEpsilon(t, harmonic, crowding(1000, 1), 1e-13)
}

func TestJumpsHaveTheJointTail(t *testing.T) {
	for _, c := range []struct {
		theta    float64
		settings string
		sizes    []float64 // 0 leaves a coordinate free
	}{
		{2, "d=2", []float64{0.5, 0.2}},
		{0.3, "d=3,mass=7", []float64{0.01, 0.3, 0.1}},
		{0.01, "d=4", []float64{0, 0, 0.4, 0}},
		{1, "d=6,marginal=beta,c=2", []float64{0.2, 0, 0.05, 0, 0, 0.3}},
		{5, "d=3,marginal=gengamma,sigma=-2", []float64{1, 0.5, 1e-9}},
		{1000, "d=3,marginal=gengamma,sigma=0.5,rate=0", []float64{1, 1.001, 0.999}},
	} {
		m := parse(t, fmt.Sprintf("theta=%g,%s", c.theta, c.settings))
		var tails []float64
		for _, size := range c.sizes {
			if size > 0 {
				tails = append(tails, m.Marginal().Tail(size))
			}
		}
		got, stdErr := meanOverJumps(m, series.Parts(m)[0].Size.Tail(slices.Max(c.sizes)), func(jump []float64) float64 {
			for i, size := range c.sizes {
				if size > 0 && jump[i] <= size {
					return 0
				}
			}
			return 1
		})
		assert.InDelta(t, jointTail(c.theta, tails...), got, 4*stdErr, m.String())
	}
}

func TestFillLogIsTheLogOfFill(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, settings := range []string{"d=4,theta=0.01", "d=4,theta=2,mass=0.01", "d=4,theta=0.5,marginal=gengamma,sigma=-1"} {
		part := series.Parts(parse(t, settings))[0]
		uniforms, jump, logJump := make([]float64, part.Uniforms()), make([]float64, 4), make([]float64, 4)
		for range 200 {
			for i := range uniforms {
				uniforms[i] = []float64{random.Float64(), random.Float64(), 0x1p-54, 1 - 0x1p-53}[random.IntN(4)]
			}
			arrival := random.Float64()
			size := part.Size.InverseTail(arrival)
			part.Fill(arrival, size, uniforms, jump)
			part.FillLog(arrival, math.Log(size), uniforms, logJump)
			require.Equal(t, size, slices.Max(jump))
			for i, x := range jump {
				require.InDelta(t, x, math.Exp(logJump[i]), 1e-11*x+1e-300, settings)
			}
		}
		assert.Zero(t, testing.AllocsPerRun(10, func() { part.Fill(0.5, 1, uniforms, jump) }))
	}
}

// A coordinate with tail u is in a jump whose tails all pass t with a chance
// that inclusion and exclusion gives.
func TestMomentsBelowASizeMatchADirectIntegral(t *testing.T) {
	for _, marginal := range []string{"gamma", "gengamma,sigma=0.5", "gengamma,sigma=-3", "beta,c=0.5"} {
		for _, theta := range []float64{0.01, 0.7, 50} {
			m := parse(t, fmt.Sprintf("d=4,theta=%g,marginal=%s", theta, marginal))
			part, law := series.Parts(m)[0], m.Marginal()
			for _, size := range []float64{1e-30, 0.01, 0.9} {
				for k := 1; k <= 2; k++ {
					want, _ := quad.Adaptive(func(logShare float64) float64 {
						x := size * math.Exp(logShare)
						ratio := min(math.Pow(law.Tail(x)/law.Tail(size), theta), 1e300)
						chance := alternating(3, func(j float64) float64 { return math.Pow(1+j*ratio, -1-1/theta) })
						return math.Pow(x, float64(k)) * x * law.Density(x) * chance
					}, []float64{-90, -10, -1, -0.01, 0}, 1e-12, 0)
					assert.InDelta(t, math.Log(want), part.LogMomentBelow(k, math.Log(size)), 1e-10, "%v below %g", m, size)
				}
			}
			assert.InDelta(t, math.Log(law.Moment(1)), part.LogMomentBelow(1, math.Inf(1)), 1e-12)
		}
	}
}

func TestSimulatedCoordinatesAreGamma(t *testing.T) {
	const n = 10_000
	for _, settings := range []string{"d=2,theta=2,mass=0.05", "d=3,theta=0.1,mass=1", "d=5,theta=1,mass=3"} {
		m := parse(t, settings)
		sampler, err := sim.New(m, sim.Options{Seed: 1})
		require.NoError(t, err)
		rows, err := sampler.Sample(context.Background(), n)
		require.NoError(t, err)
		for j := range m.Dim() {
			chances := make([]float64, n)
			for i := range chances {
				chances[i] = mathext.GammaIncReg(m.Mass(), rows[i*m.Dim()+j])
			}
			slices.Sort(chances)
			distance := 0.0
			for i, chance := range chances {
				distance = max(distance, math.Abs(chance-(float64(i)+0.5)/n))
			}
			// Kolmogorov's statistic passes 2.2 about once in 10,000 times.
			assert.Less(t, distance*math.Sqrt(n), 2.2, "%v, coordinate %d", m, j)
		}
	}
}

func BenchmarkFill(b *testing.B) {
	for _, settings := range []string{"d=2,theta=2", "d=2,theta=0.1", "d=10,theta=1", "d=100,theta=1,marginal=gengamma,sigma=0.5"} {
		b.Run(settings, func(b *testing.B) {
			m := parse(b, settings)
			part, random, jump := series.Parts(m)[0], rand.New(rand.NewPCG(1, 1)), make([]float64, m.Dim())
			uniforms := make([]float64, 1<<16+part.Uniforms())
			for i := range uniforms {
				uniforms[i] = random.Float64()
			}
			for i := 0; b.Loop(); i += 7 {
				part.Fill(10*uniforms[i*5&0xffff], 1, uniforms[i&0xffff:][:part.Uniforms()], jump)
			}
		})
	}
}
