package compare

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/radix"
)

// Quantiles holds the data of the plots of a check. A column is a coordinate, on
// each set if there are several; for atoms, it is a coordinate's largest jump.
type Quantiles struct {
	// Probabilities rise from near 0 to near 1, closer together in the tails.
	Probabilities []float64 `json:"probabilities"`
	// Names says what each column is.
	Names []string `json:"names"`
	// Marginals holds the model's quantile of each column at each probability, and
	// Model that of the first.
	Marginals [][]float64 `json:"marginals"`
	Model     []float64   `json:"model"`
	// Sample holds the sample's quantiles: Sample[i][k] goes with Marginals[i][k].
	Sample [][]float64 `json:"sample"`
	// Pairs shows the dependence of the first few pairs of columns.
	Pairs []PairQuantiles `json:"pairs"`
}

// PairQuantiles holds, at each probability, the correlation of the events that
// two columns exceed their own quantiles. It is 0 throughout if they are
// independent, and 1 if they are comonotone.
type PairQuantiles struct {
	Name   string    `json:"name"`
	Sample []float64 `json:"sample"`
	Model  []float64 `json:"model"`
}

// SampleQuantiles sets the quantiles of sample against those of the model. The
// model's are good enough for a plot, not for a table: they come from up to
// 65,536 draws, seeded by opt.Seed.
func SampleQuantiles(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (Quantiles, error) {
	const points = 101
	claim, err := opt.claim(model)
	if err != nil {
		return Quantiles{}, err
	}
	view, err := audit.NewView(ctx, claim, sample)
	if err != nil {
		return Quantiles{}, err
	}
	// Stop short of the last ten values, where a quantile is mostly noise.
	outermost := distuv.UnitNormal.Quantile(min(0.1, 10/float64(min(view.Sample.Len(), view.Reference.Len()))))
	q := Quantiles{Probabilities: make([]float64, points), Names: view.Names}
	for k := range points {
		q.Probabilities[k] = distuv.UnitNormal.CDF(outermost * (1 - 2*float64(k)/(points-1)))
	}
	for c := range view.Names {
		if err := ctx.Err(); err != nil {
			return Quantiles{}, err
		}
		q.Sample, q.Marginals = append(q.Sample, q.of(view.Sample, c)), append(q.Marginals, q.of(view.Reference, c))
	}
	q.Model = q.Marginals[0]
	for _, p := range view.Pairs {
		q.Pairs = append(q.Pairs, PairQuantiles{
			Name: p.Name, Sample: exceedances(view.Sample, q.Sample, p.I, p.J), Model: exceedances(view.Reference, q.Marginals, p.I, p.J),
		})
	}
	return q, nil
}

func (q Quantiles) of(rows empirical.Sample, column int) []float64 {
	sorted, quantiles := radix.Sorted(audit.Column(rows, column)), make([]float64, len(q.Probabilities))
	for k, p := range q.Probabilities {
		quantiles[k] = sorted[int(p*float64(len(sorted)))]
	}
	return quantiles
}

// exceedances returns the correlation of the events that columns i and j exceed each of their quantiles.
func exceedances(rows empirical.Sample, quantiles [][]float64, i, j int) []float64 {
	// Each entry first counts the rows that exceed just that many quantiles.
	size := len(quantiles[i]) + 1
	first, second, both := make([]float64, size), make([]float64, size), make([]float64, size)
	for row := range slices.Chunk(rows.Points, rows.Dim) {
		a, b := sort.SearchFloat64s(quantiles[i], row[i]), sort.SearchFloat64s(quantiles[j], row[j])
		first[a]++
		second[b]++
		both[min(a, b)]++
	}
	correlations, n := make([]float64, size-1), float64(rows.Len())
	var p, q, joint float64
	for k := size - 1; k > 0; k-- {
		p, q, joint = p+first[k]/n, q+second[k]/n, joint+both[k]/n
		if spread := p * (1 - p) * q * (1 - q); spread > 0 {
			correlations[k-1] = (joint - p*q) / math.Sqrt(spread)
		}
	}
	return correlations
}
