package sim

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite testdata/streams.json")

// Users cite results by their seed, so a change of the streams must be deliberate. The
// last digits may differ between processors.
func TestStreamsAreUnchanged(t *testing.T) {
	const path, n = "testdata/streams.json", 3000
	got := map[string][]float64{}
	for text, cut := range map[string]Truncation{
		"gamma:mass=2.3":     {},
		"gengamma:sigma=0.5": {Mean: true},
		"additive:d=2,z=0.5": {Jumps: 30},
		"independent:marginal=gengamma,sigma=-1,mass=20": {Jumps: 30},
		"compound:d=2,phi=1":                             {},
		"thinned:d=3,keep=0.5":                           {Threshold: 0.01},
		"hierarchical:d=2,alpha=2":                       {},
	} {
		rows := mustSample(t, text, Options{Truncation: cut, Seed: 1}, n)
		got[text] = append(rows[:2:2], rows[len(rows)-2:]...)
	}
	if *update {
		data, err := json.MarshalIndent(got, "", " ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, append(data, '\n'), 0o644))
	}
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var want map[string][]float64
	require.NoError(t, json.Unmarshal(data, &want))
	for text, values := range got {
		assert.InDeltaSlice(t, want[text], values, 1e-8, text)
		assert.Len(t, want[text], len(values))
	}
}
