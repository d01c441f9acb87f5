package samplefile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyDrawsAreRead(t *testing.T) {
	for file, want := range map[string][]float64{
		lines("# save_warmup = 1 / lp__,mu / -90.5,40.5 / # Adaptation terminated / -1.5,0.5 / -1.2,1.5"):                   {0.5, 1.5},
		"lp__,mu\n" + strings.Repeat("-90.5,40.5\n", chunkBytes/4) + lines("# Adaptation terminated / -1.5,0.5 / -1.2,1.5"): {0.5, 1.5},
		lines("lp__,mu / # Adaptation terminated / -1.5,0.5 / # Adaptation terminated / -1.2,1.5"):                          {0.5, 1.5},
		lines("lp__,log_p__,log_g__,mu / # eta = 1 / 0,0,0,0.9 / 0,-2.5,-0.1,0.5 / 0,-2.1,-0.4,1.5"):                        {0.5, 1.5},
		lines("# method = variational / lp__,log_p__,log_g__,mu / 0,-2.5,-0.1,0.5 / 0,-2.1,-0.4,1.5"):                       {0.5, 1.5},
		lines("# method = variational / lp__,mu / 0,0.9 / 0,0.5 / 0,1.5"):                                                   {0.5, 1.5},
		lines("# method = sample / lp__,mu / 0,0.5 / 0,1.5"):                                                                {0.5, 1.5},
		npyFile(t, "[('log_p__', '<f8'), ('log_g__', '<f8'), ('mu', '<f8')]", "(2,)", 0, 0, 0.9, -2, -1, 0.5):               {0.5},

		lines("x, / 0.5, / 1.5,"):                     {0.5, 1.5},
		lines("x;y / 1,251;2,502 / 3,125;7"):          {1.251, 2.502, 3.125, 7},
		lines("x / 1 / 1.125 / 2.375"):                {1, 1.125, 2.375},
		lines("x / 1.250 / 2.500"):                    {1.25, 2.5},
		lines("x,y / 0,0 / 1,1"):                      {0, 0, 1, 1},
		lines("x,y / 1,2 / 0.5,0.25 / 1.5,0.125"):     {1, 2, 0.5, 0.25, 1.5, 0.125},
		lines("p1,p2 / 0.9,0.1 / 0.1,0.9"):            {0.9, 0.1, 0.1, 0.9},
		lines("p1,p2 / 0,1 / 0.1234567,0.8765433"):    {0, 1, 0.1234567, 0.8765433},
		lines("g,x / u,1.5 / u,2.5 / u,7 / other,.1"): {1.5, 2.5, 7, 0.1},
	} {
		got, err := readString(file, Options{})
		if assert.NoError(t, err, "%.80q", file) {
			assert.Equal(t, want, got.Values, "%.80q", file)
		}
	}
}

