package posterior

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/special"
)

// table reads rows of counts that are parted by slashes.
func table(t testing.TB, text string) (rows [][]int) {
	for row := range strings.SplitSeq(text, "/") {
		var counts []int
		for _, field := range strings.Fields(row) {
			count, err := strconv.Atoi(field)
			require.NoError(t, err)
			counts = append(counts, count)
		}
		rows = append(rows, counts)
	}
	return rows
}

func given(t testing.TB, text string, data Data) *Posterior {
	model, err := crv.Parse(text)
	require.NoError(t, err)
	p, err := New(model, data, Options{})
	require.NoError(t, err)
	return p
}

func predict(t testing.TB, text string, data Data) Prediction {
	prediction, err := given(t, text, data).Predict(t.Context())
	require.NoError(t, err, text)
	return prediction
}

func TestPredictMatchesTheReferenceTable(t *testing.T) {
	const printed = 1e-10
	file, err := os.ReadFile("../testdata/reference/posterior.csv")
	require.NoError(t, err)
	records, err := csv.NewReader(strings.NewReader(string(file))).ReadAll()
	require.NoError(t, err)
	require.Len(t, records, 29)
	var p Prediction
	for _, record := range records[1:] {
		number := func(column int) float64 {
			value, err := strconv.ParseFloat(record[column], 64)
			require.NoError(t, err)
			return value
		}
		group := int(number(3)) - 1
		if group == 0 {
			p = predict(t, record[0], Data{Counts: table(t, record[1])})
			assert.InDelta(t, number(2), p.LogEvidence, p.EvidenceError+printed, record[0])
			assert.LessOrEqual(t, max(p.EvidenceError, p.Error), 1e-6, record[0])
		}
		chances := p.Chances[group]
		assert.InDeltaSlice(t, []float64{number(4), number(5), number(6)},
			[]float64{chances[0], chances[len(chances)-1], p.New[group]}, p.Error+printed, record[0])
	}
}

// ewens is the log-chance of a partition under a Dirichlet process.
func ewens(mass float64, counts ...int) float64 {
	sum, total := 0.0, 0.0
	for _, count := range counts {
		sum, total = sum+math.Log(mass)+logGamma(float64(count)), total+float64(count)
	}
	return sum - special.LogGammaRatio(mass, total)
}

// Independent and comonotone gamma vectors give Dirichlet processes, in any number of groups. A
// typed density takes the quadrature over the size, and more than three groups the sampled rule.
func TestPredictMatchesEwensAtTheEnds(t *testing.T) {
	const typed = "marginal=levy,density=exp(-3*s)/s"
	own := table(t, "9 0 0 0 0 / 1 0 0 0 0 / 0 4 0 0 0 / 0 0 1 0 0 / 0 0 0 70 0 / 0 0 0 2 0")
	for _, c := range []struct {
		model  string
		counts [][]int
		want   float64
		mostly float64 // the chance of the first species in the first group
	}{
		{"gamma:mass=1e-9", table(t, "3 / 1"), ewens(1e-9, 3, 1), 3 / (4 + 1e-9)},
		{"gamma:mass=1e6,rate=1e30", table(t, "3 / 1"), ewens(1e6, 3, 1), 3 / (4 + 1e6)},
		{"gamma:mass=2", table(t, "99999999 / 1"), ewens(2, 99999999, 1), 99999999 / (1e8 + 2)},
		{"comonotone:d=1,mass=2," + typed, table(t, "99999999 / 1"), ewens(2, 99999999, 1), 99999999 / (1e8 + 2)},
		{"comonotone:d=3,mass=0.01,scale=1+1e-6+1e6", table(t, "5000 1 0 / 0 2 900"), ewens(0.01, 5001, 902), 5001 / 5903.01},
		{"comonotone:d=5,mass=0.3," + typed, own, ewens(0.3, 9, 1, 4, 1, 70, 2), 9 / 87.3},
		{"independent:d=5,mass=0.3", own, ewens(0.3, 9, 1) + ewens(0.3, 4) + ewens(0.3, 1) + ewens(0.3, 70, 2), 9 / 10.3},
	} {
		p := predict(t, c.model, Data{Counts: c.counts})
		assert.InDelta(t, c.want, p.LogEvidence, p.EvidenceError, c.model)
		assert.InDelta(t, c.mostly, p.Chances[0][0], p.Error, c.model)
		assert.Less(t, p.EvidenceError, 0.01, c.model)
	}
}

