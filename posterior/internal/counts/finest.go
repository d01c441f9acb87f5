package counts

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
)

// Finest returns the width in log u of the narrowest spike that a row's integral can have, or +Inf.
// A spike needs both a narrow peak among the sizes and a count that is large enough to resolve it.
func (m *Model) Finest() float64 {
	finest := math.Inf(1)
	for _, c := range m.components {
		finest = min(finest, c.finest(m.Rows))
	}
	return finest
}

func (c *component) finest(rows []Row) float64 {
	width := peakWidth(c.term.Shape)
	if math.IsInf(width, 1) {
		return width
	}
	return math.Sqrt(width*width + 1/c.information(rows))
}

// peakWidth returns the width in log size of a shape's narrowest peak, or +Inf.
func peakWidth(s *levy.Shape) float64 {
	const far, slowFall = 40, 0.5
	switch {
	case s.Tempered && s.Sigma < 0:
		return 1 / math.Sqrt(-s.Sigma)
	case s.Bounded && s.Density.Log(far)-s.Density.Log(far+1) < slowFall:
		return 0 // the sizes crowd at the end of the support
	}
	marks := shapeMarks(s)
	for k, y := range marks {
		marks[k] = s.LogSize(y)
	}
	if s.Bounded {
		marks = append(marks, 0)
	}
	slices.Sort(marks)
	width := math.Inf(1)
	for k := 1; k < len(marks); k++ {
		if gap := marks[k] - marks[k-1]; gap > 1e-9 {
			width = min(width, gap/2)
		}
	}
	return width
}

// information bounds the Fisher information that a row holds on the logarithm of the size. For
// one count that is the slope of its tilted mean, near the size that makes it likely.
func (c *component) information(rows []Row) float64 {
	const step = 0.01
	total, cells := 0.0, 0
	for _, row := range c.rows {
		sum := 0.0
		for _, cell := range rows[row].Cells {
			sum += cell.Count
		}
		total, cells = max(total, sum), max(cells, len(rows[row].Cells))
	}
	count := math.Ceil(total / float64(cells))
	var logSizes kernel.Nodes
	for node := range logSizes {
		logSizes[node] = c.law.LogTypicalSize(0) + math.Log(count) + step*float64(node)
	}
	logs, means := make([]kernel.Nodes, 2), make([]kernel.Nodes, 2)
	c.law.Moments([]float64{0, count})(0, &logSizes, logs, means)
	return max(1, float64(cells)*math.Abs(means[1][1]-means[1][0])/step)
}