func TestAmbiguousValues(t *testing.T) {
	warmup := "stepsize__,mu\n"
	for i := range 30 {
		warmup += fmt.Sprintf("%g,%g\n", 1/float64(i+2), math.Sin(float64(i)))
	}
	const draws = "0.51234,2.71828 / 1.41421,0.30103 / 3.14159,1.73205 / 0.69315,0.57722"
	for file, want := range map[string]string{
		warmup: "as in Stan's warm-up",
		lines("# save_warmup = true / stepsize__,mu / 2,40.5 / 14,30.5"):                             "as in Stan's warm-up",
		lines("lp__,mu / -9,4.5 / # Adaptation terminated"):                                          "no rows",
		lines("lp__,mu / -9,4.5 / # Adaptation terminated / -1,.5 / -9,7 / # Adaptation terminated"): "several of Stan's chains",

		lines(`x / 596 / "1,250" / "2,500"`):                                                   "decimals or thousands",
		lines("x / 596 / 1,251 / 2,502"):                                                       "decimals or thousands",
		lines("x / 596 / 1.250 / 2.500"):                                                       "decimals or thousands",
		lines("x;y / 596;3 / 1.251;4"):                                                         "decimals or thousands",
		"x\n" + strings.Repeat("596\n", 300) + "1,250":                                         `row 301 (line 302), column 1 ("x"): the mark`,
		"x;y\n" + strings.Repeat("596;7\n", 300) + "1.250;7\n" + strings.Repeat("596;7\n", 30): "decimals or thousands",

		lines("x;y / 1.596;3.250 / 1.251;7.100"): "decimals or thousands",

		lines("x,p / 0.5,0.9 / 1.5,0.1"):                     "--weights",
		lines("pi,x / 0.33,0.5 / 0.33,1.5 / 0.33,4"):         "--weights",
		lines("x,share / 0.5,87.5 / 1.5,12.5"):               "--weights",
		lines("x,n / 0.5,9 / 1.5,1"):                         "--weights",
		lines("5.5,.1 / 1.5,.2 / 7.5,.3 / 2.5,.15 / .5,.25"): "--weights",

		lines(",x / a,0.5 / b,1.5 / c,4.0 / sd,1.8"):             `row 4 (line 5): the row is named "sd"`,
		lines(",x / 0,0.5 / 1,1.5 / 2,4.0 / Maximum,4.0"):        `named "Maximum", unlike those above`,
		lines("x,y / " + draws + " / 1.44,1.33"):                 "row 5 is the mean",
		lines("x,y / " + draws + " / 1.4,1.3 / 1.2,1.1"):         "row 5 is the mean of the rows above it: delete it",
		lines("x,y / " + draws + " / 1.199,1.113"):               "row 5 is the standard deviation",
		lines("x,y / 0.5,0.2 / 1.5,0.7 / 2,0.1 / 1.33,0.33"):     "row 4 is the mean",
		lines("x / 0.5 / 1.5 / x / 2.5"):                         "header comes again",
		lines("mu,tau / 1,2 / " + draws):                         "second row of names",
		lines(`"mu","tau" / "0.1","0.9" / 0.5,0.25 / 1.5,0.125`): "second row of names",
	} {
		_, err := readString(file, Options{})
		assert.ErrorContains(t, err, want, "%.80q", file)
	}
	for _, file := range []string{",0,1 / 0,5,2 / 1,3,4 / ,0,1 / 0,6,6", "0,1 / " + draws + " / 0,1 / " + draws + " / " + draws} {
		_, err := readString(lines(file), Options{Header: HeaderYes})
		assert.ErrorContains(t, err, "the header comes again", file)
	}
	got, err := readString(lines("mu,tau / 1,2 / "+draws), Options{Header: HeaderYes})
	require.NoError(t, err)
	assert.Equal(t, 5, got.Len())
	got, err = readString(lines("0,1 / 2,3 / 0,1"), Options{Header: HeaderYes})
	require.NoError(t, err)
	assert.Equal(t, []float64{2, 3, 0, 1}, got.Values)
	_, err = readString(lines("x,y / "+draws+" / 1.44,1.33 / 1.2,1.11"), Options{Footer: new(true)})
	assert.ErrorContains(t, err, "row 5 is the mean")
}

func TestEscapesInFieldNames(t *testing.T) {
	got, err := readString(npyFile(t, `[('a\xa0b', '<f8'), ("é'\u200b\\", '<f8'), ('c\xa0', '<f8')]`, "(1,)", 1.5, 2, 3), Options{})
	require.NoError(t, err)
	assert.Equal(t, "a\u00a0b", got.Names[0])
	assert.True(t, strings.HasSuffix(got.Names[1], "'\u200b\\"), got.Names[1])
	assert.Equal(t, "c", got.Names[2])
}

// Rounded draws do add up by chance, but seldom.
func TestRoundedDrawsAreSeldomRefused(t *testing.T) {
	const trials = 1500
	rng := rand.New(rand.NewPCG(3, 4))
	for name, draw := range map[string]func() string{
		"normal":   func() string { return fmt.Sprintf("%.3f", rng.NormFloat64()) },
		"uniform":  func() string { return fmt.Sprintf("%.2f", rng.Float64()) },
		"skewed":   func() string { return fmt.Sprintf("%.3g", math.Pow(rng.Float64(), 8)) },
		"counts":   func() string { return fmt.Sprint(int(3 * rng.ExpFloat64())) },
		"inflated": func() string { return fmt.Sprint(max(0, rng.NormFloat64())) },
	} {
		var refused []error
		for trial := range trials {
			dim, rows := 1+trial%2, 2+trial%23
			text := strings.Join([]string{"mu", "tau"}[:dim], ",")
			for i := range dim * rows {
				text += []string{"\n", ","}[i%dim] + draw()
			}
			if _, err := readString(text, Options{}); err != nil {
				refused = append(refused, err)
			}
		}
		assert.LessOrEqual(t, len(refused), trials/200, "%s: %v", name, refused)
	}
}
