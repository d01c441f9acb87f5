package syntax

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/formula"
)

func TestParseThenPrint(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "",
		" gamma : ":                      "gamma",
		"a: k = 1 ,, f=max(x, 1) ;; b ;": "a:k=1,f=max(x, 1);b",
		"a:f=x<=0.5?1:2":                 "a:f=x<=0.5?1:2",
	} {
		tree, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, tree.String())
	}
}

func TestWithLeavesTheTermAsItWas(t *testing.T) {
	tree, err := Parse("a:k=1,l=2")
	require.NoError(t, err)
	assert.Equal(t, "a:l=2,k=3", tree[0].With("k", "3").String())
	assert.Equal(t, "a:k=1,l=2", tree.String())
	assert.Equal(t, "7", tree[0].Get("m", "7").Value)
}

func TestErrorsPointAtTheirCharacter(t *testing.T) {
	const text = "é; b: key = 1+)"
	tree, err := Parse(text)
	require.NoError(t, err)
	fault, setting := errors.New("fault"), tree[1].Get("key", "")
	_, inFormula := setting.Formula(formula.Location, "key")
	for want, err := range map[string]error{
		"character 4 ":  tree[1].AtName(fault),
		"character 7 ":  setting.AtKey(fault),
		"character 13 ": tree[1].AtName(setting.AtValue(fault)),
		"character 15 ": inFormula,
	} {
		assert.ErrorContains(t, Explain(text, err), want)
	}
	for text, want := range map[string]string{"a:k=1,k=2": "character 7 ", "a:k=0,5": "character 7 "} {
		_, err := Parse(text)
		assert.ErrorContains(t, Explain(text, err), want)
	}
}

func TestASummandReadsBack(t *testing.T) {
	s := Summand{Family: Term{Name: "a"}, Mass: 2, MassFormula: "1+x", On: []int{7, 0, 1, 2, 3, 4}, Scale: []float64{1e21, 0.1}}
	const want = "a:mass=2*(1+x),on=8+1-5,scale=1e21+0.1"
	assert.Equal(t, want, s.Term().String())
	tree, err := Parse(want)
	require.NoError(t, err)
	on, err := tree[0].Get(OnKey, "").Coordinates(8)
	require.NoError(t, err)
	assert.Equal(t, s.On, on)
	scale, err := tree[0].Get(ScaleKey, "").Numbers(2)
	require.NoError(t, err)
	assert.Equal(t, s.Scale, scale)
}

func TestBadLists(t *testing.T) {
	for _, value := range []string{"", "0", "9", "3-2", "1.5", "1+", "1-8+1"} {
		_, err := Setting{Key: OnKey, Value: value}.Coordinates(8)
		assert.Error(t, err, value)
	}
}
