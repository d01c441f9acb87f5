package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomProbe(r *rand.Rand, dim, want int, limit float64) *Probe {
	p := &Probe{X: make([]Pack, dim), Best: make([]Arcs, want)}
	for lane := range PackSize {
		for k := range dim {
			p.X[k][lane] = r.NormFloat64()
		}
		for k := range want {
			p.Best[k].Slack[lane] = limit
		}
		p.Hi[lane], p.Lo[lane] = r.NormFloat64(), 1e-17*r.NormFloat64()
		p.Upper[lane] = p.Hi[lane] + 1e-12
	}
	return p
}

func (p *Probe) point(lane int) (x []float64) {
	for _, axis := range p.X {
		x = append(x, axis[lane])
	}
	return x
}

func TestOfferListsTheLeastSlacks(t *testing.T) {
	const count, first = 101, 40
	for quarters := 2; quarters < 24; quarters++ {
		r := rand.New(rand.NewPCG(1, uint64(quarters)))
		dim, want := 1+quarters%7, 1+quarters%5
		start, points := randomProbe(r, dim, want, math.Inf(1)), make([]float64, count*dim)
		v, upper := make([]Wide, count), make([]float64, count)
		for k := range points {
			points[k] = r.NormFloat64()
		}
		for j := range v {
			v[j] = exactSum(r.NormFloat64(), r.NormFloat64())
			upper[j] = v[j].Hi + 1e-12
		}
		v[7], upper[7] = v[3], upper[3] // a tie
		copy(points[7*dim:8*dim], points[3*dim:])
		got := sameBits(t, func() (out []float64) {
			p, costs := *start, make([]Pack, count)
			p.Best = slices.Clone(p.Best)
			SquaredDistances(costs, p.X, points)
			Powers(costs, quarters)
			p.Offer(costs, v, upper, first)
			for lane := range PackSize {
				for _, a := range p.Best {
					out = append(out, a.Slack[lane], a.To[lane])
				}
			}
			return out
		})
		for lane := range PackSize {
			slacks := make([]float64, count)
			for j := range slacks {
				length := SquaredDistance(start.point(lane), points[j*dim:])
				require.InEpsilon(t, math.Pow(length, float64(quarters)/4), Power(length, quarters), 1e-14)
				slacks[j] = Slack(Power(length, quarters), Wide{start.Hi[lane], start.Lo[lane]}, v[j])
			}
			for k, slack := range slices.Sorted(slices.Values(slacks))[:want] {
				arc := got[2*(lane*want+k):]
				require.Equal(t, slack, arc[0])
				require.Equal(t, slack, slacks[int(arc[1])-first])
			}
		}
	}
}

func TestMarginsHoldOverTheBox(t *testing.T) {
	const limit = 0.25
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(2, seed))
		dim, quarters := 1+r.IntN(4), 2+r.IntN(6)
		p, box := randomProbe(r, dim, 2, limit), make([]Axis, dim)
		for k := range box {
			bend := r.ExpFloat64()
			box[k] = Axis{r.NormFloat64(), r.ExpFloat64() / float64(1+seed), r.NormFloat64(), bend, 1 / bend}
		}
		margins := sameBits(t, func() []float64 {
			var lengths Pack
			p.Likeliest(&lengths, box)
			costs := []Pack{lengths}
			Powers(costs, quarters)
			return []float64{p.ParabolaMargin(box, 1-1e-14), p.TangentMargin(box, &lengths, &costs[0], float64(quarters)/2, 1e-14)}
		})
		least, y := []float64{math.Inf(1), math.Inf(1)}, make([]float64, dim)
		for range 200 {
			var parabola, plane float64
			for k, a := range box {
				z := a.Half * min(max(2*r.NormFloat64(), -1), 1)
				y[k], parabola, plane = a.Centre+z, parabola+(1-a.Bend)*z*z-2*a.Pull*z, plane+a.Bend*z
			}
			for lane := range PackSize {
				length, rest := SquaredDistance(p.point(lane), y), p.Hi[lane]+limit
				least[0], least[1] = min(least[0], length-parabola-rest), min(least[1], Power(length, quarters)-plane-rest)
			}
		}
		for k, margin := range margins {
			require.LessOrEqual(t, margin, least[k])
			if seed >= 30 {
				require.InDelta(t, least[k], margin, 0.1, "a small box has a tight margin")
			}
		}
	}
}
