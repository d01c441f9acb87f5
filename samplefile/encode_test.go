package samplefile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"codeberg.org/sbinet/npyio"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func encode(t testing.TB, format Format, names []string, values []float64) []byte {
	e, err := NewEncoder(format, names)
	require.NoError(t, err)
	return e.Append(e.Header(int64(len(values)/len(names))), values)
}

func numbered(dim int) []string {
	names := make([]string, dim)
	for j := range names {
		names[j] = fmt.Sprint("x", j+1)
	}
	return names
}

func TestOutputReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, 1, 2, 1e6, 1e15, -3, 5e-324, math.MaxFloat64}
	shapes := [][2]int{{30_000, 3}, {7, 12_000}}
	for range 300 {
		shapes = append(shapes, [2]int{1 + rng.IntN(6), 1 + rng.IntN(4)})
	}
	for _, shape := range shapes {
		values, names := make([]float64, shape[0]*shape[1]), numbered(shape[1])
		for i := range values {
			if values[i] = math.Ldexp(rng.NormFloat64(), rng.IntN(2000)-1000); rng.IntN(4) == 0 {
				values[i] = special[rng.IntN(len(special))]
			}
		}
		for _, format := range []Format{CSV, NPY} {
			got, err := readString(string(encode(t, format, names, values)), Options{Transpose: new(false)})
			require.NoError(t, err)
			require.Equal(t, len(names), got.Dim)
			require.Equal(t, values, got.Values)
		}
	}
}

func TestAwkwardNames(t *testing.T) {
	got, err := readString(string(encode(t, CSV, []string{"#a", "1", "NA", `b,"c"`, "=A1"}, []float64{1, 2, 3, 4, 5})), Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"#a", "1", "NA", `b,"c"`, "'=A1"}, got.Names)

	_, err = NewEncoder(CSV, nil)
	assert.ErrorContains(t, err, "not 0")
	_, err = NewEncoder(CSV, []string{"x", ""})
	assert.ErrorContains(t, err, "column 2 has no name")
}

func TestNPYOutputSuitsAnotherReader(t *testing.T) {
	values := []float64{1, 2, 3, 4, 5, 6}
	r, err := npyio.NewReader(bytes.NewReader(encode(t, NPY, numbered(2), values)))
	require.NoError(t, err)
	var got []float64
	require.NoError(t, r.Read(&got))
	assert.Equal(t, values, got)
	assert.Equal(t, []int{3, 2}, r.Header.Descr.Shape)
}

func TestNPYHeaderHasOneLength(t *testing.T) {
	e, err := NewEncoder(NPY, numbered(MaxColumns))
	require.NoError(t, err)
	assert.Len(t, e.Header(0), 128)
	assert.Len(t, e.Header(math.MaxInt64), 128)
}

func TestAppendDoesNotAllocate(t *testing.T) {
	for _, format := range []Format{CSV, NPY} {
		e, err := NewEncoder(format, numbered(2))
		require.NoError(t, err)
		buf, rows := make([]byte, 0, 200), []float64{math.Pi, 1e-300, 7, 0}
		assert.Zero(t, testing.AllocsPerRun(10, func() { buf = e.Append(buf[:0], rows) }))
	}
}

// eachFormat runs a benchmark on a million rows of three columns.
func eachFormat(b *testing.B, run func(b *testing.B, format Format, values []float64, file []byte)) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 3_000_000)
	for i := range values {
		values[i] = rng.ExpFloat64()
	}
	for _, name := range []string{"x.csv", "x.npy"} {
		file := encode(b, FormatOf(name), numbered(3), values)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			run(b, FormatOf(name), values, file)
		})
	}
}

func BenchmarkRead(b *testing.B) {
	eachFormat(b, func(b *testing.B, _ Format, _ []float64, file []byte) {
		for b.Loop() {
			_, err := Read(b.Context(), bytes.NewReader(file), "x", Options{})
			require.NoError(b, err)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	eachFormat(b, func(b *testing.B, format Format, values []float64, file []byte) {
		e, err := NewEncoder(format, numbered(3))
		require.NoError(b, err)
		for b.Loop() {
			e.Append(file[:0], values)
		}
	})
}
