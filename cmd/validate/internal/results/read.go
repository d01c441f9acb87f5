package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest result file that can be read.
const MaxBytes = 1 << 30

// ErrTorn is wrapped by the error for a file that ends within a record, as that
// of a killed sweep may. The records before it are returned too.
var ErrTorn = errors.New("the file ends in the middle of a result")

// ReadFile reads the records in a JSON or CSV file.
func ReadFile(path string) ([]Record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	if info, err := f.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, tooLarge(path)
	}
	return Read(f, path)
}

func tooLarge(name string) error {
	return fmt.Errorf("%s: a result file may hold at most %d GiB", name, MaxBytes>>30)
}

// Read reads records in JSON or CSV. Errors begin with name. An empty file, which
// a shard with no cases leaves, holds no records.
func Read(r io.Reader, name string) ([]Record, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > MaxBytes {
		return nil, tooLarge(name)
	}
	data = bytes.TrimLeft(data, " \t\r\n")
	read := readCSV
	if len(data) == 0 || data[0] == '{' {
		read = readJSON
	}
	records, line, err := read(data)
	if err != nil {
		return records, fmt.Errorf("%s, line %d: %w", name, line, err)
	}
	return records, nil
}

// readJSON returns the records before any error, and the line of that error.
func readJSON(data []byte) (records []Record, line int, err error) {
	for d := json.NewDecoder(bytes.NewReader(data)); ; {
		rest := bytes.TrimLeft(data[d.InputOffset():], " \t\r\n")
		var r Record
		switch err = d.Decode(&r); {
		case err == nil:
			records = append(records, r)
			continue
		case errors.Is(err, io.EOF):
			return records, 0, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			err = ErrTorn
		}
		return records, 1 + bytes.Count(data[:len(data)-len(rest)], []byte("\n")), err
	}
}

// readCSV is like readJSON. Only its final newline shows that a row is whole.
func readCSV(data []byte) (records []Record, line int, err error) {
	reader := csv.NewReader(bytes.NewReader(data))
	header, err := reader.Read()
	if err != nil || !slices.Contains(header, "format") || !slices.Contains(header, "kind") {
		return nil, 1, errNotResult
	}
	for line = 2; ; line++ {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, 0, nil
		}
		if reader.InputOffset() == int64(len(data)) && data[len(data)-1] != '\n' {
			return records, line, ErrTorn
		}
		if err != nil {
			return records, line, err
		}
		if slices.Equal(cells, header) { // shards joined by cat
			continue
		}
		r, err := csvRecord(header, cells)
		if err != nil {
			return records, line, err
		}
		records = append(records, r)
	}
}
