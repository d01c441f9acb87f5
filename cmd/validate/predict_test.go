package main

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/samplefile"
)

// inFolderWithTrees writes a table of 12 observations in the north and 5 in the south.
func inFolderWithTrees(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	put(t, "trees.csv", "species,north,south\noak,7,2\nash,4,0\nelm,0,3\nyew,1,0\n")
}

// A comonotone gamma vector is one Dirichlet process, so the groups pool their counts.
const pooled = "comonotone:mass=3"

func TestPredictMatchesEwens(t *testing.T) {
	inFolderWithTrees(t)
	got := object(t, "predict "+pooled+" --given trees.csv")
	evidence := math.Pow(3, 4) * math.Gamma(3) / math.Gamma(20) * math.Gamma(9) * math.Gamma(4) * math.Gamma(3)
	assert.InDelta(t, math.Log(evidence), got["log_evidence"], got["evidence_error"].(float64))
	assert.Equal(t, []any{"north", "south"}, got["groups"])
	assert.Equal(t, []any{"oak", "ash", "elm", "yew"}, got["species"])
	assert.InDeltaSlice(t, []float64{0.15, 0.15}, got["new"], got["error"].(float64))
	assert.InDeltaSlice(t, []float64{0.45, 0.2, 0.15, 0.05}, got["chances"].([]any)[1], got["error"].(float64))

	// Poisson counts leave gamma jumps with the rate 1 + 2 + 5.
	poisson := object(t, "predict "+pooled+" --given trees.csv --exposure 2,5")
	assert.InDeltaSlice(t, []float64{0.15, 0.15}, poisson["new"], 1e-6)
	_, rows := simulated(t, pooled+" --given trees.csv --exposure 2,5 -n 4000")
	assert.InDelta(t, 9.0/8, columnMean(rows, 0), 0.03)

	put(t, "zeros.csv", "species,north,south\noak,3,0\nash,0,0\n")
	assert.InDeltaSlice(t, []float64{0.5, 0}, object(t, "predict "+pooled+" --given zeros.csv")["chances"].([]any)[1], 1e-6)
}

// newSpecies is the mean number in so many further observations from a Dirichlet process of mass 3.
func newSpecies(seen, further int) (mean float64) {
	for k := range further {
		mean += 3 / float64(3+seen+k)
	}
	return mean
}

func TestForecastsMatchTheUrn(t *testing.T) {
	inFolderWithTrees(t)
	exact := object(t, "predict gamma:mass=3 --observations 4")
	assert.InDeltaSlice(t, []float64{newSpecies(0, 4)}, exact["new_species"], 1e-8)
	assert.InDeltaSlice(t, []float64{0, 18.0 / 360, 99.0 / 360, 162.0 / 360, 81.0 / 360}, exact["count_law"], 1e-8)
	assert.Contains(t, succeed(t, "predict gamma:mass=3 --observations 4"), "median 3,")

	drawn := object(t, "predict "+pooled+" --given trees.csv --observations 20,0 -n 3000")
	assert.InDeltaSlice(t, []float64{newSpecies(17, 20), 0}, drawn["new_species"], drawn["count_error"].(float64))
	assert.Less(t, drawn["count_error"], 0.2)
}

func TestPredictionsAreStoredAndReplayed(t *testing.T) {
	inFolderWithTrees(t)
	const sweep = "predict additive --given trees.csv --vary z=0.2,0.6"
	for _, line := range []string{
		"predict " + pooled + " --given trees.csv --exposure 2", "predict gamma --observations 5",
		sweep, sweep + " --exposure 1 --observations 3,2 -n 100 --seed 4",
	} {
		table, lines := succeed(t, line+" --plot direct.svg"), succeed(t, line+" --format json")
		for _, file := range []string{"r.json", "r.csv"} {
			succeed(t, line+" --out "+file)
			assert.Equal(t, table, succeed(t, "report "+file+" --format table"), line)
			assert.Equal(t, lines, succeed(t, "report "+file+" --format json"), line)
			succeed(t, "report "+file+" --out page.html")
			assert.Contains(t, content(t, "page.html"), "<svg")
		}
		if last := objects(t, lines)[strings.Count(lines, "\n")-1]; last["replay"] != nil {
			again := object(t, strings.TrimPrefix(last["replay"].(string), "validate "))
			assert.Equal(t, last["chances"], again["chances"])
			assert.Equal(t, last["count_law"], again["count_law"])
		}
	}
	put(t, "short.json", strings.Replace(content(t, "r.json"), `"observations":[3,2]`, `"observations":[3]`, 1))
	refused(t, "report short.json", "does not match the groups")

	whole := succeed(t, sweep+" --format json")
	first, _, _ := strings.Cut(whole, "\n")
	put(t, "part.json", first+"\n")
	succeed(t, sweep+" --out part.json --resume")
	assert.Equal(t, whole, content(t, "part.json"))
	put(t, "trees.csv", "species,north,south\noak,1,2\n")
	refused(t, sweep+" --out part.json --resume", "table of counts is edited")
}

