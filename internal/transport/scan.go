package transport

// A scan answers queries by looking at every point of a side. It beats the index
// on small clouds and in high dimension.
//
// It screens pairs by a lower bound on their cost that comes from
// |x - y|² = |x|² + |y|² - 2x·y, which takes a third fewer operations and shares
// each y among several x. The few pairs that pass are then costed exactly.
type scan struct {
	*side
	metric  *metric
	centre  []float64
	centred []float64 // the points less the centre
	norms   []float64 // their squared lengths, rounded down
	table   []float64 // the bounds for every query, kept if the level is small
	filled  bool
}

const (
	scanRows  = 4       // queries that are answered together
	scanWidth = 512     // points that are screened at a time
	tableSize = 1 << 21 // the most pairs for which bounds are kept
)

func newScan(s *side, c *metric, queries int) *scan {
	t := &scan{side: s, metric: c, centre: s.point(s.len() / 2), centred: make([]float64, len(s.points)), norms: make([]float64, s.len())}
	for j := range t.norms {
		t.norms[j] = t.recentre(t.centred[j*s.dim:], 1, s.point(j))
	}
	if queries*s.len() <= tableSize {
		t.table = make([]float64, (queries+scanRows)*s.len())
	}
	return t
}

// recentre writes x less the centre to every stride-th place of out, and returns
// its squared length with room for the rounding of the whole formula.
func (t *scan) recentre(out []float64, stride int, x []float64) float64 {
	for k, c := range x {
		out[k*stride] = c - t.centre[k]
	}
	return squaredDistance(x, t.centre) * (1 - 2*t.metric.rounding)
}

// search answers up to scanRows queries, the first of which is number row.
func (t *scan) search(queries []query, row int, space *workspace) {
	var norms [scanRows]float64
	if !t.filled {
		for r := range queries {
			norms[r] = t.recentre(space.rows[r:], scanRows, queries[r].x)
		}
	}
	m := t.len()
	for from := 0; from < m; from += scanWidth {
		to := min(from+scanWidth, m)
		var bounds [scanRows][]float64
		for r := range bounds {
			if t.table != nil {
				bounds[r] = t.table[(row+r)*m:][from:to]
			} else {
				bounds[r] = space.bounds[r][:to-from]
			}
		}
		if !t.filled {
			t.fill(&bounds, &norms, space.rows, from)
		}
		for r := range queries {
			t.screen(&queries[r], bounds[r], from)
		}
	}
}

// fill computes the bounds for the points that start at from.
func (t *scan) fill(bounds *[scanRows][]float64, norms *[scanRows]float64, rows []float64, from int) {
	b0 := bounds[0]
	b1, b2, b3 := bounds[1][:len(b0)], bounds[2][:len(b0)], bounds[3][:len(b0)]
	for j, norm := range t.norms[from:][:len(b0)] {
		s0, s1, s2, s3 := dots(rows, t.centred[(from+j)*t.dim:][:t.dim])
		b0[j], b1[j] = norms[0]+norm-2*s0, norms[1]+norm-2*s1
		b2[j], b3[j] = norms[2]+norm-2*s2, norms[3]+norm-2*s3
	}
	if t.metric.order != 2 {
		for _, row := range bounds {
			t.metric.raiseAll(row)
		}
	}
}

// dots returns the products of y with four interleaved rows.
func dots(rows, y []float64) (s0, s1, s2, s3 float64) {
	for k, c := range y {
		x := (*[scanRows]float64)(rows[k*scanRows:])
		s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
	}
	return s0, s1, s2, s3
}

func (t *scan) screen(q *query, bounds []float64, from int) {
	upper := t.upper[from:][:len(bounds)]
	for j := 0; ; j++ {
		if j += firstBelow(bounds[j:], upper[j:], q.screen); j == len(bounds) {
			return
		}
		q.offer(slack(t.metric.cost(q.x, t.point(from+j)), q.u, t.potentials[from+j]), from+j)
	}
}

// firstBelow returns the first j at which a[j] - b[j] < limit, or len(a).
func firstBelow(a, b []float64, limit float64) int {
	b = b[:len(a)]
	for j, x := range a {
		if x-b[j] < limit {
			return j
		}
	}
	return len(a)
}
