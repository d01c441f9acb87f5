package vec

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext/prng"
)

func seeded() *Random {
	r := new(Random)
	r.Seed(rand.NewPCG(1, 2))
	return r
}

func TestEachLaneIsXoshiro(t *testing.T) {
	got := sameBits(t, func() []float64 {
		r, values := seeded(), make([]float64, 83)
		r.Uniforms(values[:40])
		r.Uniforms(nil)
		r.Uniforms(values[40:])
		return values
	})
	for lane := range Lanes {
		var state []byte
		for _, words := range seeded().state {
			for shift := 56; shift >= 0; shift -= 8 {
				state = append(state, byte(words[lane]>>shift))
			}
		}
		var reference prng.Xoshiro256plusplus
		assert.NoError(t, reference.UnmarshalBinary(state))
		for i := lane; i < len(got); i += Lanes {
			assert.Equal(t, Unit(reference.Uint64()), got[i])
		}
	}
}

func TestUnitStaysInsideTheInterval(t *testing.T) {
	assert.Equal(t, 0x1p-53, Unit(0))
	assert.Equal(t, 1-0x1p-53, Unit(1<<64-1))
}

func BenchmarkUniforms(b *testing.B) {
	r, values := seeded(), make([]float64, 1024)
	benchForms(b, len(values), func() { r.Uniforms(values) })
}
