package samplefile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lines writes a file with " / " for each new line.
func lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

func gzipped(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return b.String()
}

func zipped(t *testing.T, content string, names ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range names {
		member, err := w.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(member, content)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return b.String()
}

func TestWhatIsLeftOutAndSettled(t *testing.T) {
	yes, no := new(true), new(false)
	array := npyFile(t, "'<f8'", "(2, 2)", 0.5, 0.25, 1.5, 0.75)
	for _, c := range []struct {
		file    string
		opt     Options
		columns string
	}{
		{lines(".chain,.iteration,.draw,a,b / 1,1,1,0.5,0.25 / 1,2,2,1.5,0.75"), Options{}, "a b"},
		{lines("a,b,Chain,Draw / 0.5,0.25,0,0 / 1.5,0.75,1,0"), Options{}, "a b"},
		{lines("# model / lp__,stepsize__,a,b / # Adaptation terminated / # 0.3, 0.4, 1, 2 / -7.1,0.9,0.5,0.25 / -6.8,0.9,1.5,0.75 / #  Elapsed"), Options{}, "a b"},
		{lines("draw,b / 0.5,0.25 / 1.5,0.75"), Options{Dim: 2}, "draw b"},
		{lines("a,kind,b,note / 0.5,u,0.25, / 1.5,v,0.75,odd"), Options{}, "a b"},
		{lines("0.5,u,0.25 / 1.5,v,0.75"), Options{}, "1 3"},
		{lines("% made by MATLAB / % a b / 5.0D-01 2.5D-01 / 1.5d+00 7.5D-01"), Options{}, "a b"},
		{lines(`,a,b / "#p",0.5,0.25 / # q,9,9 / r,1.5,0.75`), Options{}, "a b"},
		{lines("a,b / 0.5,0.25 / #9,9 / 1.5,0.75"), Options{}, "a b"},
		{lines("A,B,WEIGHT / 0.5,0.25,1 / 1.5,0.75,2"), Options{Weights: "weight"}, "A B"},
		{lines("a,A,b / 0.5,9,0.25 / 1.5,9,0.75"), Options{Columns: []string{"a", "B"}}, "a b"},
		{lines("q,a,b / 9,0.5,0.25 / 9,1.5,0.75"), Options{Columns: []string{"2:b"}}, "a b"},
		{lines("height,weight / 0.5,0.25 / 1.5,0.75"), Options{Dim: 2}, "height weight"},
		{lines("X10,X2 / 0.25,0.5 / 0.75,1.5"), Options{Dim: 2}, "X2 X10"},
		{lines("set2_x1,set1_x2 / 0.25,0.5 / 0.75,1.5"), Options{Dim: 2}, "set1_x2 set2_x1"},
		{lines("1,2 / 0.5,0.25 / 1.5,0.75"), Options{Header: HeaderYes}, "1 2"},
		{lines("name,a,b / p,0.5,0.25 / q,1.5,0.75 / Total,2,1"), Options{Footer: yes}, "a b"},
		{lines("name,a,b / p,0.5,0.25 / mean,1.5,0.75"), Options{Footer: no}, "a b"},
		{lines("0.5 1.5 / 0.25 0.75"), Options{Transpose: yes}, "1 2"},
		{lines("a;0,5;1,5 / lp__;3;4 / b;0,25;0,75"), Options{Transpose: yes}, "a b"},
		{lines(`"V1" "V2" / "a" 0.5 1.5 / "b" 0.25 0.75`), Options{Transpose: yes}, "a b"},
		{lines("0,1 / 0.50000000,1.5 / 0.25,0.75"), Options{Transpose: yes}, "2 3"},
		{npyFile(t, "'<f8'", "(2, 2)", 0.5, 1.5, 0.25, 0.75), Options{Transpose: yes}, "1 2"},
		{npyFile(t, `[('.draw', '<f8'), ("a'", '<f8'), ('b', '<f8')]`, "(2,)", 1, 0.5, 0.25, 2, 1.5, 0.75), Options{Dim: 2}, "a' b"},
		{gzipped(t, lines("a,b / 0.5,0.25 / 1.5,0.75")), Options{}, "a b"},
		{npyFile(t, "[('\xe9', '<f8'), ('b', '<f8')]", "(2,)", 0.5, 0.25, 1.5, 0.75), Options{Dim: 2}, "é b"},
		{gzipped(t, array), Options{}, "1 2"},
		{zipped(t, array, "arr_0.npy"), Options{}, "1 2"},
	} {
		got, err := readString(c.file, c.opt)
		if assert.NoError(t, err, "%q", c.file) {
			assert.Equal(t, []float64{0.5, 0.25, 1.5, 0.75}, got.Values, "%q", c.file)
			assert.Equal(t, strings.Fields(c.columns), got.Columns, "%q", c.file)
		}
	}
}

func TestAmbiguousFilesNameTheWayOut(t *testing.T) {
	wide := func(rows, columns int) string {
		return strings.Repeat(strings.Repeat("0.5,", columns-1)+"1.5\n", rows)
	}
	array := npyFile(t, "'<f8'", "(1,)", 0.5)
	packed := gzipped(t, array)
	for file, want := range map[string]string{
		lines("t,x / 1001,0.5 / 1002,0.1 / 1003,0.7"):                                  `column 1 ("t") counts 1001, 1002, 1003, ..., so it may hold row numbers or a coordinate: list the coordinates with --columns`,
		lines("x,t / 0.5,10 / 0.1,20 / 0.7,30"):                                        "column 2 (\"t\") counts 10, 20, 30",
		lines("t,x / 1,0.5 / 2,0.1 / 3,0.7 / 1,0.2 / 2,0.4"):                           "counts 1, 2, 3",
		npyFile(t, "'<f8'", "(3, 2)", 0, 0.5, 1, 0.1, 2, 0.7):                          "counts 0, 1, 2",
		lines("7,.5 / 3,.1 / 9,.2 / 1,.4 / 12,.8 / 5,.3 / 40,.6 / 2,.9 / 8,.7 / 6,.5"): "never repeat",
		lines("x,weight / 0.5,0.9 / 1.5,0.1"):                                          "name it with --weights",
		lines("1,2 / 0.5,0.25 / 1.5,0.75"):                                             "--header yes or --header no",
		lines("2020,2021 / 0,0.25 / 1.5,0 / 0,0"):                                      "--header yes or --header no",
		lines(",mu,mu / ,0,1 / 0,0.5,0.25 / 1,1.5,0.75"):                               "line 2 has no row name",
		lines("mu,mu / 0,1 / 0.5,0.25 / 1.5,0.75"):                                     "line 2 may be a second row of names",
		lines("name,x,y / p,0,0 / q,1,1 / Total,1,1"):                                  `row 3 (line 4): the row is named "Total"`,
		lines("id,x / 1,0.5 / 2,1.5 / Mean,1 / SD,0.7"):                                `the row is named "Mean"`,
		lines("x,y / 0.5,0.25 / 1.5,0.75 / 2,1"):                                       "row 3 is the sum of the rows above it",
		lines("x,y / 0.5,0.2 / 1.5,0.7 / 2,0.1 / 1.3333,0.3333"):                       "row 4 is the mean of the rows above it",
		lines(",x / #a,0.5 / b,1.5 / c,2.5"):                                           `"#a" may name a row or start a comment`,
		lines("%a,0.5 / b,1.5 / c,2.5"):                                                `"%a" may name a row or start a comment`,
		wide(2, 1000):                                                                  "--transpose=false",
		wide(3, 40):                                                                    "--transpose=false",
		"PAR1\x15\x04\x15":                                                             "Parquet file: save it as CSV",
		"MATLAB 5.0 MAT-file, Platform":                                                "(.mat): save the matrix as CSV",
		gzipped(t, "X\n\x00\x00\x00\x03"):                                              "(.rds): save it as CSV",
		zipped(t, "", "[Content_Types].xml", "xl/workbook.xml"):                        "(.xlsx or .ods): save the sheet as CSV",
		zipped(t, array, "x.npy", "y.npy"):                                             `.npz or zip archive of 2 files, "x.npy, y.npy": save the one`,
		packed[:len(packed)-8] + "12345678":                                            "checksum",
		gzipped(t, wide(9, 2))[:30]:                                                    "unexpected EOF",
	} {
		_, err := readString(file, Options{})
		assert.ErrorContains(t, err, want, "%.60q", file)
	}
	_, err := readString(wide(3, 8), Options{Dim: 3})
	assert.ErrorContains(t, err, "--transpose")
	_, err = readString(lines("n,x / p,1.5 / q,2.5 / Sum,4 / Mean,2"), Options{Footer: new(true)})
	assert.ErrorContains(t, err, `named "Sum"`)
}

// No rule may object to ordinary draws, grids or constant samples.
func TestOrdinarySamplesAreNotAmbiguous(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 1000 {
		dim, rows := 1+trial%3, 3+trial%40
		shape := []func(x float64) float64{
			func(x float64) float64 { return x },
			func(x float64) float64 { return math.Exp(-100 * x) },
			func(x float64) float64 { return 1e6 + 1e3*x },
			func(float64) float64 { return 0.1 },
			func(float64) float64 { return 0 },
		}[trial%5]
		values := make([]float64, dim*rows)
		for i := range values {
			values[i] = shape(rng.ExpFloat64())
		}
		got, err := readString(string(encode(t, CSV, numbered(dim), values)), Options{})
		require.NoError(t, err, "trial %d", trial)
		require.Equal(t, values, got.Values)
	}
	var grid strings.Builder
	for i := range 25 {
		fmt.Fprintf(&grid, "%d,%d,0.5\n", i/5, i%5)
	}
	_, err := readString(grid.String(), Options{Weights: "3"})
	assert.NoError(t, err)
	_, err = readString(lines("0.1,0.25 / 0.2,0.5 / 0.3,0.75"), Options{})
	assert.NoError(t, err)
}

func TestAtoms(t *testing.T) {
	for _, file := range []string{
		"draw,location,weight / 1,0.5,3 / 2,0.25,4 / 3,0.75,1.5",
		`"","weight","Location","draw" / "1",3,0.5,1 / "2",4,0.25,2 / "3",1.5,0.75,3`,
		"1,0.5,3 / 2,0.25,4 / 3,0.75,1.5",
	} {
		got, err := readString(lines(file), Options{Atoms: true})
		require.NoError(t, err, file)
		assert.Equal(t, []float64{1, 0.5, 3, 2, 0.25, 4, 3, 0.75, 1.5}, got.Values, file)
	}
	for file, want := range map[string]string{
		"chain,draw,location,x / 1,1,0.5,3 / 2,1,0.25,4":                    "second counter of draws",
		"draw,k,location,x / 1,1,0.5,3 / 1,2,0.2,2 / 1,3,0.4,1 / 2,1,0.7,4": `("k") counts 1, 2, 3`,
	} {
		_, err := readString(lines(file), Options{Atoms: true})
		assert.ErrorContains(t, err, want)
	}
}

func TestTransposeAcrossChunks(t *testing.T) {
	const points, dim = 9000, 8
	var text []byte
	want := make([]float64, points*dim)
	for j := range dim {
		for i := range points {
			want[i*dim+j] = math.Sqrt(float64(2 + i + j*points))
			text = fmt.Appendf(text, "%v ", want[i*dim+j])
		}
		text = append(text, '\n')
	}
	require.Greater(t, len(text), 4*chunkBytes)
	got, err := readString(string(text), Options{Transpose: new(true)})
	require.NoError(t, err)
	assert.Equal(t, want, got.Values)

	_, err = readString(string(text)+"1 2\n", Options{Transpose: new(true)})
	assert.ErrorContains(t, err, "line 9 has 2 cells")
}
