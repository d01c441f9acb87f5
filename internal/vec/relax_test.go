package vec

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRelaxKeepsTheShortestArcs(t *testing.T) {
	const packs, rows, settled = 3, 9, 21
	sameBits(t, func() (out []float64) {
		r, labels := rand.New(rand.NewPCG(3, 0)), make([]Label, packs)
		var want, via [packs * PackSize]float64
		for j := range want {
			want[j] = math.Inf(1)
			labels[j/PackSize].Price[j%PackSize], labels[j/PackSize].Distance[j%PackSize] = r.Float64(), want[j]
		}
		labels[settled/PackSize].Distance[settled%PackSize] = math.NaN()
		for i := range rows {
			costs, base, least := make([]Pack, packs), r.Float64(), math.Inf(1)
			for j := range want {
				cost := r.NormFloat64()
				costs[j/PackSize][j%PackSize] = cost
				if d := base + cost + labels[j/PackSize].Price[j%PackSize]; d < want[j] && j != settled {
					want[j], via[j] = d, float64(i)
				}
				least = min(least, want[j])
			}
			require.Equal(t, least, Relax(labels, costs, base, i))
		}
		for j := range want {
			distance := labels[j/PackSize].Distance[j%PackSize]
			require.True(t, distance == want[j] || j == settled && math.IsNaN(distance))
			require.Equal(t, via[j], labels[j/PackSize].Via[j%PackSize])
			out = append(out, distance)
		}
		return out
	})
}
