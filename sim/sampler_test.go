package sim

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

func mustParse(t require.TestingT, text string) crv.Model {
	m, err := crv.Parse(text)
	require.NoError(t, err)
	return m
}

func mustSample(t *testing.T, text string, opt Options, n int) []float64 {
	t.Helper()
	opt.FixedSeed = true
	s, err := New(mustParse(t, text), opt)
	require.NoError(t, err)
	rows, err := s.Sample(t.Context(), n)
	require.NoError(t, err)
	return rows
}

func column(rows []float64, width, c int) (values []float64) {
	for i := c; i < len(rows); i += width {
		values = append(values, rows[i])
	}
	return values
}

// assertLaw is a Kolmogorov–Smirnov test at level 1e-5, by the DKW inequality.
func assertLaw(t *testing.T, values []float64, cdf func(float64) float64, label string) {
	t.Helper()
	values = slices.Sorted(slices.Values(values))
	n, distance := float64(len(values)), 0.0
	for i, x := range values {
		p := cdf(x)
		distance = max(distance, p-float64(i)/n, float64(i+1)/n-p)
	}
	assert.Less(t, distance, math.Sqrt(math.Log(2/1e-5)/(2*n)), label)
}

func gammaCDF(shape float64) func(float64) float64 {
	return func(x float64) float64 { return mathext.GammaIncReg(shape, x) }
}

// assertLaplace compares the joint Laplace transform at λ, within five standard errors.
func assertLaplace(t *testing.T, m crv.Model, rows, lambda []float64) {
	t.Helper()
	n, mean := float64(len(rows)/m.Dim()), 0.0
	for row := range slices.Chunk(rows, m.Dim()) {
		mean += math.Exp(-floats.Dot(row, lambda)) / n
	}
	want := math.Exp(-m.LaplaceExponent(lambda))
	variance := math.Exp(-m.LaplaceExponent(floats.ScaleTo(make([]float64, len(lambda)), 2, lambda))) - want*want
	assert.InDelta(t, want, mean, 5*math.Sqrt(variance/n), "%s at %v", m, lambda)
}

func TestDefaultDrawsHaveGammaMarginals(t *testing.T) {
	for _, name := range []string{"gamma:rate=1", "independent:d=2", "comonotone:d=2", "additive:d=3,z=0.5", "compound:d=2,phi=1", "compound:d=2,phi=0.01"} {
		for _, mass := range []float64{0.05, 1, 100} {
			text := fmt.Sprintf("%s,mass=%g", name, mass)
			t.Run(text, func(t *testing.T) {
				t.Parallel()
				n := 50_000
				if mass == 100 {
					n = 20_000
				}
				d := mustParse(t, text).Dim()
				assertLaw(t, column(mustSample(t, text, Options{Seed: 1}, n), d, 0), gammaCDF(mass), text)
				series := mustSample(t, text, Options{Truncation: Truncation{Mean: true}, Seed: 1}, n/2)
				assertLaw(t, column(series, d, d-1), gammaCDF(mass), text)
			})
		}
	}
}

func TestStableHalfHasTheLevyLaw(t *testing.T) {
	// ψ(λ) = 2√λ, so P(X ≤ x) = erfc(1/√x).
	rows := mustSample(t, "gengamma:sigma=0.5,rate=0", Options{Seed: 1}, 20_000)
	assertLaw(t, rows, func(x float64) float64 { return math.Erfc(1 / math.Sqrt(x)) }, "stable")
}

