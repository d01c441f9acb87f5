package study

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDefaultGridsAreRound(t *testing.T) {
	assert.Equal(t, []float64{0.3, 0.5, 0.7, 1}, Steps(Fine, 0, 0.8, 4))
	assert.Equal(t, []float64{10, 30, 100, 300, 1000, 3000}, StepsWithin(10, 9999))
	assert.Equal(t, []float64{2, 5, 10}, StepsWithin(1.5, 19))
	assert.Contains(t, Steps(Coarse, 0.01, 1e4, 13), 1.0)
}
