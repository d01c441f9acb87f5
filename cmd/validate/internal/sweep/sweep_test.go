package sweep

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGrid(t *testing.T) {
	for specs, want := range map[string]string{
		"z=0:1:11":                 "z=0 z=0.1 z=0.2 z=0.3 z=0.4 z=0.5 z=0.6 z=0.7 z=0.8 z=0.9 z=1",
		"sigma=0.3:-0.3:3":         "sigma=0.3 sigma=0 sigma=-0.3",
		"rate=1e-6:3e-6:3":         "rate=1e-06 rate=2e-06 rate=3e-06",
		"d=2,3 z=.50,1e0":          "d=2,z=0.5 d=2,z=1 d=3,z=0.5 d=3,z=1",
		"phi=0.01:100:5:log":       "phi=0.01 phi=0.1 phi=1 phi=10 phi=100",
		"phi=8:1:4:log":            "phi=8 phi=4 phi=2 phi=1",
		"2.d=2:4:5:log":            "2.d=2 2.d=3 2.d=4",
		"rate=max(x,1),x<=0.5?1:2": "rate=max(x,1) rate=x<=0.5?1:2",
		"set=0:0.5,0.5:1":          "set=0:0.5 set=0.5:1",
		"sizes=2+2,1+3":            "sizes=2+2 sizes=1+3",
		"a=1 b=1 c=1 d=1,2 e=3":    "a=1,b=1,c=1,d=1,e=3 a=1,b=1,c=1,d=2,e=3",
	} {
		points, err := Grid(strings.Fields(specs))
		require.NoError(t, err)
		var got []string
		for _, p := range points {
			got = append(got, p.String())
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

func TestGridRefuses(t *testing.T) {
	for specs, words := range map[string]string{
		"z":                                "key=a,b,c",
		"z=1,d=2":                          "one --vary for each key",
		"z=":                               "empty",
		"z=1,,2":                           "value 2 is empty",
		"z=0:1:3:log":                      "above 0",
		"z=1:2:3:lin":                      "three numbers",
		"z=1:log":                          "three numbers",
		"z=0:1":                            "three numbers",
		"z=0:NaN:3":                        "three numbers",
		"z=0:1:0.1":                        "whole number from 2",
		"z=0:1:1e18":                       "to 100000",
		"z=1 z=2":                          "twice",
		"a=0:1:1e5 b=0:1:1e5 c=0:1:1e5":    "limit is 100000",
		"z=1" + strings.Repeat(",1", 1000): "use from:to:count",
	} {
		_, err := Grid(strings.Fields(specs))
		assert.ErrorContains(t, err, words, specs)
	}
}

func TestRunKeepsOrderBehindASlowCase(t *testing.T) {
	lastDone := make(chan struct{})
	var got []int
	err := Run(t.Context(), 5, 2, func(_ context.Context, i int) (int, error) {
		switch i {
		case 0:
			<-lastDone
		case 3:
			return 0, errors.New("fourth")
		case 4:
			close(lastDone)
			return 0, errors.New("fifth")
		}
		return i * i, nil
	}, func(_, square int) error {
		got = append(got, square)
		return nil
	})
	require.EqualError(t, err, "fourth")
	assert.Equal(t, []int{0, 1, 4}, got)
}
