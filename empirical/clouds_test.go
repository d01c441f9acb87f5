package empirical_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/empirical"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func stream(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// A shape fills in one point.
type shape func(r *rand.Rand, x []float64)

func cloud(r *rand.Rand, n, dim int, fill shape) empirical.Sample {
	s := empirical.Sample{Dim: dim, Points: make([]float64, n*dim)}
	for i := range n {
		fill(r, row(s, i))
	}
	return s
}

func row(s empirical.Sample, i int) []float64 {
	if i == empirical.Origin {
		return make([]float64, s.Dim)
	}
	return s.Points[i*s.Dim : (i+1)*s.Dim]
}

func gaussian(r *rand.Rand, x []float64) {
	for k := range x {
		x[k] = r.NormFloat64()
	}
}

// additive is the additive gamma vector; z = 1 lies on the diagonal.
func additive(z, mass float64) shape {
	return func(r *rand.Rand, x []float64) {
		shared := distuv.Gamma{Alpha: z * mass, Beta: 1, Src: r}.Rand()
		for k := range x {
			if x[k] = shared; z < 1 {
				x[k] += distuv.Gamma{Alpha: (1 - z) * mass, Beta: 1, Src: r}.Rand()
			}
		}
	}
}

func grid(size int) shape {
	return func(r *rand.Rand, x []float64) {
		for k := range x {
			x[k] = float64(r.IntN(size) - size/2)
		}
	}
}

func clustered(r *rand.Rand, x []float64) {
	grid(3)(r, x)
	for k := range x {
		x[k] = 10*x[k] + 0.1*r.NormFloat64()
	}
}

// scales has lengths that span several decades.
func scales(r *rand.Rand, x []float64) {
	gaussian(r, x)
	floats.Scale(math.Exp(3*r.NormFloat64()), x)
}

// rays puts points of many sizes on the axes and the diagonal.
func rays(r *rand.Rand, x []float64) {
	size, ray := math.Exp(12*r.Float64()-9), r.IntN(len(x)+1)
	for k := range x {
		if ray == k || ray == len(x) {
			x[k] = size
		}
	}
}

var shapes = []shape{gaussian, additive(0.2, 1), additive(0.7, 0.02), additive(0.5, 100), additive(1, 1), grid(3), grid(40), clustered, rays}

func weighted(s empirical.Sample, weight func(x []float64) float64) empirical.Sample {
	s.Weights = make([]float64, s.Len())
	for i := range s.Weights {
		s.Weights[i] = weight(row(s, i))
	}
	return s
}

// levyWeight spans fifteen decades over the sizes that rays gives.
func levyWeight(x []float64) float64 {
	size := floats.Max(x)
	return math.Exp(-1.3*size) / math.Pow(size, 0.8)
}

// mapped returns a copy of s with f applied to each coordinate.
func mapped(s empirical.Sample, f func(axis int, x float64) float64) empirical.Sample {
	s.Points = slices.Clone(s.Points)
	for k, x := range s.Points {
		s.Points[k] = f(k%s.Dim, x)
	}
	return s
}

func masses(s empirical.Sample, extended bool) []float64 {
	w := slices.Clone(s.Weights)
	if w == nil {
		w = slices.Repeat([]float64{1}, s.Len())
	}
	if !extended {
		floats.Scale(1/floats.SumCompensated(w), w)
	}
	return w
}

func pairCost(x, y []float64, order float64) float64 {
	var sum float64
	for k := range x {
		sum += (x[k] - y[k]) * (x[k] - y[k])
	}
	if order == 2 {
		return sum
	}
	return math.Pow(sum, order/2)
}

func requireClose(t require.TestingT, want, got, tolerance float64, what ...any) {
	require.InDelta(t, want, got, tolerance*math.Abs(want), what...)
}

// requireFeasible checks from scratch that the plan has the right marginals and the
// stated cost, and no more entries than a plan with no cycle.
func requireFeasible(t require.TestingT, a, b empirical.Sample, opt empirical.Options, res empirical.Result) {
	sent, received := make([]float64, a.Len()+1), make([]float64, b.Len()+1)
	var cost float64
	for _, m := range res.Plan {
		sent[m.From+1] += m.Mass
		received[m.To+1] += m.Mass
		cost += m.Mass * pairCost(row(a, m.From), row(b, m.To), opt.Order)
	}
	require.LessOrEqual(t, len(res.Plan), a.Len()+b.Len())
	require.False(t, slices.ContainsFunc(res.Plan, func(m empirical.Move) bool { return !(m.Mass > 0) }))
	equal := func(x, y float64) bool { return math.Abs(x-y) <= 1e-12*y+1e-30 }
	require.True(t, slices.EqualFunc(sent[1:], masses(a, opt.Extended), equal), "first marginal")
	require.True(t, slices.EqualFunc(received[1:], masses(b, opt.Extended), equal), "second marginal")
	requireClose(t, cost, res.Cost, 1e-11)
	requireClose(t, math.Pow(cost, 1/opt.Order), res.Distance, 1e-11)
}

