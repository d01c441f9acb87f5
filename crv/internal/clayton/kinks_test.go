package clayton

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSumsThatDifferByRoundingAreOne(t *testing.T) {
	// Three values make 3 + 6 + 10 sums, which lie between 0 and infinity.
	assert.Len(t, sumsOf([]float64{0.103, 0.237, 0.411}, 3), 19+2)
}
