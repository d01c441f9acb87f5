package transport

import (
	"context"
	"math/bits"
)

// spatialOrder arranges rows as the leaves of a k-d tree whose left subtrees
// have a power of two of them. Each aligned block of 2^k rows, but perhaps the
// last, is then one cell of the tree, so neither the coarse levels nor the index
// need any links. It stops early if ctx ends.
func spatialOrder(ctx context.Context, m *measure, rows []int32) {
	items := make([]keyed, len(rows))
	for k, row := range rows {
		items[k].row = row
	}
	s := newSplitter(m)
	var split func(part []keyed)
	split = func(part []keyed) {
		if len(part) <= 2 || len(part) > 1024 && ctx.Err() != nil {
			return
		}
		s.setKeys(part)
		left := 1 << (bits.Len(uint(len(part))) - 2)
		if len(part) > 3*left {
			left *= 2
		}
		selectKth(part, left)
		split(part[:left])
		split(part[left:])
	}
	split(items)
	for k := range rows {
		rows[k] = items[k].row
	}
}

// A keyed is a row with the coordinate by which it is being split.
type keyed struct {
	key float64
	row int32
}

// selectKth moves the k smallest keys to the front (Hoare's selection).
func selectKth(items []keyed, k int) {
	state := uint64(len(items))
	for low, high := 0, len(items)-1; low < high; {
		state = state*6364136223846793005 + 1442695040888963407
		pivot := items[low+int((state>>32)*uint64(high-low+1)>>32)].key
		i, j := low, high
		for i <= j {
			for items[i].key < pivot {
				i++
			}
			for items[j].key > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			high = j
		case k >= i:
			low = i
		default:
			return
		}
	}
}

// blockCount returns the number of blocks of 2^shift that n points make.
func blockCount(n, shift int) int { return (n-1)>>shift + 1 }

// block returns the range of block k among n points.
func block(n, shift, k int) (from, to int) { return k << shift, min((k+1)<<shift, n) }

// coarsen returns the centroids of the first count blocks of 2^shift points.
func (m *measure) coarsen(shift, count int) *measure {
	coarse := &measure{dim: m.dim, points: make([]float64, m.dim*count), masses: make([]mass, count)}
	for k := range count {
		from, to := block(m.len(), shift, k)
		centroid, total := coarse.point(k), mass{}
		for i := from; i < to; i++ {
			total = total.plus(m.mass(i))
			fraction := m.mass(i).float() / total.float()
			for axis, x := range m.point(i) {
				centroid[axis] += fraction * (x - centroid[axis])
			}
		}
		coarse.masses[k] = total
	}
	return coarse
}
