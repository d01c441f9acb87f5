package samplefile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readString(text string, opt Options) (*Table, error) {
	return Read(context.Background(), strings.NewReader(text), "f.csv", opt)
}

func samplePaths(t testing.TB) []string {
	var paths []string
	for _, ending := range []string{"csv", "tsv", "txt", "npy"} {
		found, err := filepath.Glob("../testdata/samples/*." + ending)
		require.NoError(t, err)
		require.NotEmpty(t, found)
		paths = append(paths, found...)
	}
	return paths
}

func TestFilesFromOtherPrograms(t *testing.T) {
	want := []float64{0.5, 1.25, 3, 2, 0x1p-10, 1024.5, 0.125, 7.75, 0.0625, 12.5, -0.375, 6, 0x1p-20, 4, 0.75, 3.25, 1.5, 2.125}
	for _, path := range samplePaths(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, err := ReadFile(t.Context(), path, Options{})
			require.NoError(t, err)
			assert.Equal(t, 3, got.Dim)
			assert.Equal(t, want, got.Values)

			data, err := os.ReadFile(path)
			require.NoError(t, err)
			piped, err := Read(t.Context(), iotest.OneByteReader(bytes.NewReader(data)), "pipe", Options{})
			require.NoError(t, err)
			assert.Equal(t, got, piped)
		})
	}
}

func TestFormsOfOneTable(t *testing.T) {
	for _, text := range []string{
		"1.5,2\n3,4.25",
		"\ufeffx,y\r\n1.5,2\r\n3,4.25\r\n",
		"x,y\r1.5,2\r3,4.25\r",
		"x,y\r\r\n1.5,2\r\r\n3,4.25\r\r\n",
		"\n\n x , y \n\n 1.5 , 2 \n\n\n3,\t4.25\n \n",
		"x,y,,\n1.5,2,,\n3,4.25,,\n,,,\n,,,\n",
		",,\n,x,y\n,1.5,2\n,3,4.25\n",
		"\"x\",\"y\"\n\"1.5\",\"2\"\n\"3\",\"4.25\"\n",
		"\"x, in\nm\",\"y \"\"2\"\"\"\n1.5,2\n3,4.25\n",
		"\"10\",\"20\"\n1.5,2\n3,4.25\n",
		"x,y\n\"1,5\",2\n3,\"4,25\"\n",
		"1,5;2\n3;4,25\n",
		"sep=;\nx;y\n1.5;2\n3;4.25\n",
		"1,5\t2\n3\t4,25\n",
		"1,5 2\n3 4,25\n",
		"1.5|2\n3|4.25\n",
		"  1.5 \t 2\r\n\t3    4.25 \r\n",
		"My draws\n\nx,y\n1.5,2\n3,4.25\n",
		"# it's 5\" wide\n+1.5,2.\n# more\n3e0,.425E1\n",
		"a,1.5,2\nb,3,4.25\n",
		"run 1\t1.5\t2\nrun 2\t3\t4.25\n",
		"name,x,y\na,1.5,2\nb,3,4.25\n",
		"x,y,ID\n1.5,2,17\n3,4.25,4\n",
		"#,x,y\n1,1.5,2\n2,3,4.25\n",
		",0,1\n0,1.5,2\n1,3,4.25\n",
		"id,0,1\n0,1.5,2.0\n1,3.0,4.25\n",
		",5,2\n0,1.5,2\n1,3,4.25\n",
		",x,y\n1.0,1.5,2\n2.0,3,4.25\n",
		",x,y\n2024-01-01,1.5,2\n2024-01-02,3,4.25\n",
		"0,1\n1.5,2.0\n3.0,4.25\n",
		"\"\",\"x\",\"y\"\n\"1.1\",1.5,2\n\"1.2\",3,4.25\n",
		"x y\n1.5,2\n3,4.25\n",
		"\"a \\\"b\\\"\" \"y\"\n\"1\" 1.5 2\n\"2\" 3 4.25\n",
	} {
		got, err := readString(text, Options{})
		if assert.NoError(t, err, "%q", text) {
			assert.Equal(t, 2, got.Dim, "%q", text)
			assert.Equal(t, []float64{1.5, 2, 3, 4.25}, got.Values, "%q", text)
		}
	}
}