func TestEverySeriesHasTheJointLaw(t *testing.T) {
	sum, err := crv.Sum(mustParse(t, "compound:d=3,phi=2"), mustParse(t, "additive:d=3,z=0.4,marginal=beta,c=0.5"))
	require.NoError(t, err)
	models := []crv.Model{sum}
	for _, text := range []string{
		"blocks:sizes=2+1,marginal=stable-beta,c=1,sigma=0.3", "additive:d=3,z=0.7,marginal=gengamma,sigma=-1,mass=2",
		"compound:d=3,phi=2,marginal=gengamma,sigma=-0.5", "compound:d=3,phi=0.05,marginal=gengamma,sigma=0.4,rate=2",
		"additive:d=3,z=0.2,marginal=beta,c=0.01",
		"thinned:d=3,keep=0.5", "thinned:d=3,keep=0.3,marginal=beta,c=1e-3,scale=1+2+0.5", "thinned:d=9,keep=0.1",
		"scored:d=3,scores=gamma,shape=0.5,directing=gengamma,sigma=0.2", "scored:d=2,scores=lognormal,sdlog=0.5,scale=1+2", "scored:d=2,scores=beta,a=1,b=2",
		"hierarchical:d=3,alpha=2,scale=1+1+0.3", "hierarchical:d=3,alpha=0.5,root=gengamma,sigma=0.25",
		"gamma:on=1+2;beta:c=2,on=2+3", "additive:d=2,z=0.5,scale=1+3", "compound:d=2,phi=1,on=1+3,scale=1+2;gamma:on=2", "compound:d=14,phi=0.3",
		"levy:density=exp(-s^2)/s", "gamma:rate=1+x", "additive:d=3,z=x",
	} {
		models = append(models, mustParse(t, text))
	}
	for _, m := range models {
		for _, cut := range []Truncation{{Tolerance: 0.01}, {Jumps: 60}, {Threshold: 1e-3}} {
			s, err := New(m, Options{Truncation: cut, Seed: 1})
			require.NoError(t, err)
			assert.LessOrEqual(t, s.RelativeError(), cmp.Or(cut.Tolerance, 0.1), m)
			rows, err := s.Sample(t.Context(), 20_000)
			require.NoError(t, err)
			for _, lambda := range [][]float64{{1, 0, 0.01}, {0, 0, 2}, {1, 1, 0.01}, {0.5, 0.2, 0.7}} {
				assertLaplace(t, m, rows, append(lambda, make([]float64, m.Dim())...)[3-min(3, m.Dim()):][:m.Dim()])
			}
		}
	}
}

func TestJumpsAreWithinATrillionth(t *testing.T) {
	source := NewSource(1, 0)
	for _, text := range []string{"gamma", "gamma:mass=0.05", "gengamma:sigma=0.9", "gengamma:sigma=-1", "beta:c=0.5", "compound:d=3,phi=1"} {
		p := series.Parts(mustParse(t, text))[0]
		sizes := newSizeLookup(&p, 30, 1, 0, true)
		for range 5000 {
			arrival := math.Exp(3.4 - 20*stream.Uniform(source))
			want := p.Size.InverseTail(arrival)
			require.InDelta(t, want, p.SizeTable().At(arrival), 6e-13*want, "%s at %g", text, arrival)
			require.InDelta(t, want, sizes.vector().At(arrival), 1e-12*want, "%s at %g", text, arrival)
		}
	}
	// Far out, the inverse of E₁ is exp(−t − γ).
	size := series.Parts(mustParse(t, "gamma"))[0].SizeTable()
	for arrival := 40.0; arrival < 680; arrival += 0.37 {
		require.InEpsilon(t, math.Exp(-arrival)*0.5614594835668851698, size.At(arrival), 1e-12, "at %g", arrival)
	}
}

// The remainder is uncorrelated with the kept jumps given the cut, so a draw
// with its mean added lacks exactly the mean squared error in variance.
func TestMeanSquaredErrorIsTheVarianceLeftOut(t *testing.T) {
	for _, cut := range []Truncation{{Jumps: 3}, {Threshold: 0.5}} {
		for _, text := range []string{
			"gamma:mass=4", "additive:d=2,z=0.3,mass=2", "compound:d=2,phi=1,mass=3", "independent:marginal=beta,c=1e-4,mass=3",
			"thinned:d=2,keep=0.5,marginal=beta,c=1e-4,mass=3", "hierarchical:d=2,alpha=1,mass=2", "compound:d=2,phi=1,scale=1+2",
		} {
			m := mustParse(t, text)
			s, err := New(m, Options{Truncation: cut, Seed: 1})
			require.NoError(t, err)
			rows, err := s.Sample(t.Context(), 400_000)
			require.NoError(t, err)
			lacking, scale := 0.0, 0.0
			for c := range m.Dim() {
				mean, variance := stat.MeanVariance(column(rows, m.Dim(), c), nil)
				assert.InEpsilon(t, m.MarginalOf(c).Moment(1), mean, 0.007, text)
				lacking, scale = lacking+m.Covariance(c, c)-variance, scale+m.Covariance(c, c)
			}
			assert.InDelta(t, lacking, s.MeanSquaredError(), 0.015*scale, "%s %+v", text, cut)
		}
	}
}

