package samplefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// frameForms returns a table of two columns as a frame comes: as CSV with quoted names, and as records.
func frameForms(a, b string, values ...float64) []string {
	text := fmt.Sprintf("%q,%q\n", a, b)
	for row := range slices.Chunk(values, 2) {
		text += fmt.Sprintf("%g,%g\n", row[0], row[1])
	}
	dict := fmt.Sprintf("{'descr': [('%s', '<f8'), ('%s', '<f8')], 'fortran_order': False, 'shape': (%d,), }\n", a, b, len(values)/2)
	records := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(dict)))
	return []string{text, string((&Encoder{NPY, []string{a, b}}).Append(append(records, dict...), values))}
}

func TestFirstPointAsNames(t *testing.T) {
	for names, refused := range map[[2]string]bool{
		{"0.5", "1.5"}: true, {"X0.5", "X.1.5"}: true, {"X2", "X1e.05"}: true, {"-0.5", "-0.5.1"}: true,
		{"0", "1"}: false, {"X1", "X2"}: false, {"X.1", "X.2"}: false, {"x", "0.5"}: false,
	} {
		for _, file := range frameForms(names[0], names[1], 0.3, 1.7, 2.9, 0.4) {
			_, err := Read(t.Context(), strings.NewReader(file), "f", Options{})
			if refused && !errors.Is(err, errNamesArePoint) || !refused && err != nil {
				t.Errorf("%q: %v", names, err)
			}
			if _, err = Read(t.Context(), strings.NewReader(file), "f", Options{Header: HeaderYes}); err != nil {
				t.Errorf("%q as a header: %v", names, err)
			}
		}
	}
}

func TestIDNumbersDraws(t *testing.T) {
	for second, dim := range map[float64]int{1: 2, 2: 1} {
		for _, file := range frameForms("id", "x1", 1, 0.3, second, 1.7, 3, 0.4) {
			table, err := Read(t.Context(), strings.NewReader(file), "f", Options{Atoms: true})
			if err != nil || table.Dim != dim {
				t.Errorf("ids 1, %g, 3: %v, %v; want %d columns", second, table, err, dim)
			}
		}
	}
}

func TestDatesAreLabels(t *testing.T) {
	for _, date := range []string{"2024-01", "2024-01-31", "2024-01-31 10:00:00+00:00", "2024-01-31T10:00:00.000000000"} {
		table, err := Read(t.Context(), strings.NewReader("day,x\n"+date+",0.5\n"+date+",1.5\n"), "f", Options{})
		if err != nil || !slices.Equal(table.Values, []float64{0.5, 1.5}) {
			t.Errorf("%s: %v, %v", date, table, err)
		}
	}
	if _, err := Read(t.Context(), strings.NewReader("y,x\n2024-01-31,0.5\n0.7,1.5\n"), "f", Options{}); err == nil {
		t.Error("a date among numbers was not refused")
	}
}

func TestDrawNumbersThatStartAgain(t *testing.T) {
	for numbers, refused := range map[string]bool{
		"1122333112233": true, "11111222221111122222": true,
		"112233": false, "332211": false, "123123123133": false, "2113221312": false,
	} {
		table := &Table{Dim: 2}
		for _, digit := range numbers {
			table.Values = append(table.Values, float64(digit-'0'), 0.5)
		}
		if _, err := (AtomTable{Table: table}).Draws(); (err != nil) != refused {
			t.Errorf("%s: %v", numbers, err)
		}
	}
}