// simulated returns the header and the rows that simulate writes, which must be the same in .npy.
func simulated(t *testing.T, arguments string) (header string, rows [][]float64) {
	t.Helper()
	line := "simulate " + arguments + " --seed 1 --quiet"
	header, body, _ := strings.Cut(succeed(t, line), "\n")
	var all []float64
	for text := range strings.Lines(body) {
		var row []float64
		for cell := range strings.SplitSeq(strings.TrimSpace(text), ",") {
			value, err := strconv.ParseFloat(cell, 64)
			require.NoError(t, err)
			row = append(row, value)
		}
		rows, all = append(rows, row), append(all, row...)
	}
	succeed(t, line+" --out rows.npy")
	columns := []string{"1:" + strconv.Itoa(len(rows[0]))}
	array, err := samplefile.ReadFile(t.Context(), "rows.npy", samplefile.Options{Columns: columns, Footer: new(false), Transpose: new(false)})
	require.NoError(t, err)
	assert.Equal(t, all, array.Values)
	return header, rows
}

func columnMean(rows [][]float64, column int) (mean float64) {
	for _, row := range rows {
		mean += row[column] / float64(len(rows))
	}
	return mean
}

func TestSimulateGivenCounts(t *testing.T) {
	inFolderWithTrees(t)
	header, rows := simulated(t, pooled+" --given trees.csv -n 4000")
	assert.Equal(t, "oak_north,oak_south,ash_north,ash_south,elm_north,elm_south,yew_north,yew_south,unseen_north,unseen_south", header)
	for k, count := range []float64{9, 4, 3, 1, 3} {
		assert.InDelta(t, count/20, columnMean(rows, 2*k+1), 0.01)
	}

	header, rows = simulated(t, pooled+" --given trees.csv --atoms --plot atoms.svg")
	assert.Equal(t, "draw,location,north,south", header)
	assert.Equal(t, []float64{1, 4}, rows[3][:2])
	assert.Less(t, rows[4][1], 1.0)
	assert.InDelta(t, 1, columnMean(rows, 2)*float64(len(rows)), 0.01)
	assert.Contains(t, content(t, "atoms.svg"), "south")

	put(t, "clash.csv", "species,north\nunseen,2\n")
	header, _ = simulated(t, "gamma --given clash.csv -n 5")
	assert.Equal(t, "species1_x1,unseen_x1", header)
}

func TestSimulateTables(t *testing.T) {
	inFolderWithTrees(t)
	const draws = 1000
	header, rows := simulated(t, pooled+" --observations 6,4 -n 1000")
	assert.Equal(t, "draw,species,x1,x2", header)
	assert.InDelta(t, newSpecies(0, 10), float64(len(rows))/draws, 0.2)
	assert.InDelta(t, 4*draws, columnMean(rows, 3)*float64(len(rows)), 1e-6)

	header, rows = simulated(t, pooled+" --given trees.csv --observations 1,0 -n 1000")
	assert.Equal(t, "draw,species,north,south", header)
	assert.InDelta(t, (9*1+4*2+3*3+1*4+3*5)/20.0, columnMean(rows, 1), 0.2)
}

