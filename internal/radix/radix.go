package radix

import (
	"math"
	"math/bits"
)

const (
	smallRun = 24 // a bucket of at most this size is left to insertion
	maxBits  = 16 // a pass has at most 1<<maxBits buckets
)

// Sorted returns the values in increasing order, in a new slice. None may be
// NaN, and there must be fewer than 2^31.
func Sorted(values []float64) []float64 {
	out := run{values: make([]float64, len(values))}
	new(sorter).deal(out, run{values: values}, 0)
	return out.values
}

// Ranked is Sorted that also says where each value came from: sorted[k] is
// values[rows[k]]. Equal values keep their order.
func Ranked(values []float64) (sorted []float64, rows []int32) {
	in := run{values, make([]int32, len(values))}
	for i := range in.rows {
		in.rows[i] = int32(i)
	}
	out := run{make([]float64, len(values)), make([]int32, len(values))}
	new(sorter).deal(out, in, 0)
	return out.values, out.rows
}

// A run is a stretch of values with their rows, which may be nil.
type run struct {
	values []float64
	rows   []int32
}

func (r run) slice(from, to int32) run {
	if r.rows == nil {
		return run{values: r.values[from:to]}
	}
	return run{r.values[from:to], r.rows[from:to]}
}

// A sorter holds the space that passes reuse.
type sorter struct {
	scratch run
	ends    [][]int32 // bucket ends, for each depth of recursion
}

// key orders as v does.
func key(v float64) uint64 {
	b := math.Float64bits(v + 0) // adding zero turns -0 into 0
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

// deal sorts in into out.
func (s *sorter) deal(out, in run, depth int) {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, v := range in.values {
		k := key(v)
		low, high = min(low, k), max(high, k)
	}
	if low >= high {
		copy(out.values, in.values)
		copy(out.rows, in.rows)
		return
	}
	width := min(bits.Len(uint(len(in.values)))+1, maxBits)
	shift := uint(max(bits.Len64(high-low)-width, 0)) & 63
	ends := s.buckets(depth, int((high-low)>>shift)+1)
	for _, v := range in.values {
		ends[(key(v)-low)>>shift]++
	}
	if len(in.values) > 1<<maxBits {
		s.finish(out, dealLarge(out, in, ends, low, shift), depth)
		return
	}
	var start, largest int32
	for b, count := range ends {
		ends[b] = start
		start += count
		largest = max(largest, count)
	}
	for i, v := range in.values {
		out.put(&ends[(key(v)-low)>>shift], in.rows, i, v)
	}
	if largest <= smallRun {
		insert(out)
		return
	}
	s.finish(out, ends, depth)
}

// dealLarge deals values, counted by bucket, into groups of neighbouring buckets,
// and returns where the groups end. The groups are few enough for the places
// being written to stay in the cache.
func dealLarge(out, in run, counts []int32, low uint64, shift uint) []int32 {
	size := int32(max(len(in.values)/1024, 1024))
	ends, groups := []int32{0}, counts
	var start int32
	for b, count := range counts {
		first := ends[len(ends)-1]
		if start > first && count > 0 && start-first+count > size {
			ends = append(ends, start)
		}
		groups[b], start = int32(len(ends)-1), start+count
	}
	for i, v := range in.values {
		out.put(&ends[groups[(key(v)-low)>>(shift&63)]], in.rows, i, v)
	}
	return ends
}

// put writes v, which is value i of a run with the given rows, at a place, and
// advances the place.
func (r *run) put(place *int32, rows []int32, i int, v float64) {
	at := *place
	*place = at + 1
	r.values[at] = v
	if rows != nil {
		r.rows[at] = rows[i]
	}
}

// finish sorts each bucket of r.
func (s *sorter) finish(r run, ends []int32, depth int) {
	var start, done int32
	for _, end := range ends {
		if end-start > smallRun {
			insert(r.slice(done, start))
			bucket := r.slice(start, end)
			s.scratch.values = append(s.scratch.values[:0], bucket.values...)
			s.scratch.rows = append(s.scratch.rows[:0], bucket.rows...)
			s.deal(bucket, s.scratch, depth+1)
			done = end
		}
		start = end
	}
	insert(r.slice(done, start))
}

// buckets returns n zeroed counters that deeper passes leave alone.
func (s *sorter) buckets(depth, n int) []int32 {
	if depth == len(s.ends) {
		s.ends = append(s.ends, nil)
	}
	s.ends[depth] = append(s.ends[depth][:0], make([]int32, n)...)
	return s.ends[depth]
}

// insert sorts a run in which every value is already near its place.
func insert(r run) {
	values := r.values
	for i := 1; i < len(values); i++ {
		v := values[i]
		if values[i-1] <= v {
			continue
		}
		j := i
		for ; j > 0 && values[j-1] > v; j-- {
			values[j] = values[j-1]
		}
		values[j] = v
		if r.rows != nil {
			row := r.rows[i]
			copy(r.rows[j+1:i+1], r.rows[j:i])
			r.rows[j] = row
		}
	}
}
