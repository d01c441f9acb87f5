package empirical

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/radix"
)

// PooledIndex returns the Wasserstein index of dependence of the Lévy measure
// that has an atom at each row of jumps. For the pooled jumps of many draws of a
// completely random vector it errs low: IndexFrom is the better estimate of that
// vector's index, and has an interval.
//
// Jumps need at least two coordinates, none negative. Only the ratios of the
// weights matter. The index is defined for equal marginals, so the marginal is
// taken to be the average of those of the d coordinates.
//
// With Q the inverse tail of that marginal, M₂ its second moment and Q₊ the
// inverse tail of the sums of the jumps, the index is
//
//	1 - (d·M₂ - ∫Q₊(t)Q(t)dt) / (d·M₂ - ∫Q(t/d)Q(t)dt)
//
// by Proposition 3 of Catalano, Lavenant, Lijoi and Prünster, "A Wasserstein
// index of dependence for random measures".
func PooledIndex(jumps Sample) (float64, error) {
	if err := checkJumps(jumps); err != nil {
		return 0, fmt.Errorf("jumps: %w", err)
	}
	sums, coordinates, _ := pool(jumps)
	if len(coordinates.sizes) == 0 {
		return 0, errors.New("jumps: all are zero, so there is no index")
	}
	d := float64(jumps.Dim)
	comonotone := d * overlap(coordinates, 1, coordinates)
	independent := overlap(coordinates, d, coordinates)
	index := (overlap(sums, d, coordinates) - independent) / (comonotone - independent)
	if math.IsNaN(index) {
		return 0, errors.New("jumps: the sizes and weights span too many orders of magnitude")
	}
	return min(max(index, 0), 1), nil // only rounding can take it outside
}

func checkJumps(jumps Sample) error {
	if err := jumps.checkMass(); err != nil {
		return err
	}
	if jumps.Dim < 2 {
		return errors.New("the dimension is 1; dependence needs at least 2 coordinates")
	}
	if len(jumps.Points) > math.MaxInt32 {
		return fmt.Errorf("there are %d coordinates in all; the limit is %d", len(jumps.Points), math.MaxInt32)
	}
	if k := slices.IndexFunc(jumps.Points, func(x float64) bool { return x < 0 }); k >= 0 {
		return fmt.Errorf("row %d, column %d is %g; a jump cannot be negative", k/jumps.Dim+1, k%jumps.Dim+1, jumps.Points[k])
	}
	return nil
}

// atoms is a measure on the positive numbers. Nil weights are all 1.
type atoms struct{ sizes, weights []float64 }

// pool returns the sums and the coordinates of the jumps in increasing order,
// without zeros, in units of the largest coordinate and the largest weight.
func pool(jumps Sample) (sums, coordinates atoms, largest float64) {
	var heaviest float64
	if jumps.Weights != nil {
		heaviest = slices.Max(jumps.Weights)
	}
	count := 0
	for _, x := range jumps.Points {
		if x > 0 {
			count++
		}
	}
	sums.sizes, coordinates.sizes = make([]float64, 0, jumps.Len()), make([]float64, 0, count)
	for i := range jumps.Len() {
		if jumps.Weights != nil && jumps.Weights[i] == 0 {
			continue
		}
		add := func(to *atoms, size float64) {
			if size > 0 {
				to.sizes = append(to.sizes, size)
				if jumps.Weights != nil {
					to.weights = append(to.weights, jumps.Weights[i]/heaviest)
				}
			}
		}
		var sum float64
		for _, x := range jumps.Points[i*jumps.Dim : (i+1)*jumps.Dim] {
			add(&coordinates, x)
			sum += x
			largest = max(largest, x)
		}
		add(&sums, sum)
	}
	blocks.Each(2, 2, func(_, k int) { []*atoms{&sums, &coordinates}[k].sort(largest) })
	return sums, coordinates, largest
}

// sort divides the sizes by unit and puts them in increasing order.
func (a *atoms) sort(unit float64) {
	for k := range a.sizes {
		a.sizes[k] /= unit
	}
	if a.weights == nil {
		a.sizes = radix.Sorted(a.sizes)
		return
	}
	sizes, rows := radix.Ranked(a.sizes)
	weights := make([]float64, len(rows))
	for k, row := range rows {
		weights[k] = a.weights[row]
	}
	*a = atoms{sizes, weights}
}

func (a atoms) weight(k int) float64 {
	if a.weights == nil {
		return 1
	}
	return a.weights[k]
}

// overlap returns ∫A(t/stretch)B(t)dt, where A and B are the inverse tails of a
// and b.
func overlap(a atoms, stretch float64, b atoms) float64 {
	var sum, lost, leftA, leftB float64
	for i, j := len(a.sizes), len(b.sizes); ; {
		if leftA == 0 {
			i--
			if i < 0 {
				return sum
			}
			leftA = stretch * a.weight(i)
		}
		if leftB == 0 {
			j--
			if j < 0 {
				return sum
			}
			leftB = b.weight(j)
		}
		length := min(leftA, leftB)
		leftA, leftB = leftA-length, leftB-length
		// Kahan's summation: millions of small jumps follow the large ones.
		term := length*a.sizes[i]*b.sizes[j] - lost
		next := sum + term
		sum, lost = next, (next-sum)-term
	}
}
