package sim

import (
	"math/rand/v2"
	"slices"
)

// A filler makes one worker's rows of a Sampler: it draws each set's totals, adds them up along
// a path, and normalizes them.
type filler struct {
	*Sampler
	drawer drawer
	// A batch of draws on all the sets.
	values []float64
	logs   []logSum
}

func (s *Sampler) newFiller() *filler {
	return &filler{Sampler: s, drawer: drawer{batch: s.batch * s.together}, values: make([]float64, s.batch*s.dim*len(s.sets))}
}

// fill sets the rows of a block of draws.
func (f *filler) fill(source rand.Source, rows []float64) error {
	f.drawer.seed(source)
	width, full := f.Width(), f.dim*len(f.sets)
	for batch := range slices.Chunk(rows, f.batch*width) {
		if !f.layout.Normalize && len(batch) == len(f.values) {
			f.drawBatch(batch)
			continue
		}
		f.drawBatch(f.values)
		if !f.layout.Normalize {
			copy(batch, f.values)
			continue
		}
		for draw := range len(batch) / width {
			if err := normalize(batch[draw*width:][:width], f.values[draw*full:][:full], f.dim, f.layout.Path > 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// drawBatch sets values to a batch of draws on all the sets.
func (f *filler) drawBatch(values []float64) {
	full, sets := f.dim*len(f.sets), f.sets[:len(f.sets)/f.together]
	f.drawer.drawFactors(f.factor, f.together)
	if f.inLogs {
		f.logs = resized(f.logs, len(values))
		clear(f.logs)
		for i, set := range sets {
			f.drawer.addLogTotals(set, f.logs[i*f.dim:], f.dim*len(sets))
		}
		leaveLogs(values, f.logs, full, f.dim)
	} else {
		clear(values)
		for i, set := range sets {
			f.drawer.addTotals(set, values[i*f.dim:], f.dim*len(sets))
		}
	}
	for at := 0; f.layout.Path > 0 && at < len(values); at += full {
		accumulate(values[at:][:full], f.dim)
	}
}

// accumulate turns a draw's steps into their running sums.
func accumulate(steps []float64, dim int) {
	for c := range dim {
		sum := 0.0
		for i := c; i < len(steps); i += dim {
			sum += steps[i]
			steps[i] = sum
		}
	}
}
