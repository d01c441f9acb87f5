package posterior

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/sim"
)

func forecast(t *testing.T, text string, data Data, draws int, observations ...int) Forecast {
	f, err := given(t, text, data).Forecast(t.Context(), observations, ForecastOptions{Draws: draws, Seed: 1})
	require.NoError(t, err, text)
	return f
}

// The chances are those of GibbsTypePriors, and the mean is that of BNPdensity.
func TestForecastMeetsThePublishedValues(t *testing.T) {
	for text, chance := range map[string]float64{
		"gengamma:sigma=0.8,mass=0.96":   8.984618037609138e-11,
		"gamma:mass=1.2":                 0.09844487393917364,
		"pitman-yor:sigma=0.8,theta=1.2": 2.562372640654159e-5,
	} {
		f := forecast(t, text, Data{}, 0, 500)
		require.Zero(t, f.Draws, text)
		assert.InEpsilon(t, chance, f.CountLaw[10], 1e-9, text)
		assert.Less(t, f.CountError, 1e-5, text)
	}
	assert.InDelta(t, 42.7094763347433, forecast(t, "gengamma:sigma=0.8,rate=0", Data{}, 0, 100).NewSpecies[0], 1e-9)
}

// restaurant returns the law of the new species under a Pitman–Yor process, one observation at a time.
func restaurant(sigma, theta float64, species, observed, further int) []float64 {
	law := make([]float64, further+1)
	law[0] = 1
	for n := range further {
		for k := n; k >= 0; k-- {
			opens := (theta + sigma*float64(species+k)) / (theta + float64(observed+n))
			law[k], law[k+1] = law[k]*(1-opens), law[k+1]+law[k]*opens
		}
	}
	return law
}

func assertLaw(t *testing.T, want []float64, f Forecast, text string) {
	mean := 0.0
	for k, chance := range want {
		got := 0.0
		if k < len(f.CountLaw) {
			got = f.CountLaw[k]
		}
		assert.InDelta(t, chance, got, f.CountLawError, "%s: %d new species", text, k)
		mean += float64(k) * chance
	}
	assert.InDelta(t, mean, f.NewSpecies[0], f.CountError, text)
}

func TestForecastsFollowPitmansRule(t *testing.T) {
	seen := table(t, "7 / 1 / 0 / 2 / 1")
	for _, c := range []struct {
		sigma, theta float64
		data         Data
	}{
		{0, 0.001, Data{}}, {0, 1e6, Data{}}, {0.95, 0.5, Data{}}, {0, 3, Data{Counts: seen}}, {0.6, 0, Data{Counts: seen}},
		{0.4, 5, Data{Counts: seen}}, {0, 2, Data{Counts: seen, Exposure: []float64{0.01}}},
		{0, 2, Data{Counts: [][]int{{0}}, Exposure: []float64{4}}},
	} {
		text := fmt.Sprintf("pitman-yor:sigma=%g,theta=%g", c.sigma, c.theta)
		p := given(t, text, c.data)
		want := restaurant(c.sigma, c.theta, int(p.seen), int(p.observations[0]), 30)
		exact, err := p.exactForecast(t.Context(), 30)
		require.NoError(t, err, text)
		assertLaw(t, want, exact, text)
		simulated, err := p.simulatedForecast(t.Context(), []int{30}, ForecastOptions{Draws: 3000})
		require.NoError(t, err, text)
		assertLaw(t, want, simulated, text)
	}
}

// The two methods share only the integrals over the size.
func TestTablesMatchTheExactLaw(t *testing.T) {
	for _, text := range []string{"beta:c=2,mass=3", "stable-beta:sigma=0.67,c=0.374,mass=3", "gengamma:sigma=-1,mass=0.8"} {
		p := given(t, text, Data{})
		exact, err := p.exactForecast(t.Context(), 12)
		require.NoError(t, err, text)
		simulated, err := p.simulatedForecast(t.Context(), []int{12}, ForecastOptions{Draws: 400})
		require.NoError(t, err, text)
		assertLaw(t, exact.CountLaw, simulated, text)
	}
}

// One more observation in a group is new with the chance that Predict gives, whichever groups go first.
func TestForecastOfOneObservationIsThePrediction(t *testing.T) {
	data := Data{Counts: table(t, "4 0 / 1 0")}
	for _, text := range []string{"additive:d=2,z=0.3,marginal=gengamma,sigma=0.7", "hierarchical:d=2,alpha=0.5,mass=2"} {
		f := forecast(t, text, data, 1000, 1)
		for i, chance := range predict(t, text, data).New {
			assert.InDelta(t, chance, f.NewSpecies[i], f.CountError, text)
		}
	}
}

func TestTablesKeepTheSpeciesNumbers(t *testing.T) {
	p := given(t, "additive:d=2,z=0.5,mass=4", Data{Counts: table(t, "0 0 / 900 0 / 0 800")})
	sampler, err := p.NewTableSampler(t.Context(), []int{300, 200}, sim.Options{Seed: 3})
	require.NoError(t, err)
	tables, err := sampler.Sample(t.Context(), 20)
	require.NoError(t, err)
	var want []float64
	for k, drawn := range tables {
		assert.Equal(t, []int{2, 3}, drawn.Species[:2])
		var totals [2]int
		for r, row := range drawn.Counts {
			totals[0], totals[1] = totals[0]+row[0], totals[1]+row[1]
			want = append(want, float64(k+1), float64(drawn.Species[r]), float64(row[0]), float64(row[1]))
		}
		assert.Equal(t, [2]int{300, 200}, totals)
	}
	encode := func(dst []byte, rows []float64) []byte {
		for _, value := range rows {
			dst = fmt.Appendln(dst, math.Round(value))
		}
		return dst
	}
	var streamed bytes.Buffer
	require.NoError(t, sampler.Stream(t.Context(), 20, encode, &streamed))
	assert.Equal(t, string(encode(nil, want)), streamed.String())

	for _, bad := range [][]int{nil, {0}, {-1, 5}, {1, 2, 3}, {MaxFurther}} {
		_, err = p.Forecast(t.Context(), bad, ForecastOptions{})
		assert.ErrorContains(t, err, "observations")
	}
}
