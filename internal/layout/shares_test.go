package layout

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseShares(t *testing.T) {
	for text, want := range map[string][]float64{
		"1": {1}, "0.5": {0.5}, "4": {0.25, 0.25, 0.25, 0.25}, "1/3, 2/3": {1.0 / 3, 2.0 / 3}, "1/4,0.5": {0.25, 0.5},
		"": nil, "0": nil, "2.5": nil, "100001": nil, "1/0": nil, "-1/-2": nil, "1/2/3": nil, "nan": nil, "0.5,": nil,
	} {
		got, err := ParseShares(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == nil, err != nil, text)
	}
	for sets := 1; sets <= MaxSets; sets++ {
		assert.Len(t, Row{Sets: EqualShares(sets), Normalize: true}.Shares(), sets)
	}
}
