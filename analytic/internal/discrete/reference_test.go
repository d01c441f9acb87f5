package discrete

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func parse(t testing.TB, format string, args ...any) crv.Model {
	t.Helper()
	m, err := crv.Parse(fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return m
}

func readTable(t *testing.T, name string) [][]string {
	t.Helper()
	text, err := os.ReadFile("../../../testdata/reference/" + name)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	return rows[1:]
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	require.NoError(t, err)
	return x
}

func settings(cell string) string { return strings.ReplaceAll(cell, ";", ",") }

// extrapolated brackets a cost with little effort and by the levels alone. The
// direct bounds are left out: on pairs with a known answer they are often exact.
// Unless reduce is set, the problem is solved in all its dimensions.
func extrapolated(t *testing.T, a, b crv.Model, order float64, reduce bool) Result {
	t.Helper()
	p, err := newProblem(a, b, order)
	require.NoError(t, err)
	p.effort = effort{rayNodes: 1 << 12, cloudNodes: min(1<<13, p.cloudNodes), firstCells: 64, lastCells: 256}
	if !reduce {
		p.frame = frame{dim: a.Dim()}
		for i := range a.Dim() {
			p.frame.classes = append(p.frame.classes, []int{i})
		}
	}
	found, err := p.refine(t.Context(), bracket{0, math.Inf(1)})
	require.NoError(t, err)
	r, err := p.result(found)
	require.NoError(t, err)
	return r
}

func covers(t *testing.T, r Result, want float64, what ...any) {
	t.Helper()
	assert.InDelta(t, want, r.Cost, r.Error, "%v", what)
}

func TestCoversIndexTable(t *testing.T) {
	keys := map[string]string{"additive": "z", "compound": "phi", "clayton": "theta"}
	for _, row := range readTable(t, "index.csv") {
		a := parse(t, "%s:d=%s,%s=%s,marginal=%s,%s", row[0], row[3], keys[row[0]], row[4], row[1], settings(row[2]))
		if a.Dim() > 100 {
			continue
		}
		want := number(t, row[5])
		r := extrapolated(t, a, a.Comonotone(), 2, true)
		covers(t, r, want, a)
		if want > 0.025*float64(a.Dim()) { // of the second moment, which is at most d
			assert.Less(t, r.Error, 0.1*want, "%v", a)
		}
		if a.Dim() <= 3 && row[1] == "gamma" {
			covers(t, extrapolated(t, a, a.Comonotone(), 2, false), want, a, "unreduced")
		}
	}
}

func TestCoversLineTable(t *testing.T) {
	for _, row := range readTable(t, "distance1d.csv") {
		order, want := number(t, row[6]), number(t, row[8])
		a := parse(t, "%s:%s,mass=%s", row[0], settings(row[1]), row[2])
		b := parse(t, "%s:%s,mass=%s", row[3], settings(row[4]), row[5])
		covers(t, extrapolated(t, a, b, order, true), want, row, "levels")

		r, err := Cost(t.Context(), a, b, order)
		require.NoError(t, err)
		covers(t, r, want, row)
		assert.Less(t, r.Error, 0.01*order*want, "%v", row)
	}
}

// Shrinking every jump by c costs (1 − c)^p·∫‖s‖^p dν, and by the triangle
// inequality through the zero measure nothing costs less.
func TestCoversRescaledModel(t *testing.T) {
	for _, text := range []string{"compound:d=2,phi=0.3", "compound:d=3,phi=2", "clayton:d=2,theta=1", "clayton:d=3,theta=4", "compound:d=6,phi=1"} {
		for _, c := range []float64{0.3, 0.9} {
			a, b := parse(t, "%s", text), parse(t, "%s,rate=%g", text, 1/c)
			want := (1 - c) * (1 - c) * float64(a.Dim())
			covers(t, extrapolated(t, a, b, 2, true), want, a, b)
		}
	}
	// At d = 2 and φ = 1 a jump is r·(u, 1 − u) with u uniform, so ∫‖s‖ dν is
	// 2·E‖(u, 1 − u)‖.
	want := 0.5 * (1 + math.Asinh(1)/math.Sqrt2)
	covers(t, extrapolated(t, parse(t, "compound:phi=1"), parse(t, "compound:phi=1,rate=2"), 1, true), want)
}

// Sorted, a jump s on an axis has inner product s·t with a jump t on the axis
// and with one on the diagonal, so only the sizes need matching.
func TestCoversIndependentAgainstAdditive(t *testing.T) {
	for _, d := range []float64{2, 5} {
		for _, z := range []float64{0.05, 0.6} {
			a, b := parse(t, "independent:d=%g", d), parse(t, "additive:d=%g,z=%g", d, z)
			nu, ratio := a.Marginal(), d/(d*(1-z)+z)
			product, _ := nu.Integrate(func(s float64) float64 { return s * nu.InverseTail(ratio*nu.Tail(s)) })
			covers(t, extrapolated(t, a, b, 2, true), 2*d-2*d*product, b)
		}
	}
}

// At order 1 the cost depends only on the difference of the measures, so between
// additive models it is linear in the difference of z. Models this close once
// had nearly the same cells, which hid the error.
func TestCoversCloseAdditiveModels(t *testing.T) {
	whole, err := Cost(t.Context(), parse(t, "independent:d=3"), parse(t, "comonotone:d=3"), 1)
	require.NoError(t, err)
	require.Less(t, whole.Error, 2e-4*whole.Cost)
	for _, step := range []float64{0.001, 0.03, 0.4} {
		r := extrapolated(t, parse(t, "additive:d=3,z=0.5"), parse(t, "additive:d=3,z=%g", 0.5+step), 1, true)
		covers(t, r, step*whole.Cost, step)
	}
}

func TestReductionsKeepTheCost(t *testing.T) {
	for _, pair := range [][2]string{
		{"blocks:sizes=2+1", "blocks:sizes=1+2"},
		{"blocks:sizes=2+1", "additive:d=3,z=0.3"},
		{"blocks:sizes=2+1", "compound:d=3,phi=1"},
		{"clayton:d=2,theta=0.3", "compound:d=2,phi=5,mass=2"},
	} {
		for _, order := range []float64{1, 2, 3} {
			a, b := parse(t, "%s", pair[0]), parse(t, "%s", pair[1])
			reduced, plain := extrapolated(t, a, b, order, true), extrapolated(t, b, a, order, false)
			assert.InDelta(t, plain.Cost, reduced.Cost, plain.Error+reduced.Error, "%v at order %g", pair, order)
			assert.Less(t, reduced.Error, 0.1*order*reduced.Cost, "%v at order %g", pair, order)
		}
	}
}