func TestTablesThatResembleOthers(t *testing.T) {
	for _, c := range []struct {
		text   string
		dim    int
		values []float64
	}{
		{"0\n2\n", 1, []float64{0, 2}},
		{"0\n1\n2\n3\n4\n5\n", 1, []float64{0, 1, 2, 3, 4, 5}},
		{"0,1\n", 2, []float64{0, 1}},
		{"0,0\n1,0\n2,0\n", 2, []float64{0, 0, 1, 0, 2, 0}},
		{"0,0\n1,0\n1e16,0\n", 2, []float64{0, 0, 1, 0, 1e16, 0}},
		{"0,1\n0.5,2\n3,0.25\n", 2, []float64{0, 1, 0.5, 2, 3, 0.25}},
		{"1,5\n2,25\n", 2, []float64{1, 5, 2, 25}},
		{"01,05\n12,25\n", 2, []float64{1, 5, 12, 25}},
		{"1,05\n2,25\n", 1, []float64{1.05, 2.25}},
		{"\"x\"\n1,5\n2,25\n3\n", 1, []float64{1.5, 2.25, 3}},
		{"\"x\"\n\"1\" 1,5\n\"2\" 2,25\n", 1, []float64{1.5, 2.25}},
		{"\"\";\"x\"\n\"1\";1,5\n\"2\";2,25\n", 1, []float64{1.5, 2.25}},
		{",0\n0,1.5\n1,2.5\n", 1, []float64{1.5, 2.5}},
		{"x y\n1 7 8\n2 5 6\n", 2, []float64{7, 8, 5, 6}},
		{"\u22121.5,1e-400\n", 2, []float64{-1.5, 0}},
	} {
		got, err := readString(c.text, Options{})
		if assert.NoError(t, err, "%q", c.text) {
			assert.Equal(t, c.dim, got.Dim, "%q", c.text)
			assert.Equal(t, c.values, got.Values, "%q", c.text)
		}
	}
}

func TestOptions(t *testing.T) {
	columns := func(keys ...string) Options { return Options{Columns: keys} }
	for _, c := range []struct {
		text string
		opt  Options
		want Table
	}{
		{"x,w,y,note\n1,2,3,a\n4,0,6,\n", Options{Columns: []string{"y", "1"}, Weights: "w"},
			Table{[]string{"y", "x"}, []string{"y", "x"}, 2, []float64{3, 1, 6, 4}, []float64{2, 0}}},
		{"# x w\n1 2\n4 5\n", Options{Weights: "w", Header: HeaderYes}, Table{[]string{"x"}, []string{"x"}, 1, []float64{1, 4}, []float64{2, 5}}},
		{"1,NA,3\n4,NA,6\n", columns("1", "3"), Table{nil, []string{"1", "3"}, 2, []float64{1, 3, 4, 6}, nil}},
		{"0,1\n2,3\n", Options{Header: HeaderYes}, Table{[]string{"0", "1"}, []string{"0", "1"}, 2, []float64{2, 3}, nil}},
		{"0,1\n2,3\n", Options{Header: HeaderNo}, Table{nil, []string{"1", "2"}, 2, []float64{0, 1, 2, 3}, nil}},
		{",0,1\n0,2,3\n", columns("1", "0"), Table{[]string{"1", "0"}, []string{"1", "0"}, 2, []float64{3, 2}, nil}},
		{",0,1,2\n0,2,3,4\n", columns("col2"), Table{[]string{"0"}, []string{"0"}, 1, []float64{2}, nil}},
		{"id,x\n7,2\n", columns("id"), Table{[]string{"id"}, []string{"id"}, 1, []float64{7}, nil}},
		{"1,.5\n2,.5\n3,.5\n", columns("1", "2"), Table{nil, []string{"1", "2"}, 2, []float64{1, 0.5, 2, 0.5, 3, 0.5}, nil}},
	} {
		got, err := readString(c.text, c.opt)
		if assert.NoError(t, err, "%q", c.text) {
			assert.Equal(t, c.want, *got, "%q", c.text)
		}
	}
}

func TestLongPreambleNamesTheLimit(t *testing.T) {
	_, err := Read(t.Context(), strings.NewReader(strings.Repeat("# a comment\n", 30_000)+"1.5,2.5\n"), "f.csv", Options{})
	require.ErrorContains(t, err, "first 256 KiB, the limit for comments")
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "f.csv: has no rows",
		"x,y\n":                            "has no rows",
		"x,y\n1,2\n\n3,NA\n":               `f.csv: row 2 (line 4), column 2 ("y"): "NA" is not a finite number`,
		"NaN,NaN\n1,2\n":                   "row 1 (line 1), column 1:",
		"NA\n1\n":                          "row 1 (line 1), column 1:",
		"x,y\nNA,1\nNA,2\n":                "row 1 (line 2), column 1",
		"1,2\n#N/A,3\n":                    "row 2 (line 2), column 1:",
		"1,-Inf\n1,2\n":                    "row 1 (line 1), column 2:",
		"1,2\n1e999,2\n":                   "row 2 (line 2), column 1:",
		"1,2\n1_0,2\n":                     "row 2 (line 2), column 1:",
		"1.5x\n2\n":                        "row 1 (line 1), column 1:",
		"1,\n3,4\n":                        "row 1 (line 1), column 2: the cell is empty",
		",2.5\n3,4\n":                      "row 1 (line 1), column 1: the cell is empty",
		"1\t\t3\n4\t5\t6\n":                "row 1 (line 1), column 2: the cell is empty",
		"x,y\n1,2\n,\n3,4\n":               `row 2 (line 3), column 1 ("x"): the cell is empty`,
		"x\n1\n\"\"\n3\n":                  "row 2 (line 3), column 1",
		"# x,y\n1,\n3,\n":                  `column 2 ("y"): the cell is empty`,
		"1,2\n3\n5,6\n":                    "row 2 (line 2), column 2: the row ends",
		"1,2\n3,4,9\n5,6\n":                "row 2 (line 2), column 3:",
		"1,2\n3,4\n5,\"6\n":                "row 3 (line 3): a quoted cell",
		"x,y\n1,2,3\n4,5,6\n":              "line 1 names 2 of the 3 columns",
		"title\n1.5,2\n3.5,4\n":            "line 1 names 1 of the 2 columns",
		"x,y\n5%,2\n6%,4\n":                "--columns",
		",y\n0.5,2\n1.5,3\n":               "column 1 has no name",
		"0,0.5\n1,0.7\n2,0.1\n":            "may hold row numbers or a coordinate: list the coordinates with --columns",
		"0,1\n2,3\n":                       "--header yes or --header no",
		"0\n0.123456789\n":                 "--header yes or --header no",
		"0,abc\n2,3\n":                     "--header yes or --header no",
		"1.5,abc\n2,3\n":                   "--header yes or --header no",
		"x,y\n\"1,234\",2\n":               "decimals or thousands",
		"1,5;2,5\n1.234;2,5\n":             "another decimal mark",
		"\x01\x02\x14\x00":                 "neither text nor a .npy array",
		strings.Repeat("1,", MaxColumns+1): "more than the limit of 1000000 columns",
	} {
		_, err := readString(text, Options{})
		assert.ErrorContains(t, err, want, "%.40q", text)
	}
}

