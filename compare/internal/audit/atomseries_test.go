package audit

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/sim"
)

func TestTheSizeOfAJumpIsReadFromItWhereTheKernelsSaySo(t *testing.T) {
	for model, latent := range map[string]bool{
		"gamma": false, "additive:d=3,z=0.5": false, "comonotone:d=2,scale=1+3": false, "clayton:d=2,theta=1": false,
		"compound:d=2,phi=2": false, "compound:d=2,phi=2;gamma:on=1": false,
		"compound:d=2,phi=2;comonotone:d=2": true, "compound:d=2,phi=2,scale=1+3": true, "scored:d=2,scores=gamma,shape=1": true,
	} {
		const threshold = 0.01
		c := Claim{Law: Prior{plain.Model(t, "%s", model)}, Atoms: true, Level: wholeLevel}
		c.Truncation = sim.Truncation{Threshold: threshold}
		s := c.newSeries()
		require.Equal(t, latent, s.latent, model)
		if latent {
			continue
		}
		r := plain.Random(1)
		for _, p := range s.Parts {
			uniforms := plain.Map(make([]float64, p.Uniforms()), func(float64) float64 { return r.Float64() })
			jump := make([]float64, p.Places())
			p.Fill(p.Size.Tail(threshold), threshold, uniforms, jump)
			require.InEpsilon(t, threshold, s.size(jump), 1e-9, model)
		}
	}
}
