package laplace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/internal/blocks"
)

// A scan is one pass of a battery over a table of rows.
type scan struct {
	*Battery
	// tests has an entry for each statistic, in the order of statistics.
	tests []test
}

// statistics yields each condition with a result that says what it looks at:
// at each λ, the columns and then the pairs.
func (b *Battery) statistics(yield func(*condition, Result) bool) {
	for r := range lambdaRules {
		for c := range b.variables() {
			scale := &b.grid(c)[r]
			result := Result{Kind: OfCoordinate, I: c, Point: r, lambdas: [2]float64{scale.moments.u.lambda}}
			if c == len(b.marginals) {
				result.Kind = OfSum
			}
			for k := range scale.conditions {
				result.Degree = k + 1
				if !yield(&scale.conditions[k], result) {
					return
				}
			}
		}
		for _, p := range b.Pairs {
			joint := &p.class.joints[r]
			result := Result{Kind: OfPair, I: p.I, J: p.J, Point: r, lambdas: [2]float64{joint.moments.u.lambda, joint.moments.v.lambda}}
			result.Target = joint.correlation
			if p.I/b.Layout.Dim != p.J/b.Layout.Dim {
				result.Kind = OfSets
			}
			if !yield(&joint.condition, result) {
				return
			}
		}
	}
}

// Evaluate takes every statistic that can see anything from the rows.
func (b *Battery) Evaluate(ctx context.Context, rows []float64, sideLevel float64, workers int) ([]Result, error) {
	n := len(rows) / len(b.marginals)
	scan := scan{Battery: b}
	for condition := range b.statistics {
		test, _ := condition.test(n, sideLevel)
		scan.tests = append(scan.tests, test)
	}
	sums, err := scan.sum(ctx, rows, workers)
	if err != nil {
		return nil, err
	}
	var results []Result
	next := 0
	for condition, result := range b.statistics {
		if test := scan.tests[next]; test.gain > 0 {
			result.Estimate = result.Target + sums[next]/float64(n)/test.gain/condition.unit
			result.Margin = test.margin / condition.unit
			results = append(results, result)
		}
		next++
	}
	return results, nil
}

// sum adds up each statistic's scores, in batches of rows that fit in the cache.
func (s scan) sum(ctx context.Context, rows []float64, workers int) ([]float64, error) {
	const cacheValues, batchesPerBlock = 1 << 15, 8
	width := len(s.marginals)
	batch := max(32, min(512, cacheValues/s.variables()))
	pieces := slices.Collect(slices.Chunk(rows, batchesPerBlock*batch*width))
	total := make([]float64, len(s.tests))
	err := blocks.Run(ctx, len(pieces), workers, func() blocks.Worker {
		sums := make([]float64, len(s.tests))
		x, u := make([]float64, batch*s.variables()), make([]float64, batch*s.variables())
		return func(block int) func() error {
			clear(sums)
			for some := range slices.Chunk(pieces[block], batch*width) {
				s.addBatch(sums, some, x, u)
			}
			return func() error {
				floats.Add(total, sums)
				return nil
			}
		}
	})
	return total, err
}

// addBatch adds the scores of a few rows to sums. x and u are scratch space,
// laid out column after column.
func (s scan) addBatch(sums, rows, x, u []float64) {
	width := len(s.marginals)
	n := len(rows) / width
	for row := range n {
		for c, value := range rows[row*width:][:width] {
			x[c*n+row] = value
		}
	}
	if s.total != nil {
		total := x[width*n:][:n]
		clear(total)
		for c, weight := range s.weights {
			floats.AddScaled(total, weight, x[c*n:][:n])
		}
	}
	next := 0
	for r := range lambdaRules {
		for c := range s.variables() {
			scale, column := &s.grid(c)[r], u[c*n:][:n]
			scale.moments.u.transform(column, x[c*n:][:n])
			scale.addScores(sums[next:], s.tests[next:], column)
			next += degrees
		}
		for _, p := range s.Pairs {
			sums[next] += p.class.joints[r].score(s.tests[next].gain, u[p.I*n:][:n], u[p.J*n:][:n])
			next++
		}
	}
}

// powersOfTwo[k] is 2^(k/256).
var powersOfTwo = func() (powers [256]float64) {
	for k := range powers {
		powers[k] = math.Exp2(float64(k) / 256)
	}
	return powers
}()

// transform sets u = exp(shift − λx), held between exp(±200) so that its powers
// neither overflow nor underflow. E u² is small, so a correct draw reaches the top
// with chance below exp(−390), which is far below any level.
//
// Calls of math.Exp would take half the time of a check, so the exponential is
// written out: a power of two from the table, times a short series.
func (v *variable) transform(u, x []float64) {
	const mostLog, step, rounder = 200, math.Ln2 / 256, 0x1.8p52
	shift, lambda := v.shift, v.lambda
	for k, value := range x {
		logU := shift - lambda*value
		if logU*logU > mostLog*mostLog {
			logU = math.Copysign(mostLog, logU)
		}
		// The sum leaves the nearest whole number of steps in the low bits.
		steps := logU*(1/step) + rounder
		bits, rest := math.Float64bits(steps), logU-(steps-rounder)*step
		power := math.Float64frombits(math.Float64bits(powersOfTwo[bits&255]) + bits>>8<<52)
		u[k] = power * (1 + rest + rest*rest*(1.0/2+rest*(1.0/6+rest*(1.0/24))))
	}
}

// addScores adds the scores of the three conditions to the first three sums.
func (s *gridPoint) addScores(sums []float64, tests []test, column []float64) {
	var c [degrees][degrees + 1]float64
	for k, condition := range s.conditions {
		for power := range c[k] {
			c[k][power] = tests[k].gain * condition.poly[power][0]
		}
	}
	var size, spread, skewness float64
	for _, u := range column {
		size += catoni.Flat(c[0][0] + u*c[0][1])
		spread += catoni.Flat(c[1][0] + u*(c[1][1]+u*c[1][2]))
		skewness += catoni.Flat(c[2][0] + u*(c[2][1]+u*(c[2][2]+u*c[2][3])))
	}
	sums[0] += size
	sums[1] += spread
	sums[2] += skewness
}

// score returns the sum of the condition's scores over two columns.
func (j *joint) score(gain float64, first, second []float64) float64 {
	p := j.condition.poly
	constant, byU, byV := gain*p[0][0], gain*p[1][0], gain*p[0][1]
	byUU, byVV, byUV := gain*p[2][0], gain*p[0][2], gain*p[1][1]
	var sum float64
	for k, u := range first {
		v := second[k]
		sum += catoni.Flat(constant + u*(byU+byUU*u+byUV*v) + v*(byV+byVV*v))
	}
	return sum
}