func TestBadCountsSayWhatIsWrong(t *testing.T) {
	inFolderWithTrees(t)
	put(t, "negative.csv", "species,a,b\noak,1,-2\n")
	put(t, "fraction.csv", "species,a,b\noak,1,2.5\n")
	put(t, "empty.csv", "species,a,b\n")
	put(t, "plots.csv", ",a,b,c,d\np,1,0,2,5\nq,4,4,0,1\nr,2,7,1,0\n")
	for _, command := range []string{"predict ", "simulate "} {
		for arguments, words := range map[string]string{
			"comonotone --given negative.csv":                   "is negative",
			"comonotone --given fraction.csv":                   "not a whole number",
			"comonotone --given empty.csv":                      "no rows of counts",
			"comonotone --given plots.csv":                      "if its 3 rows are the groups, add --transpose",
			"comonotone:d=3 --given trees.csv":                  "in 2 groups, but the model has d = 3",
			"independent --given trees.csv":                     "species oak is seen in the groups north, south",
			"additive:z=x --given trees.csv":                    "depends on the location x",
			"gamma:mass=1+x --observations 5":                   "depends on the location x",
			"comonotone --given trees.csv --exposure 0,1":       "north has counts, but an exposure of 0",
			"comonotone --given trees.csv --exposure 1,2,3":     "--exposure has 3 values",
			"comonotone --observations 1,2,3":                   "--observations has 3 values",
			"comonotone --observations 0":                       "at least 1",
			"comonotone --observations 2.5":                     "whole number",
			"comonotone --observations 5 --exposure 2":          "--exposure needs --given",
			"comonotone --given trees.csv --out trees.csv":      "is an input",
			"comonotone --given trees.csv --long --transpose":   "--transpose does not apply",
			"comonotone --given trees.csv --observations 1e7,1": "out of range",
		} {
			refused(t, command+arguments, words)
		}
	}
	for line, words := range map[string]string{
		"predict gamma": "needs a table of counts",
		"predict comonotone --given trees.csv -n 500":       "-n needs --observations",
		"simulate comonotone --given trees.csv --jumps 5":   "--jumps does not apply to --given",
		"simulate gamma --observations 5 --atoms":           "--atoms does not apply to --observations",
		"simulate gamma --observations 5 --format npy":      "needs --out with a file",
		"predict additive --given trees.csv --vary z=0.5,0": "at --vary z=0",
	} {
		refused(t, line, words)
	}
}

func TestCalibrateFindsAPitmanYorStrength(t *testing.T) {
	const sigma, theta = 0.3, 5.0
	species := 0.0
	for seen := range 100 {
		species += (theta + sigma*species) / (theta + float64(seen))
	}
	got := object(t, "calibrate pitman-yor:sigma=0.3 --observations 100 --species "+decimal(species))
	assert.Equal(t, "theta", got["parameter"])
	assert.InDelta(t, theta, got["value"], got["error"].(float64))
	assert.Contains(t, got["model"], "pitman-yor:sigma=0.3,theta=")
}

func TestAHeadingAloneDropsNoGroup(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"id", "lp__", "site"} {
		put(t, "c.csv", "tree,a,"+name+",b\noak,12,2,3\nash,5,2,0\nelm,0,0,7\nyew,1,5,1\n")
		const rest = " --given c.csv --transpose=false"
		refused(t, "predict additive:z=0.5"+rest, "--columns")
		refused(t, "predict additive:z=0.5,d=3"+rest, "--columns")
		succeed(t, "predict additive:z=0.5,d=2"+rest)
		succeed(t, "predict additive:z=0.5 --columns 2:4"+rest)
	}
	put(t, "c.csv", "id,species,a,b,lp__\n7,oak,12,3,-1.5\n4,ash,5,0,-2\n")
	succeed(t, "predict additive:z=0.5 --given c.csv")
}

func TestCheckFindsPosteriorWeightsByName(t *testing.T) {
	inFolderWithTrees(t)
	const prior = "independent:mass=2 --given own.csv"
	put(t, "own.csv", "species,north,south\noak,9,0\nelm,0,3\n")
	succeed(t, "simulate "+prior+" -n 1000 --seed 1 --out draws.csv")
	lines := strings.Fields(content(t, "draws.csv"))
	header := lines[0]
	for i, line := range lines {
		cells := strings.Split(line, ",")
		slices.Reverse(cells)
		lines[i] = strings.Join(cells, ",")
	}
	put(t, "reversed.csv", strings.Join(lines, "\n"))
	succeed(t, "check "+prior+" reversed.csv")
	put(t, "misnamed.csv", header+"\n"+strings.Join(lines[1:], "\n"))
	assert.Equal(t, 1, invoke(t, "check "+prior+" misnamed.csv", "").status)
}
