package empirical_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
)

func plane(points ...float64) empirical.Sample { return empirical.Sample{Dim: 2, Points: points} }

func line(points ...float64) empirical.Sample { return empirical.Sample{Dim: 1, Points: points} }

func with(s empirical.Sample, weights ...float64) empirical.Sample {
	s.Weights = weights
	return s
}

func TestKnownCosts(t *testing.T) {
	third := float64(float32(1.0 / 3))
	extended := empirical.Options{Extended: true}
	for _, c := range []struct {
		name string
		a, b empirical.Sample
		opt  empirical.Options
		cost float64
	}{
		{"copies", plane(make([]float64, 10)...), plane(slices.Repeat([]float64{1, 0}, 960)...), empirical.Options{}, 1},
		{"copies off the diagonal", plane(slices.Repeat([]float64{0, 3}, 5)...), plane(slices.Repeat([]float64{1, 3}, 960)...), empirical.Options{}, 1},
		{"thirds", with(plane(0, 1, 2, 0, 5, 4), third, third, third), plane(0, 1, 2, 0, 5, 4), empirical.Options{}, 0},
		{"weights as copies", with(plane(0, 1, 2, 0, 5, 4), 2, 1, 1), plane(0, 1, 0, 1, 2, 0, 5, 4), empirical.Options{}, 0},
		{"itself, with a tiny weight", with(plane(0, 1, 2, 0), 1, 1e-60), with(plane(0, 1, 2, 0), 1, 1e-60), empirical.Options{}, 0},
		{"zero weight", with(plane(0, 1, 1e100, 0), 3, 0), plane(2, 1), empirical.Options{}, 4},
		{"far outlier", plane(0, 0, 1, 0, 1e16, 0), plane(1, 1, 0, 1, 1e16, 0), empirical.Options{}, 2.0 / 3},
		{"far outlier on a line", line(0, 1, 1e16), line(2, 1, 1e16), empirical.Options{}, 2.0 / 3},
		{"order 1", line(0, 0), line(0, 2), empirical.Options{Order: 1}, 1},
		{"order 2", line(0, 0), line(0, 2), empirical.Options{}, 2},
		{"diagonal far from the origin", plane(1e15, 1e15+0.125), plane(1e15, 1e15), empirical.Options{}, 1.0 / 64},
		{"extended, not normalised", with(plane(3, 4), 2), with(plane(3, 5), 0.5), extended, 0.5 + 1.5*25},
		{"extended, through the origin", line(-2, 1), line(3), extended, 4 + 4},
		{"extended, one side empty", plane(3, 4, 0, 1), plane(), extended, 26},
		{"extended, nothing at all", plane(), with(plane(1, 2), 0), extended, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			requireClose(t, c.cost, solve(t, c.a, c.b, c.opt).Cost, 1e-14)
			c.opt.Plan = true
			requireClose(t, c.cost, solve(t, c.b, c.a, c.opt).Cost, 1e-14)
		})
	}
}

func TestAgainstPOT(t *testing.T) {
	text, err := os.ReadFile("../testdata/transport/pot.json")
	require.NoError(t, err)
	var cases []struct {
		Name     string
		A, B     empirical.Sample
		Extended bool
		Orders   []float64
		Costs    []float64
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		for k, order := range c.Orders {
			res := solve(t, c.A, c.B, empirical.Options{Order: order, Extended: c.Extended})
			requireClose(t, c.Costs[k], res.Cost, 1e-9, "%s, order %g", c.Name, order)
		}
	}
}

// A translation is optimal, whatever the cloud.
func TestTranslation(t *testing.T) {
	for _, c := range []struct {
		n, dim       int
		shift, order float64
	}{{20_000, 2, 1, 2}, {600, 3, 1e9, 2}, {600, 2, 1, 1}, {600, 2, 0.5, 7}, {100_000, 1, 1, 2.7}} {
		a := cloud(stream(1), c.n, c.dim, gaussian)
		b := mapped(a, func(axis int, x float64) float64 { return x + c.shift*float64(1-min(axis, 1)) })
		requireClose(t, c.shift, solve(t, a, b, empirical.Options{Order: c.order}).Distance, 1e-10, "%+v", c)
	}
}