// Under a gamma measure, Poisson counts of exposure t have the density (1 + t)^(−mass) times
// Π mass·(t/(1 + t))ⁿ/n, and the next observation follows Pólya's urn.
func TestPredictWithAnExposure(t *testing.T) {
	p := predict(t, "comonotone:d=2,mass=3", Data{Counts: table(t, "4 0 / 0 0 / 1 0"), Exposure: []float64{7, 0}})
	assert.InDelta(t, -3*math.Log(8)+2*math.Log(3)+5*math.Log(7.0/8)-math.Log(4), p.LogEvidence, p.EvidenceError)
	for group := range 2 {
		assert.InDeltaSlice(t, []float64{4.0 / 8, 0, 1.0 / 8, 3.0 / 8}, append(p.Chances[group], p.New[group]), p.Error)
	}
	assert.Less(t, p.Error, 1e-6)
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		model string
		data  Data
		want  string
	}{
		{"gamma", Data{Counts: [][]int{}}, "empty"},
		{"gamma", Data{Counts: [][]int{{-1}}, Species: []string{"oak"}}, "species oak has the count -1"},
		{"gamma", Data{Counts: [][]int{{1, 2}}}, "2 groups, but the model has d = 1"},
		{"independent:d=2", Data{Counts: [][]int{{1, 0}, {1}}}, "species 2 has 1 counts"},
		{"independent:d=2", Data{Counts: [][]int{{1, 0}, {1, 2}}, Groups: []string{"a", "b"}}, "species 2 is seen in the groups a, b"},
		{"gamma:rate=1+x", Data{}, "depends on the location"},
		{"gamma", Data{Counts: [][]int{{MaxObservations}, {1}}}, "too many"},
		{"independent:d=201", Data{}, "too many"},
		{"gamma", Data{Counts: [][]int{{1}}, Exposure: []float64{0}}, "exposure of 0"},
		{"gamma", Data{Counts: [][]int{{1}}, Exposure: []float64{math.NaN()}}, "out of range"},
	} {
		model, err := crv.Parse(c.model)
		require.NoError(t, err)
		_, err = New(model, c.data, Options{})
		assert.ErrorContains(t, err, c.want)
	}
}

// A narrow bell among the sizes puts a spike on the density of the latent rate. A fine plain rule sees it.
func TestPredictSeesASpikeInTheLatentRate(t *testing.T) {
	const n, centre, width, share = 30000, 6.0, 0.004, 0.05
	bell := func(f func(size float64) float64) (sum float64) {
		for z := -8.0; z <= 8; z += 0.5 {
			sum += 0.5 * share * math.Exp(-z*z/2) * f(centre*math.Exp(width*z))
		}
		return sum
	}
	logGammaOfN, want := logGamma(n), 0.0
	const step = 0.005
	for logU := 0.0; logU < 24; logU += step {
		u := math.Exp(logU)
		exponent := 2*math.Log1p(u) + 2*bell(func(size float64) float64 { return -math.Expm1(-u * size) })
		atoms := math.Pow(u/(1+u), n)
		if math.Abs(math.Log(u*centre/n)) < 0.3 {
			atoms += bell(func(size float64) float64 { return math.Exp(n*math.Log(u*size) - u*size - logGammaOfN) })
		}
		want += step * 2 * atoms * math.Exp(-exponent)
	}
	p := predict(t, "levy:density=(exp(-s)+0.05*exp(-(log(s/6)/0.004)^2/2)/0.004)/s,mass=2", Data{Counts: [][]int{{n}}})
	assert.InDelta(t, math.Log(want), p.LogEvidence, p.EvidenceError+1e-8)
}

func TestNoDataHasAnEvidenceOfExactlyOne(t *testing.T) {
	for _, text := range []string{"gamma:mass=4", "pitman-yor:sigma=0.3,theta=5", "additive:d=2,z=0.5"} {
		p := predict(t, text, Data{})
		assert.Zero(t, p.LogEvidence, text)
		assert.Greater(t, p.Error, 1e-16, "%s: a chance is at least rounded", text)
	}
}
