package samplefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// npyFile builds a file from the entries of its header and its items.
func npyFile[T any](t *testing.T, descr, shape string, items ...T) string {
	dict := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape)
	b := bytes.NewBuffer(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(dict))))
	b.WriteString(dict)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[1] == '>' {
		order = binary.BigEndian
	}
	require.NoError(t, binary.Write(b, order, items))
	return b.String()
}

func TestNPYTypes(t *testing.T) {
	for file, want := range map[string][]float64{
		npyFile[int8](t, "'|i1'", "(2,)", -128, 127):         {-128, 127},
		npyFile[uint8](t, "'|u1'", "(2,)", 255, 0):           {255, 0},
		npyFile[int16](t, "'>i2'", "(2L,)", -300, 300):       {-300, 300},
		npyFile[int32](t, "'<i4'", "(2, 1)", -70000, 1):      {-70000, 1},
		npyFile[int64](t, "'>i8'", "(2,)", -1<<40, 3):        {-1 << 40, 3},
		npyFile[uint64](t, "'<u8'", "(2,)", 1<<63, 3):        {1 << 63, 3},
		npyFile[float32](t, "'>f4'", "(2,)", 0.25, -0x1p100): {0.25, -0x1p100},
	} {
		got, err := readString(file, Options{})
		require.NoError(t, err)
		assert.Equal(t, Table{Columns: []string{"1"}, Dim: 1, Values: want}, *got)
	}
}

func TestNPYColumns(t *testing.T) {
	for _, name := range []string{"numpy.npy", "numpy-fortran-big-endian.npy"} {
		path := "../testdata/samples/" + name
		got, err := ReadFile(t.Context(), path, Options{Columns: []string{"3", "2"}, Weights: "1"})
		require.NoError(t, err)
		assert.Equal(t, []float64{3, 1.25, 1024.5, 0x1p-10}, got.Values[:4])
		assert.Equal(t, []float64{0.5, 2, 0.125, 12.5, 0x1p-20, 3.25}, got.Weights)

		_, err = ReadFile(t.Context(), path, Options{Weights: "2"})
		assert.ErrorContains(t, err, "row 4, column 2: the weight -0.375 is negative")
	}
}

func TestBadNPY(t *testing.T) {
	for file, want := range map[string]string{
		npyFile(t, "'<f8'", "(2, 2)", 1, 2, math.NaN(), 4):        "f.csv: row 2, column 1: NaN is not a finite number",
		npyFile(t, "'<f8'", "(2, 2)", 1.0, 2, 3):                  "ends before the 2 × 2 numbers",
		npyFile(t, "'<f8'", "(1,)", 1.0, 2):                       "goes on after",
		npyFile(t, "'<f8'", "()", 1.0):                            "0 axes",
		npyFile(t, "'<f8'", "(1, 1, 1)", 1.0):                     "3 axes",
		npyFile(t, "'<f8'", "(0, 3)", 1.0):                        "no rows",
		npyFile(t, "'<f8'", "(-1, 3)", 1.0):                       "damaged",
		npyFile(t, "'<f8'", "(3, 2000000)", 1.0):                  "one point in each row",
		npyFile(t, "'<f8'", "(99999999999999999999999, 4)", 1.0):  "more than the limit",
		npyFile(t, "'|O'", "(1,)", 1.0):                           `dtype "O"`,
		npyFile(t, "'<c16'", "(1,)", 1.0, 2):                      `dtype "c16"`,
		npyFile(t, "[('x', '<f8'), ('y', '<i8')]", "(1,)", 1., 2): "records",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                       "claims a .npy header",
		"\x93NUMPY\x01\x00\x40\x00{":                              "ends inside",
		"\x93NUMPY\x09\x00\x00\x00":                               "version 9",
	} {
		_, err := readString(file, Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestLargeArraysFromFilesAndStreams(t *testing.T) {
	values := make([]float32, 2*npyBlock+6)
	want := make([]float64, len(values))
	for i := range values {
		values[i], want[i] = float32(i)/4, float64(i)/4
	}
	shape, path := fmt.Sprintf("(%d,)", len(values)), filepath.Join(t.TempDir(), "x.npy")
	doubles := npyFile(t, "'<f8'", shape, want...)
	for _, file := range []string{doubles, npyFile(t, "'>f4'", shape, values...)} {
		require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
		fromFile, errFile := ReadFile(t.Context(), path, Options{})
		fromStream, errStream := readString(file, Options{})
		require.NoError(t, errors.Join(errFile, errStream))
		assert.True(t, slices.Equal(want, fromFile.Values) && slices.Equal(want, fromStream.Values))
	}
	require.NoError(t, os.WriteFile(path, []byte(doubles[:len(doubles)-2]+"\xff\x7f"), 0o600))
	_, err := ReadFile(t.Context(), path, Options{})
	assert.ErrorContains(t, err, fmt.Sprintf("row %d, column 1: NaN", len(want)))
}

func TestLyingNPYHeaderCostsLittleMemory(t *testing.T) {
	file := npyFile(t, "'<f8'", "(100000000, 2)", 1.0)
	path := filepath.Join(t.TempDir(), "x.npy")
	require.NoError(t, os.WriteFile(path, []byte(file), 0o600))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readString(file, Options{})
	assert.ErrorContains(t, err, "ends before")
	_, err = ReadFile(t.Context(), path, Options{})
	assert.ErrorContains(t, err, "ends before")
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20))
}
