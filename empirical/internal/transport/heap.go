package transport

// A frontier is a binary heap of sinks, nearest first. It is written out because
// container/heap would spend most of a search in interface calls.
type frontier []label

// A label is a sink with its distance from the start of a search.
type label struct {
	distance float64
	node     int32
}

func (f *frontier) push(r label) {
	h := append(*f, r)
	h.rise(len(h)-1, r)
	*f = h
}

// rise puts r in place k or above.
func (f frontier) rise(k int, r label) {
	for ; k > 0 && f[(k-1)/2].distance > r.distance; k = (k - 1) / 2 {
		f[k] = f[(k-1)/2]
	}
	f[k] = r
}

// pop removes the nearest sink. The hole sinks to the bottom before it is filled,
// which needs no branch that is hard to predict.
func (f *frontier) pop() label {
	h := *f
	top, last := h[0], len(h)-1
	k := 0
	for child := 1; child < last; child = 2*k + 1 {
		child += oneIf(h[child+1].distance < h[child].distance)
		h[k], k = h[child], child
	}
	h.rise(k, h[last])
	*f = h[:last]
	return top
}
