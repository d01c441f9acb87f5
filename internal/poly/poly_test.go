package poly

import (
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGridRecoversAPolynomial(t *testing.T) {
	grid := NewGrid(6)
	values, coef := make([]float64, 6), make([]float64, 6)
	for j, u := range grid.Nodes {
		values[j] = 2 - u + (8*u*u*u*u - 8*u*u + 1) // the last term is T₄
	}
	assert.InDelta(t, 1, grid.Interpolate(values, coef), 1e-14)
	assert.InDeltaSlice(t, []float64{3, -1, -8, 0, 8, 0}, coef, 1e-13)
}

func TestFitIsWithinItsStatedError(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"Runge":       func(x float64) float64 { return 1 / (1 + 2500*x*x) },
		"oscillating": func(x float64) float64 { return math.Sin(60 * x) },
		"near a pole": func(x float64) float64 { return math.Log(1.0001 + x) },
	} {
		fit := Fit(f, []float64{-1, 0.3, 1}, 1e-10, Relative)
		require.LessOrEqual(t, fit.Error, 1e-10, name)
		for x := -1.0; x <= 1; x += 1.0 / 512 {
			require.InDelta(t, f(x), fit.At(x), fit.Error*(1+math.Abs(f(x))), "%s at %g", name, x)
		}
	}
}

func TestFitStopsAndReportsWhatItCannotResolve(t *testing.T) {
	for _, c := range []struct{ noise, mostFits float64 }{{1e-11, 40}, {1e-3, 2 * maxPanels}} {
		var calls atomic.Int64
		fit := Fit(func(x float64) float64 {
			calls.Add(1)
			return c.noise * math.Sin(1e9*x*x)
		}, []float64{1, 2}, 1e-15, Relative)
		assert.Greater(t, fit.Error, c.noise/10)
		assert.LessOrEqual(t, float64(calls.Load()), c.mostFits*MaxNodes)
	}
}

func TestFitDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Fit(math.Cbrt, []float64{-1, 2}, 1e-6, Relative)
	runtime.GOMAXPROCS(4)
	assert.Equal(t, alone, Fit(math.Cbrt, []float64{-1, 2}, 1e-6, Relative))
}

func TestRefineSplitsWhereItIsTold(t *testing.T) {
	depth := func(_ Interval, parent *int) int {
		if parent == nil {
			return 0
		}
		return *parent + 1
	}
	rounds := [][]Split{{{0, 1}, {2, 9}}, {{1, 3}}, nil}
	panels := Refine([]float64{0, 4, 8, 12}, 1, depth, func(Panels[int]) []Split {
		splits := rounds[0]
		rounds = rounds[1:]
		return splits
	})
	assert.Equal(t, Panels[int]{
		{Interval{0, 1}, 1}, {Interval{1, 3}, 2}, {Interval{3, 4}, 2}, {Interval{4, 8}, 0}, {Interval{8, 9}, 1}, {Interval{9, 12}, 1},
	}, panels)
	for x, want := range map[float64][2]float64{-1: {0, -3}, 3: {1, 1}, 5: {4, -0.5}, 15: {9, 3}} {
		p, u := panels.Locate(x)
		assert.Equal(t, want, [2]float64{p.From, u}, "at %g", x)
	}
}
