package truncation

import "math"

// split shares an error among the parts that move a class. It returns their log
// thresholds, by part.
//
// The jumps are fewest when the last one kept in each part takes as much off the error as
// in any other. That is one threshold for what the jumps give the coordinate, and not for
// their sizes: a root jump u gives a hierarchical coordinate a deviation near √u, where
// a jump on a ray gives it u. The ratio changes with the size, so the thresholds and the
// ratios are found in turn. The error holds after any number of rounds.
func (s *Series) split(c *class, logError float64) map[int]float64 {
	// A round about halves the distance from the best split, which need not be reached.
	const mostRounds, nearEnough = 12, 0.25
	logs, offsets := map[int]float64{}, map[int]float64{}
	left := func(logThreshold float64) Remainder {
		return func(part, k int) float64 { return s.Parts[part].LogMomentBelow(k, logThreshold+offsets[part]) }
	}
	for range mostRounds {
		least := s.logThreshold(c, logError, left)
		for _, m := range c.moves {
			logs[m.part] = least + offsets[m.part]
		}
		if len(c.moves) == 1 {
			break
		}
		next, change := s.offsets(c, logs), 0.0
		for part, offset := range next {
			change = max(change, math.Abs(offset-offsets[part]))
		}
		if change < nearEnough {
			break
		}
		offsets = next
	}
	return logs
}

// offsets returns how far each part's log threshold should lie above the least, judged
// by the jumps below the given ones. A part that has none there gets no offset.
func (s *Series) offsets(c *class, logThresholds map[int]float64) map[int]float64 {
	order := 2 // of the moment that makes most of the error
	if s.drop {
		order = 1
	}
	offsets, largest := map[int]float64{}, math.Inf(-1)
	for _, m := range c.moves {
		p, logSize := &s.Parts[m.part], logThresholds[m.part]
		logRatio := math.Log(m.factor) + (p.LogMomentBelow(order, logSize)-p.Size.LogMomentBelow(order, logSize))/float64(order)
		if !math.IsNaN(logRatio) && !math.IsInf(logRatio, 0) {
			offsets[m.part], largest = -logRatio, max(largest, logRatio)
		}
	}
	for part := range offsets {
		offsets[part] += largest
	}
	return offsets
}
