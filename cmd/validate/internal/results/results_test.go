package results

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare"
)

func written(t require.TestingT, format Format, records []Record) string {
	var text strings.Builder
	require.NoError(t, Write(&text, format, records))
	return text.String()
}

func indexOf(model string, index float64) *Index {
	return &Index{model, analytic.IndexResult{Index: index}}
}

// job returns the records of a sweep, cut into so many shards.
func job(cases, shards int) []Record {
	records := make([]Record, cases)
	for i := range records {
		records[i] = Record{Meta: Meta{Format: 1, Version: "v1", Kind: "index", Command: "validate index"}, Body: indexOf("", float64(i))}
		if shards > 0 {
			records[i].Shard = Shard{i%shards + 1, shards}
		}
	}
	Enumerate(records)
	return records
}

func TestRoundTrip(t *testing.T) {
	numbers := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	texts := rapid.StringOf(rapid.RuneFrom([]rune("=+-@'\", \t\n\\<1aφ")))
	rapid.Check(t, func(t *rapid.T) {
		number := func() float64 { return numbers.Draw(t, "number") }
		text := func() string { return texts.Draw(t, "text") }
		records := job(2, 2)
		for i := range records {
			r := &records[i]
			r.Kind, r.Name, r.Seed, r.Vary = "run", text(), rapid.Uint64().Draw(t, "seed"), Settings{{"z", "-0.5"}, {"a", text()}}
			r.Body = &Run{compare.RunResult{Lower: number(), Bound: new(number()), Findings: []string{text()}, Checks: []compare.Check{{Name: text(), Margin: number()}}}}
		}
		records[1].Kind, records[1].Body = "check", FromSample(compare.SampleResult{Empirical: new(number())}, text())
		for _, format := range []Format{JSON, CSV} {
			back, err := Read(strings.NewReader(written(t, format, records)), "file")
			require.NoError(t, err)
			require.Equal(t, written(t, JSON, records), written(t, JSON, back))
		}
	})
}

func TestTextStaysText(t *testing.T) {
	records := job(1, 0)
	records[0].Name, records[0].Body = "=1+1\x1b[2J", indexOf(" @x", -1)
	rows, err := csv.NewReader(strings.NewReader(written(t, CSV, records))).ReadAll()
	require.NoError(t, err)
	assert.Subset(t, rows[1], []string{"'=1+1\x1b[2J", "' @x", "-1"})
	assert.NotContains(t, written(t, Table, records), "\x1b")
}

func TestColumnsLineUpOnTheScreen(t *testing.T) {
	assert.Equal(t, "事例  1\ne\u0301     2\n", aligned([][]string{{"事例", "1"}, {"e\u0301", "2"}}))
}

func TestAStoredRecordKeepsItsKeys(t *testing.T) {
	const line = `{"model":"m","later":[1,{"a":null}],"index":0.5,"format":1,"version":"v9","kind":"index","seed":1,"command":"c"}` + "\n"
	records, err := Read(strings.NewReader(line), "file")
	require.NoError(t, err)
	assert.Equal(t, line, written(t, JSON, records))
	assert.Regexp(t, `to comonotone +-\n`, written(t, Table, records), "a number that it lacks is not 0")
}

func TestReadAsPowerShellSavesIt(t *testing.T) {
	text := written(t, JSON, job(2, 0))
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	require.NoError(t, err)
	records, err := Read(strings.NewReader(saved), "file")
	require.NoError(t, err)
	assert.Equal(t, text, written(t, JSON, records))
}

func TestMixedColumnsWriteNothing(t *testing.T) {
	for _, last := range []Record{{Body: &Run{}}, {Meta: Meta{Vary: Settings{{"z", "1"}}}, Body: &Index{}}} {
		var text strings.Builder
		require.ErrorIs(t, Write(&text, CSV, append(job(500, 0), last)), errMixedColumns)
		assert.Empty(t, text.String())
	}
}

func TestReadRefuses(t *testing.T) {
	good := written(t, JSON, job(1, 0))
	for text, words := range map[string]string{
		good + `{"format":2,"kind":[]}`:                  "file, line 2: the result has format version 2",
		"format,kind\n7,index\n":                         "format version 7",
		`{"format":1,"kind":"dance"}`:                    `kind "dance"`,
		`{"format":1,"kind":"index","case":3,"cases":2}`: "no case 3 of 2",
		`{"x":1}`:          "not a result",
		"x,y\n1,2\n":       "not a result",
		good + "null":      "not a result",
		good + good[:30]:   "in the middle",
		good + "garbage\n": "line 2",
	} {
		_, err := Read(strings.NewReader(text), "file")
		assert.ErrorContains(t, err, words, text)
	}
}

func TestMerge(t *testing.T) {
	all := job(10, 7)
	merged, err := Merge(append(append([]Record{}, all[4:]...), all[:6]...))
	require.NoError(t, err)
	assert.Equal(t, job(10, 0), merged)

	merged, err = Merge([]Record{all[0], all[7], all[2], all[6]})
	require.ErrorIs(t, err, ErrIncomplete)
	assert.ErrorContains(t, err, "4 of 10 cases are here; shards 2,4-6 of 7 are missing; shard 3/7 is unfinished")
	assert.Len(t, merged, 4)

	changed := all[0]
	changed.Body = indexOf("", 9)
	_, err = Merge([]Record{all[0], changed})
	assert.ErrorContains(t, err, "different results")
	changed.Version = "v2"
	_, err = Merge([]Record{all[1], changed})
	assert.ErrorContains(t, err, "versions v2 and v1")
}

func TestDigits(t *testing.T) {
	for want, got := range map[string]string{
		"0.37 ± 0.02":          withError(0.36731, 0.012),
		"0.4 ± 0.2":            withError(0.36731, 0.096),
		"1.23e+04 ± 3e+02":     withError(12345, 250),
		"1.235e-09 ± 2e-12":    withError(1.23456e-9, 1e-12),
		"0.3333333333 ± 5e-11": withError(1.0/3, 1e-16),
		"0 ± 0.6":              withError(0.001, 0.5),
		"10.0":                 Digits(9.996, 3),
		"-":                    Within(math.NaN(), 1),
		"Inf":                  Within(math.Inf(1), 1),
		"0.123457":             boundText(0.1234561, 0, math.Ceil),
		"0.123456":             boundText(0.1234569, 0, math.Floor),
		"0.13":                 boundText(0.121, 0.01, math.Ceil),
		"2.00000":              boundText(2+4e-16, 0, math.Ceil),
	} {
		assert.Equal(t, want, got)
	}
}

func TestShownValueIsWithinShownError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Float64Range(-10, 10).Draw(t, "value") * math.Pow10(rapid.IntRange(-200, 200).Draw(t, "scale"))
		if math.Abs(value) < 1e-280 {
			value = 1
		}
		absErr := math.Abs(value) * math.Pow(10, rapid.Float64Range(-17, 2).Draw(t, "error"))
		valueText, errText, _ := strings.Cut(withError(value, absErr), " ± ")
		shown, errValue := strconv.ParseFloat(valueText, 64)
		shownErr, errErr := strconv.ParseFloat(errText, 64)
		require.NoError(t, errValue)
		require.NoError(t, errErr)
		// The last term is the rounding of this subtraction.
		require.LessOrEqual(t, math.Abs(shown-value)+absErr, shownErr*(1+1e-10)+1e-15*math.Abs(value))
	})
}