// These are large enough to be improved in pieces. The weights on the grid tie, so its
// tree falls apart into many small ones.
func TestWeightedTranslation(t *testing.T) {
	r := stream(9)
	for _, a := range []empirical.Sample{
		weighted(cloud(r, 9000, 2, gaussian), func([]float64) float64 { return r.Float64() }),
		weighted(cloud(r, 20_000, 2, grid(120)), func([]float64) float64 { return 1 }),
	} {
		near := mapped(a, func(_ int, x float64) float64 { return x + 0.3 })
		requireClose(t, 2*0.3*0.3, solve(t, a, near, empirical.Options{}).Cost, 1e-10)
		opt := empirical.Options{Order: 2, Plan: true, Workers: 1}
		b := weighted(near, func([]float64) float64 { return float64(1 + r.IntN(2)) })
		want := solve(t, a, b, opt)
		requireFeasible(t, a, b, opt, want)
		opt.Workers = 3
		require.Equal(t, want, solve(t, a, b, opt))
	}
}

// The dense method works in plain floats, whose rounding the check must catch.
func TestSmallProblemsWithASharedOutlier(t *testing.T) {
	r := stream(10)
	for _, c := range [][2]int{{30, 2}, {79, 3}, {150, 30}} {
		n, dim := c[0], c[1]
		a, b := cloud(r, n, dim, gaussian), cloud(r, n, dim, gaussian)
		want := solve(t, a, b, empirical.Options{}).Cost * float64(n) / float64(n+1)
		far := slices.Repeat([]float64{-1e12}, dim)
		a.Points, b.Points = append(a.Points, far...), append(b.Points, far...)
		requireClose(t, want, solve(t, a, b, empirical.Options{}).Cost, 1e-9, "%d points", n)
	}
}

func TestMemoryGrowsWithThePointsNotThePairs(t *testing.T) {
	const n = 50_000
	r := stream(2)
	a, b := cloud(r, n, 2, gaussian), cloud(r, n, 2, grid(12))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.LessOrEqual(t, solve(t, a, b, empirical.Options{}).Gap, empirical.MaxGap)
	runtime.ReadMemStats(&after)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(n*n/5))
}

// When no point has moved far, each goes to its own copy.
func TestCloudsThatNearlyCoincide(t *testing.T) {
	r := stream(3)
	for _, dim := range []int{1, 2, 4} {
		for _, fill := range []shape{gaussian, grid(1000)} {
			for _, order := range []float64{1, 2, 6} {
				a := cloud(r, 300, dim, fill)
				if order != 1 {
					a = weighted(a, func(x []float64) float64 { return 1 + math.Abs(x[0]) })
				}
				b := mapped(a, func(_ int, x float64) float64 { return x + 1e-12*math.Sin(x) })
				var want float64
				for i, w := range masses(a, false) {
					want += w * pairCost(row(a, i), row(b, i), order)
				}
				requireClose(t, want, solve(t, a, b, empirical.Options{Order: order}).Cost, 1e-9, "dimension %d, order %g", dim, order)
			}
		}
	}
}

func TestSharedOutlierChangesOnlyTheWeights(t *testing.T) {
	r := stream(4)
	for _, far := range []float64{1e8, -1e16, 1e60} {
		a, b := cloud(r, 400, 2, gaussian), cloud(r, 400, 2, gaussian)
		want := solve(t, a, b, empirical.Options{}).Cost * 400 / 401
		a.Points, b.Points = append(a.Points, far, 0), append(b.Points, far, 0)
		requireClose(t, want, solve(t, a, b, empirical.Options{}).Cost, 1e-9, "outlier at %g", far)
	}
}

func TestConstantColumnChangesNothing(t *testing.T) {
	r := stream(11)
	for _, n := range []int{1, 20, 150} {
		a, b := weighted(cloud(r, n, 3, gaussian), func([]float64) float64 { return r.Float64() }), cloud(r, n, 3, gaussian)
		for _, order := range []float64{1, 2, 100} {
			distance := func(constant float64) float64 {
				set := func(axis int, x float64) float64 { return []float64{x, constant, x}[axis] }
				return solve(t, mapped(a, set), mapped(b, set), empirical.Options{Order: order}).Distance
			}
			want := distance(0)
			for _, constant := range []float64{1e17, -1e100, 1e300} {
				requireClose(t, want, distance(constant), 1e-9, "%d points, order %g, at %g", n, order, constant)
			}
		}
	}
}

