package transport

import (
	"math"
	"slices"
)

// A scan answers queries by looking at every point of a side. It beats the index
// in high dimension.
//
// It screens pairs by a lower bound on their cost that comes from
// |x - y|² = |x|² + |y|² - 2x·y, which takes a third fewer operations and shares
// each y among several x. The few pairs that pass are then costed exactly.
type scan struct {
	*side
	metric  *metric
	floor   *floor // nil for order 2
	centre  []float64
	centred []float64 // the points less the centre
	norms   []float64 // their squared lengths, rounded down
}

// scanRows is the number of queries that are answered together.
const scanRows = 4

func newScan(s *side, c *metric) *scan {
	t := &scan{side: s, metric: c, centre: s.middle(), centred: make([]float64, len(s.points)), norms: make([]float64, s.len())}
	if c.order != 2 {
		t.floor = newFloor(c)
	}
	for j := range t.norms {
		y := s.point(j)
		for k, c := range y {
			t.centred[j*s.dim+k] = c - t.centre[k]
		}
		t.norms[j] = t.norm(y)
	}
	return t
}

// middle returns about the median of each coordinate.
func (m *measure) middle() []float64 {
	centre := make([]float64, m.dim)
	for k := range centre {
		centre[k] = roughMedian(m.len(), func(i int) float64 { return m.points[i*m.dim+k] })
	}
	return centre
}

// roughMedian returns the median of a few of n values, which it asks for in order.
func roughMedian(n int, value func(i int) float64) float64 {
	var sample []float64
	for i := 0; i < n; i += 1 + n/64 {
		sample = append(sample, value(i))
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

// norm returns the squared distance of x from the centre, with room for the
// rounding of the whole formula.
func (t *scan) norm(x []float64) float64 {
	return squaredDistance(x, t.centre) * (1 - 2*t.metric.rounding)
}

// search answers up to scanRows queries. It overwrites rows.
func (t *scan) search(queries []query, rows [][scanRows]float64) {
	var norms, screens [scanRows]float64
	for r := range scanRows {
		q := &queries[min(r, len(queries)-1)]
		for k, c := range q.x {
			rows[k][r] = 2 * (c - t.centre[k])
		}
		norms[r], screens[r] = t.norm(q.x), q.screen
	}
	c, f := t.metric, t.floor
	for j, norm := range t.norms {
		s0, s1, s2, s3 := dots(rows, t.centred[j*len(rows):])
		s0, s1, s2, s3 = norms[0]+norm-s0, norms[1]+norm-s1, norms[2]+norm-s2, norms[3]+norm-s3
		if f != nil {
			s0, s1, s2, s3 = f.of(s0), f.of(s1), f.of(s2), f.of(s3)
		}
		v := t.upper[j]
		if s0-v >= screens[0] && s1-v >= screens[1] && s2-v >= screens[2] && s3-v >= screens[3] {
			continue
		}
		bounds := [scanRows]float64{s0, s1, s2, s3}
		for r := range queries {
			if q := &queries[r]; !(bounds[r]-v >= q.screen) {
				q.offer(slack(c.cost(q.x, t.point(j)), q.u, t.potentials[j]), j)
				screens[r] = q.screen
			}
		}
	}
}

// A floor bounds the cost of a squared length from below, by its leading bits.
type floor struct {
	octave   [4096]float64 // by sign and exponent; zero for negative numbers
	fraction [1024]float64
}

func newFloor(c *metric) *floor {
	f := new(floor)
	for e := 1; e < 2047; e++ {
		f.octave[e] = c.of(math.Ldexp(1, e-1023))
	}
	for k := range f.fraction {
		f.fraction[k] = c.of(1+float64(k)/1024) * (1 - 4*c.rounding)
	}
	return f
}

func (f *floor) of(length float64) float64 {
	bits := math.Float64bits(length)
	return f.octave[bits>>52] * f.fraction[bits>>42&1023]
}

// dots returns the products of y with the columns of rows. Out of line, its sums
// stay in registers.
//
//go:noinline
func dots(rows [][scanRows]float64, y []float64) (s0, s1, s2, s3 float64) {
	for k, c := range y[:len(rows)] {
		x := &rows[k]
		s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
	}
	return s0, s1, s2, s3
}