func TestDrawsDoNotDependOnWorkersOrLength(t *testing.T) {
	for text, opt := range map[string]Options{
		"compound:d=3,phi=1":            {},
		"additive:d=2,z=0.5":            {Path: 3},
		"gamma:mass=10":                 {Truncation: Truncation{Jumps: 100}},
		"hierarchical:d=2,alpha=1":      {Sets: []float64{0.5}, Normalize: true},
		"thinned:d=12,keep=0.2,mass=10": {Truncation: Truncation{Threshold: 0.1}},
	} {
		opt.Seed = 5
		s, err := New(mustParse(t, text), opt)
		require.NoError(t, err)
		n := 2*s.schedule.Block + 5
		long := mustSample(t, text, opt, n)
		opt.Workers = 1
		assert.True(t, slices.Equal(long[:(n-8)*s.Width()], mustSample(t, text, opt, n-8)), text)
		s.schedule.Workers = 7
		var streamed, want bytes.Buffer
		encode := func(dst []byte, rows []float64) []byte {
			dst, _ = binary.Append(dst, binary.LittleEndian, rows)
			return dst
		}
		require.NoError(t, s.Stream(t.Context(), n, encode, &streamed))
		want.Write(encode(nil, long))
		assert.True(t, bytes.Equal(want.Bytes(), streamed.Bytes()), text)
		opt.Seed++
		assert.NotEqual(t, long[:s.Width()], mustSample(t, text, opt, 1), text)
	}
}

func TestBatchesAllocateNothing(t *testing.T) {
	s, err := New(mustParse(t, "compound:d=3,phi=1,on=1+2+3;additive:d=3,z=0.5"), Options{FixedSeed: true})
	require.NoError(t, err)
	f, rows := s.newFiller(), make([]float64, 300)
	source := NewSource(1, 0)
	require.NoError(t, f.fill(source, make([]float64, 30_000))) // builds the tables
	assert.Zero(t, testing.AllocsPerRun(50, func() { _ = f.fill(source, rows) }))
}

// The joint Laplace transform over disjoint sets is the product of the sets' own.
func TestDisjointSetsAreIndependent(t *testing.T) {
	cases := rapid.Custom(func(t *rapid.T) [3]float64 {
		return [3]float64{rapid.Float64Range(0, 1).Draw(t, "z"), rapid.Float64Range(0.1, 5).Draw(t, "mass"), rapid.Float64Range(0.05, 0.7).Draw(t, "share")}
	})
	for seed := range 12 {
		c := cases.Example(seed)
		z, mass, share := c[0], c[1], c[2]
		rows := mustSample(t, fmt.Sprintf("additive:z=%g,mass=%g", z, mass), Options{Sets: []float64{share, 0.3}, Seed: 1}, 10_000)
		exponent := func(l float64) float64 {
			return mass * (share*(z*math.Log1p(2*l)+2*(1-z)*math.Log1p(l)) + 0.3*math.Log1p(l))
		}
		mean := 0.0
		for row := range slices.Chunk(rows, 4) {
			mean += math.Exp(-row[0]-row[1]-row[3]) / 10_000
		}
		want := math.Exp(-exponent(1))
		assert.InDelta(t, want, mean, 5*math.Sqrt((math.Exp(-exponent(2))-want*want)/10_000), "%v", c)
	}
}