func TestBeyondPrecisionIsAnError(t *testing.T) {
	for _, c := range [][2]empirical.Sample{
		{plane(0, 0, 1, 0, 1e300, 0), plane(1, 1, 0, 1, 1e300, 0)},
		{with(line(0, 1e40), 1, 1e-80), line(1)},
	} {
		_, err := empirical.Wasserstein(context.Background(), c[0], c[1], empirical.Options{})
		require.ErrorIs(t, err, empirical.ErrUncertified)
	}
}

func TestUnderflowNeverGivesAnotherNumber(t *testing.T) {
	for _, order := range []float64{1, 1.5, 2, 5} {
		want := math.Pow(2.0/3, 1/order)
		for far := 10.0; far < 1e300; far *= 30 {
			a, b := plane(0, 0, 1, 0, far, 0), plane(1, 1, 0, 1, far, 0)
			res, err := empirical.Wasserstein(context.Background(), a, b, empirical.Options{Order: order})
			if err != nil && far > 1e50 {
				require.ErrorIs(t, err, empirical.ErrUncertified)
				continue
			}
			require.NoError(t, err)
			requireClose(t, want, res.Distance, 1e-12, "order %g, outlier at %g", order, far)
		}
	}
}

// These are large enough for the index, the scan and the parallel searches.
func TestLargerProblemsForAnyWorkers(t *testing.T) {
	r := stream(5)
	random := func([]float64) float64 { return r.Float64() }
	for _, c := range []struct {
		name string
		a, b empirical.Sample
		opt  empirical.Options
	}{
		{"assignment", cloud(r, 2501, 2, additive(0.2, 1)), cloud(r, 2501, 2, additive(0.7, 1)), empirical.Options{Order: 2}},
		{"scan", cloud(r, 1501, 8, gaussian), cloud(r, 1501, 8, gaussian), empirical.Options{Order: 2}},
		{"weights in many dimensions", weighted(cloud(r, 1030, 20, gaussian), random), weighted(cloud(r, 400, 20, gaussian), random), empirical.Options{Order: 1}},
		{"many scales in many dimensions", weighted(cloud(r, 400, 20, scales), random), cloud(r, 1030, 20, scales), empirical.Options{Order: 2}},
		{"the widest table", weighted(cloud(r, 1024, 17, scales), random), cloud(r, 1024, 17, scales), empirical.Options{Order: 1}},
		{"clusters in many dimensions", cloud(r, 1300, 6, clustered), cloud(r, 1300, 6, clustered), empirical.Options{Order: 2.7}},
		{"small mass", cloud(r, 700, 2, additive(0.2, 0.02)), cloud(r, 700, 2, additive(0.7, 0.02)), empirical.Options{Order: 1.5}},
		{"high order", cloud(r, 500, 2, gaussian), cloud(r, 400, 2, gaussian), empirical.Options{Order: 40.3}},
		{"few against many", cloud(r, 7, 3, gaussian), cloud(r, 5000, 3, clustered), empirical.Options{Order: 3}},
		{"Lévy measures", weighted(cloud(r, 900, 3, rays), levyWeight), weighted(cloud(r, 700, 3, rays), levyWeight), empirical.Options{Order: 2, Extended: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.opt.Plan, c.opt.Workers = true, 1
			want := solve(t, c.a, c.b, c.opt)
			requireOptimal(t, c.a, c.b, c.opt, want)
			c.opt.Workers = 7
			require.Equal(t, want, solve(t, c.a, c.b, c.opt))
		})
	}
}

func TestShortcutsAgreeWithTheSolver(t *testing.T) {
	r := stream(6)
	a, b := cloud(r, 300, 3, additive(0.3, 1)), cloud(r, 200, 3, additive(1, 1))
	turn := func(axis int, x float64) float64 { return x * float64(1-2*(axis%2)) }
	for _, opt := range []empirical.Options{{}, {Extended: true}} {
		quick, general := solve(t, a, b, opt), solve(t, mapped(a, turn), mapped(b, turn), opt)
		require.Equal(t, []string{"diagonal", "network simplex"}, []string{quick.Method, general.Method})
		requireClose(t, general.Cost, quick.Cost, 1e-10)
	}
}

// The staircase is long enough to be walked in several parts.
func TestLongLine(t *testing.T) {
	r := stream(7)
	a, b := cloud(r, 60_000, 1, gaussian), cloud(r, 11, 1, grid(9))
	opt := empirical.Options{Order: 2, Plan: true}
	res := solve(t, a, b, opt)
	requireOptimal(t, a, b, opt, res)
	require.Equal(t, res.Cost, solve(t, a, b, empirical.Options{}).Cost)
}

