package verdict

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAStatisticFailsBeyondOneMarginOnItsSide(t *testing.T) {
	for _, c := range []struct {
		Statistic
		excess float64
	}{
		{Statistic{Estimate: 1, Target: 4, Margin: 2}, 1.5},
		{Statistic{Estimate: 6, Target: 4, Margin: 2}, 1},
		{Statistic{Estimate: 1, Target: 4, Margin: 2, Side: AtMost}, 0},
		{Statistic{Estimate: 1, Target: 4, Margin: 2, Side: AtLeast}, 1.5},
		{Statistic{}, 0},
		{Statistic{Estimate: 1}, math.Inf(1)},
		{Statistic{Estimate: math.NaN(), Margin: 1}, math.Inf(1)},
		{Statistic{Margin: math.NaN()}, math.Inf(1)},
	} {
		assert.Equal(t, c.excess, c.Excess(), "%+v", c)
		assert.Equal(t, c.excess > 1, c.Failed(), "%+v", c)
	}
}