func TestNormalizedGammaIsADirichletProcess(t *testing.T) {
	for _, mass := range []float64{0.02, 3} {
		rows := mustSample(t, fmt.Sprintf("additive:z=0.5,mass=%g", mass), Options{Sets: []float64{0.3}, Normalize: true, Seed: 1}, 20_000)
		below := 0.0
		for _, x := range rows {
			if x < 0.01 {
				below += 1 / float64(len(rows))
			}
		}
		assert.InDelta(t, mathext.RegIncBeta(0.3*mass, 0.7*mass, 0.01), below, 0.015, "mass %g", mass)
		assert.InDelta(t, 0.3*0.7/(1+mass), stat.Variance(rows, nil), 0.006, "mass %g", mass)
	}
	for _, text := range []string{"independent:mass=1e-4", "compound:phi=0.001,mass=1e-4"} {
		rows := mustSample(t, text, Options{Sets: []float64{0.25, 0.75}, Normalize: true, Seed: 1}, 5000)
		for row := range slices.Chunk(rows, 4) {
			require.InDelta(t, 1, row[0]+row[2], 1e-15, text)
		}
		assert.InDelta(t, 0.25, stat.Mean(column(rows, 4, 1), nil), 0.03, text)
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	for want, c := range map[string]struct {
		text string
		opt  Options
	}{
		"e+21 jumps":       {"gengamma:sigma=0.9", Options{Truncation: Truncation{Tolerance: 0.01, Drop: true}}},
		"2e+09 jumps":      {"gamma", Options{Truncation: Truncation{Jumps: 2e9}}},
		"at most one of":   {"gamma", Options{Truncation: Truncation{Jumps: 1, Threshold: 1}}},
		"tolerance = 2":    {"gamma", Options{Truncation: Truncation{Tolerance: 2}}},
		"threshold = NaN":  {"gamma", Options{Truncation: Truncation{Threshold: math.NaN()}}},
		"too close to 1":   {"clayton:theta=1,marginal=beta,c=1e-4", Options{Truncation: Truncation{Jumps: 1}}},
		"sum to 1.1":       {"gamma", Options{Sets: []float64{0.5, 0.6}}},
		"share of -1":      {"gamma", Options{Sets: []float64{-1}}},
		"location, is 512": {"beta:c=1+x", Options{Path: 600}},
		"200000 columns":   {"independent:d=200", Options{Path: 1000}},
		"ask for sets":     {"gamma", Options{Normalize: true}},
		"can exceed 1e300": {"gengamma:sigma=0.05,rate=0,mass=1e6", Options{}},
	} {
		_, err := New(mustParse(t, c.text), c.opt)
		assert.ErrorContains(t, err, want)
	}
	s, err := New(mustParse(t, "gengamma:sigma=-1"), Options{Sets: []float64{0.5}, Normalize: true, FixedSeed: true})
	require.NoError(t, err)
	_, err = s.Sample(t.Context(), 100)
	assert.ErrorContains(t, err, "no jumps in coordinate 1")
	s, err = New(mustParse(t, "gamma"), Options{Truncation: Truncation{Jumps: 1e4}, FixedSeed: true})
	require.NoError(t, err)
	_, err = s.Sample(t.Context(), 1e9)
	assert.ErrorContains(t, err, "draws would take")
}

// BenchmarkDraw times one core, set-up apart, for the 100 largest jumps and for the default cut.
func BenchmarkDraw(b *testing.B) {
	for _, text := range []string{
		"gamma:mass=10", "gamma:mass=0.01", "gengamma:sigma=0.9", "gengamma:sigma=-0.3,mass=40", "beta:c=2,mass=10", "additive:d=3,z=0.5,mass=10",
		"compound:d=2,phi=1,mass=10", "compound:d=100,phi=1,mass=10", "thinned:d=3,keep=0.5,mass=10", "scored:d=3,scores=gamma,shape=0.5,mass=10",
		"hierarchical:d=3,alpha=2,mass=10", "gamma:rate=1+x,mass=10", "beta:c=1+x,mass=10", "additive:d=3,z=x,mass=10", "gamma:on=1+2;beta:c=2,on=2+3",
	} {
		for _, jumps := range []int{100, 0} {
			b.Run(fmt.Sprint(text, "/", jumps), func(b *testing.B) {
				model, start := mustParse(b, text), time.Now()
				s, err := New(model, Options{Truncation: Truncation{Jumps: jumps}, FixedSeed: true})
				require.NoError(b, err)
				f, source, rows := s.newFiller(), NewSource(1, 0), make([]float64, s.Width()*s.batch*8)
				require.NoError(b, f.fill(source, rows))
				setUp := time.Since(start)
				for b.Loop() {
					_ = f.fill(source, rows)
				}
				perDraw := float64(b.Elapsed()) / float64(b.N*s.batch*8)
				b.ReportMetric(perDraw, "ns/draw")
				b.ReportMetric(s.JumpsPerDraw(), "jumps")
				b.ReportMetric(setUp.Seconds()*1e3, "ms-set-up")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
