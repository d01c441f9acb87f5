package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// SplitTolerance keeps the promise of LogThresholds with about the fewest jumps, by
// cutting each part at a size of its own. Only the parts that are cut have a share in the
// tolerance, and the others get +Inf.
func (s *Representation) SplitTolerance(tolerance float64, normalizing bool, isCut func(part int) bool) []float64 {
	logs := slices.Repeat([]float64{math.Inf(1)}, len(s.Parts))
	for _, c := range s.classes {
		sharing := *c
		sharing.moves = slices.DeleteFunc(slices.Clone(c.moves), func(m move) bool { return !isCut(m.part) })
		if len(sharing.moves) == 0 {
			continue
		}
		for part, needed := range s.split(&sharing, s.logAllowed(c, 1, tolerance, normalizing)) {
			logs[part] = min(logs[part], needed)
		}
	}
	return logs
}

// split shares an error among the parts that move a class. It returns their log
// thresholds, by part.
//
// The jumps are fewest when the last one kept in each part takes as much off the error as
// in any other. That is one threshold for what the jumps give the coordinate, and not for
// their sizes: a root jump u gives a hierarchical coordinate a deviation near √u, where
// a jump on a ray gives it u. The ratio changes with the size, so the thresholds and the
// ratios are found in turn. The error holds after any number of rounds.
func (s *Representation) split(c *class, logError float64) map[int]float64 {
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
func (s *Representation) offsets(c *class, logThresholds map[int]float64) map[int]float64 {
	logMean := math.Inf(-1) // of what the coordinate lacks
	for _, m := range c.moves {
		missed := s.Missed(s.Below(logThresholds[m.part]))(m.part, 1)
		logMean = floats.LogSumExp([]float64{logMean, missed + math.Log(m.factor)})
	}
	offsets, largest := map[int]float64{}, math.Inf(-1)
	for _, m := range c.moves {
		p, logSize := &s.Parts[m.part], logThresholds[m.part]
		logMoment := func(k int) float64 { // of what a jump of that size gives the coordinate
			return float64(k)*(logSize+math.Log(m.factor)) + p.LogMomentBelow(k, logSize) - p.Size.LogMomentBelow(k, logSize)
		}
		// A lost jump J adds E J² + 2·mean·E J to the squared error. Find about the size
		// of a jump on a ray that adds as much.
		logLoss := floats.LogSumExp([]float64{logMoment(2), math.Ln2 + logMean + logMoment(1)})
		logRatio := logLoss - max(logLoss/2, math.Ln2+logMean) - logSize
		if !math.IsNaN(logRatio) && !math.IsInf(logRatio, 0) {
			offsets[m.part], largest = -logRatio, max(largest, logRatio)
		}
	}
	for part := range offsets {
		offsets[part] += largest
	}
	return offsets
}