func TestBadOptions(t *testing.T) {
	const text = ",x,x,2,w\n0,1,2,3,4\n1,5,6,7,-8\n"
	for want, opt := range map[string]Options{
		`row 2 (line 3), column 5 ("w"): the weight -8 is negative`: {Weights: "w"},
		`no column "q"; give a position from 1 to 5 or one of "x"`:  {Weights: "q"},

		"holds row names":    {Columns: []string{"1"}},
		"several columns":    {Columns: []string{"x"}},
		"write col2 or col4": {Columns: []string{"2"}},
		"twice":              {Columns: []string{"w", "5"}},
		"in both":            {Columns: []string{"w"}, Weights: "5"},
		"must be yes or no":  {Header: "maybe"},
	} {
		_, err := readString(text, opt)
		assert.ErrorContains(t, err, want)
	}
}

func TestRowsAcrossChunks(t *testing.T) {
	const rows = 40_000
	var text strings.Builder
	var want []float64
	text.WriteString("name,x\n")
	for i := range rows {
		fmt.Fprintf(&text, "\"two\nlines\",%d.5\n", i)
		want = append(want, float64(i)+0.5)
	}
	require.Greater(t, text.Len(), 2*chunkBytes)
	got, err := readString(text.String(), Options{})
	require.NoError(t, err)
	assert.Equal(t, want, got.Values)

	_, err = readString(text.String()+"a,NA\n"+text.String(), Options{})
	assert.ErrorContains(t, err, "row 40001 (line 80002), column 2")
	_, err = readString(text.String()+strings.Repeat(",\n", chunkBytes)+"a,1\n", Options{})
	assert.ErrorContains(t, err, "row 40001 (line 80002), column 2")
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestEndlessInput(t *testing.T) {
	_, err := Read(t.Context(), endless(0), "zeros", Options{})
	assert.ErrorIs(t, err, errBinary)
	_, err = Read(t.Context(), endless('1'), "ones", Options{})
	assert.ErrorContains(t, err, "line longer than the limit")
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	r := io.MultiReader(strings.NewReader("1,2\n3,4\n"), iotest.ErrReader(io.ErrClosedPipe))
	_, err := Read(t.Context(), r, "pipe", Options{})
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestCancelWhileWaiting(t *testing.T) {
	r, w := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = w.Write([]byte("1,2\n"))
		cancel()
	}()
	_, err := Read(ctx, r, "pipe", Options{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoError(t, w.Close())
}

func FuzzRead(f *testing.F) {
	for _, path := range samplePaths(f) {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(data, "", "", uint8(0))
		f.Add(data, "2", "z", uint8(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, column, weights string, header uint8) {
		opt := Options{Columns: strings.Fields(column), Weights: weights, Header: []Header{HeaderAuto, HeaderYes, HeaderNo}[header%3]}
		got, err := readString(string(data), opt)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "f.csv: "))
			return
		}
		require.Positive(t, got.Len())
		require.Len(t, got.Values, got.Len()*got.Dim)
		require.True(t, got.Names == nil || len(got.Names) == got.Dim)
		require.True(t, weights == "" || len(got.Weights) == got.Len())
		for _, x := range got.Values {
			require.False(t, notFinite(x))
		}
		for _, w := range got.Weights {
			require.True(t, w >= 0 && !notFinite(w))
		}
	})
}