func TestProgressAndCancellation(t *testing.T) {
	r := stream(8)
	a, b := cloud(r, 400, 2, gaussian), cloud(r, 400, 2, gaussian)
	for _, b := range []empirical.Sample{b, weighted(b, func([]float64) float64 { return r.Float64() })} {
		var shares []float64
		solve(t, a, b, empirical.Options{Progress: func(done, total int64) { shares = append(shares, float64(done)/float64(total)) }})
		require.True(t, slices.IsSorted(shares))
		require.Equal(t, 1.0, shares[len(shares)-1])
		for stop := range len(shares) - 1 {
			ctx, cancel := context.WithCancel(context.Background())
			calls := 0
			_, err := empirical.Wasserstein(ctx, a, b, empirical.Options{Progress: func(_, _ int64) {
				if calls++; calls > stop {
					cancel()
				}
			}})
			cancel()
			require.ErrorIs(t, err, context.Canceled)
		}
	}
}

func TestBadInput(t *testing.T) {
	good := plane(0, 1, 2, 3)
	for _, c := range []struct {
		b    empirical.Sample
		opt  empirical.Options
		want string
	}{
		{with(good, 1, -1), empirical.Options{}, "second sample: row 2 has weight -1"},
		{with(good, math.NaN(), 1), empirical.Options{}, "row 1 has weight NaN"},
		{with(good, math.Inf(1), 1), empirical.Options{}, "row 1 has weight +Inf"},
		{with(good, 0, 0), empirical.Options{}, "all the weights are zero"},
		{with(good, 1), empirical.Options{}, "1 weights for 2 rows"},
		{plane(0, 1, 2, math.NaN()), empirical.Options{}, "row 2, column 2 is NaN"},
		{plane(math.Inf(-1), 1), empirical.Options{}, "row 1, column 1 is -Inf"},
		{plane(1, 2, 3), empirical.Options{}, "whole rows"},
		{plane(), empirical.Options{}, "no rows"},
		{line(1), empirical.Options{}, "dimension 2 and the second 1"},
		{empirical.Sample{}, empirical.Options{}, "the dimension is 0"},
		{empirical.Sample{Dim: empirical.MaxDim + 1}, empirical.Options{}, "from 1 to 10000"},
		{plane(make([]float64, 2*empirical.MaxSolverPoints+2)...), empirical.Options{Order: 1}, "more than 5000000 points"},
		{good, empirical.Options{Order: 0.5}, "the order is 0.5; it must be from 1 to 100"},
		{good, empirical.Options{Order: math.NaN()}, "the order is NaN"},
		{good, empirical.Options{Order: math.Inf(1)}, "the order is +Inf"},
		{good, empirical.Options{Workers: -1}, "workers is -1"},
	} {
		_, err := empirical.Wasserstein(context.Background(), good, c.b, c.opt)
		require.ErrorContains(t, err, c.want)
	}
}

func BenchmarkWasserstein(b *testing.B) {
	run := func(name string, x, y empirical.Sample, opt empirical.Options) {
		b.Run(fmt.Sprintf("%s/d=%d/n=%d", name, x.Dim, x.Len()), func(b *testing.B) {
			for b.Loop() {
				solve(b, x, y, opt)
			}
		})
	}
	r := stream(1)
	for _, c := range [][2]int{{1e6, 1}, {100, 2}, {5000, 2}, {100_000, 2}, {5000, 3}, {5000, 5}, {5000, 10}, {5000, 50}} {
		run("additive", cloud(r, c[0], c[1], additive(0.2, 1)), cloud(r, c[0], c[1], additive(0.7, 1)), empirical.Options{})
	}
	run("order1", cloud(r, 5000, 2, additive(0.2, 1)), cloud(r, 5000, 2, additive(0.7, 1)), empirical.Options{Order: 1})
	run("unequal", cloud(r, 20_000, 2, gaussian), cloud(r, 15_001, 2, gaussian), empirical.Options{})
	run("diagonal", cloud(r, 1e6, 3, additive(0.2, 1)), cloud(r, 1e6, 3, additive(1, 1)), empirical.Options{})
	run("levy", weighted(cloud(r, 10_000, 3, rays), levyWeight), weighted(cloud(r, 10_000, 3, rays), levyWeight), empirical.Options{Extended: true})
}
