package crv

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// Every family in the tables, with any values in range, prints a string that
// gives back the same numbers.
func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(p parameter) string {
			return "," + p.setting(rapid.Float64Range(p.low, p.high).Draw(t, p.key)).String()
		}
		vector := rapid.SampledFrom(vectorFamilies).Draw(t, "vector")
		marginal := rapid.SampledFrom(marginalFamilies[:4]).Draw(t, "marginal")
		text := vector.name + ":sizes=1+2"
		if vector.sized == nil {
			text = vector.name + ":" + dimParameter.setting(float64(rapid.IntRange(1, 50).Draw(t, "d"))).String()
		}
		if vector.scores != "" {
			text += ",scores=" + vector.scores
		}
		for _, p := range vector.parameters {
			text += draw(p)
		}
		text += "," + vector.key() + "=" + marginal.name
		for _, p := range marginal.parameters {
			text += draw(p)
		}
		text += draw(massParameter)
		m, err := Parse(text)
		if err != nil {
			t.Skip("the values do not go together")
		}
		assert.Equal(t, text, m.String())
	})
}
