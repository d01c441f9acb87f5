package analytic_test

import (
	"context"
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

func parse(t require.TestingT, text string) crv.Model {
	m, err := crv.Parse(text)
	require.NoError(t, err, text)
	return m
}

func index(t require.TestingT, m crv.Model) analytic.IndexResult {
	r, err := analytic.Index(m)
	require.NoError(t, err, m.String())
	return r
}

func distance(t require.TestingT, a, b crv.Model, order float64) analytic.DistanceResult {
	r, err := analytic.Distance(context.Background(), a, b, order)
	require.NoError(t, err, "%v against %v", a, b)
	return r
}

// A row is one line of a reference table, by column name.
type row map[string]string

func reference(t *testing.T, name string) []row {
	file, err := os.Open("../testdata/reference/" + name)
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(records), 1)
	var rows []row
	for _, record := range records[1:] {
		r := row{}
		for i, name := range records[0] {
			if r[name] = record[i]; name != "model" { // there a semicolon joins terms
				r[name] = strings.ReplaceAll(record[i], ";", ",")
			}
		}
		rows = append(rows, r)
	}
	return rows
}

func (r row) number(t *testing.T, column string) float64 {
	x, err := strconv.ParseFloat(r[column], 64)
	require.NoError(t, err)
	return x
}

// printed is the rounding of a reference value, which has 13 digits.
func printed(x float64) float64 { return 5e-13 * math.Abs(x) }

// A gammaLaw is the law of a gamma random measure's evaluation.
type gammaLaw struct{ shape, rate float64 }

// quantile takes the log odds, to keep both ends accurate.
func (g gammaLaw) quantile(odds float64) float64 {
	if odds < 0 {
		return mathext.GammaIncRegInv(g.shape, 1/(1+math.Exp(-odds))) / g.rate
	}
	return mathext.GammaIncRegCompInv(g.shape, 1/(1+math.Exp(odds))) / g.rate
}

// gammaCost returns W_p^p between two gamma laws, from their exact quantiles.
func gammaCost(a, b gammaLaw, order float64) float64 {
	cost, _ := quad.Adaptive(func(odds float64) float64 {
		weight := 1 / (2 + 2*math.Cosh(odds))
		return weight * math.Pow(math.Abs(a.quantile(odds)-b.quantile(odds)), order)
	}, []float64{-34, -16, -6, 0, 3, 6, 10, 16, 34}, 1e-9, 0)
	return cost
}