// requireOptimal also checks that the potentials are feasible for all pairs, and tight
// on the plan. That proves the plan optimal.
func requireOptimal(t require.TestingT, a, b empirical.Sample, opt empirical.Options, res empirical.Result) {
	requireFeasible(t, a, b, opt, res)
	require.LessOrEqual(t, res.Gap, empirical.MaxGap)
	require.GreaterOrEqual(t, res.Gap, 0.0)
	u, v := append([]float64{0}, res.FromPotentials...), append([]float64{0}, res.ToPotentials...)
	// slack forgives the rounding of the potentials to one float each.
	slack := func(i, j int) float64 {
		c := pairCost(row(a, i), row(b, j), opt.Order)
		s := c - u[i+1] - v[j+1]
		return math.Copysign(max(math.Abs(s)-1e-13*(c+math.Abs(u[i+1])+math.Abs(v[j+1])), 0), s)
	}
	var total, excess float64
	for _, m := range res.Plan {
		total, excess = total+m.Mass, excess+m.Mass*math.Abs(slack(m.From, m.To))
	}
	first, worst := 0, 0.0
	if opt.Extended {
		first = empirical.Origin
	}
	for i := first; i < a.Len(); i++ {
		for j := first; j < b.Len(); j++ {
			worst = min(worst, slack(i, j))
		}
	}
	require.LessOrEqual(t, excess-worst*total, 1e-9*res.Cost, "duality gap")
}

// plainCost solves a small problem in the plainest way: it keeps sending mass
// along the cheapest path that Bellman and Ford's method finds.
func plainCost(a, b empirical.Sample, opt empirical.Options) float64 {
	supply, demand := masses(a, opt.Extended), masses(b, opt.Extended)
	if opt.Extended {
		supply, demand = append(supply, floats.Sum(demand)), append(demand, floats.Sum(supply))
		a.Points, b.Points = slices.Concat(a.Points, row(a, empirical.Origin)), slices.Concat(b.Points, row(b, empirical.Origin))
	}
	n, m := len(supply), len(demand)
	costs, flows := make([]float64, n*m), make([]float64, n*m)
	for k := range costs {
		costs[k] = pairCost(row(a, k/m), row(b, k%m), opt.Order)
	}
	// Paths are chosen by costs in whole numbers, lest rounding make a cycle negative.
	whole, crumb := make([]float64, n*m), 1e-15*floats.Sum(supply)
	for k, unit := 0, 0x1p-46*floats.Max(costs); k < len(costs) && unit > 0; k++ {
		whole[k] = math.Round(costs[k] / unit)
	}
	for source := range n {
		for supply[source] > crumb && floats.Max(demand) > 0 {
			distance, via := slices.Repeat([]float64{math.Inf(1)}, n+m), make([]int, n+m)
			distance[source] = 0
			for changed := true; changed; {
				changed = false
				for k, c := range whole {
					i, j := k/m, n+k%m
					if distance[i]+c < distance[j] {
						distance[j], via[j], changed = distance[i]+c, k, true
					}
					if flows[k] > 0 && distance[j]-c < distance[i] {
						distance[i], via[i], changed = distance[j]-c, k, true
					}
				}
			}
			sink := floats.MaxIdx(demand)
			for j := range demand {
				if demand[j] > 0 && distance[n+j] < distance[n+sink] {
					sink = j
				}
			}
			amount, path := min(supply[source], demand[sink]), []int{via[n+sink]}
			for i := path[0] / m; i != source; i = path[len(path)-1] / m {
				amount, path = min(amount, flows[via[i]]), append(path, via[i], via[n+via[i]%m])
			}
			for step, k := range path {
				flows[k] += amount * float64(1-step%2*2)
			}
			supply[source], demand[sink] = supply[source]-amount, demand[sink]-amount
		}
	}
	return floats.Dot(costs, flows)
}
