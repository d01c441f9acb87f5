package results

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a way to write records. Its values are those of the --format flag.
type Format string

// The formats. A table is for people, and JUnit for CI systems.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
	JUnit Format = "junit"
)

// Readable reports whether records can be read back from the format.
func (f Format) Readable() bool { return f == JSON || f == CSV }

// FormatOf returns the format that the ending of path asks for, or else Table.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".csv":
		return CSV
	case ".xml":
		return JUnit
	}
	return Table
}

// An encoder turns records into the text of one format.
type encoder interface {
	next(r Record) (string, error)
	end() string
}

// A Writer writes the records of one job as they come, each in one call to the
// underlying writer.
type Writer struct {
	w       io.Writer
	encoder encoder
}

// NewWriter returns a writer for the planned records. Only a table looks at the
// plan, to size its columns; the bodies may still be nil.
func NewWriter(w io.Writer, format Format, plan []Record) *Writer {
	switch format {
	case JSON:
		return &Writer{w, jsonEncoder{}}
	case CSV:
		return &Writer{w, &csvEncoder{}}
	case JUnit:
		return &Writer{w, &junitEncoder{}}
	}
	return &Writer{w, &tableEncoder{plan: plan}}
}

// Write writes the next record.
func (w *Writer) Write(r Record) error {
	text, err := w.encoder.next(r)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w.w, text)
	return err
}

// End writes what follows the last record, such as a table's summary.
func (w *Writer) End() error {
	text := w.encoder.end()
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w.w, text)
	return err
}

// Write writes all the records. Each job gets a table of its own; CSV needs
// records that have the same columns, and otherwise nothing is written.
func Write(w io.Writer, format Format, records []Record) error {
	jobs := [][]Record{records}
	if format == Table {
		jobs = Jobs(records)
	}
	if format == CSV && slices.ContainsFunc(records, func(r Record) bool { return !sameColumns(r, records[0]) }) {
		return errMixedColumns
	}
	buffer := bufio.NewWriter(w)
	for i, job := range jobs {
		if i > 0 {
			_ = buffer.WriteByte('\n') // Flush reports any failure
		}
		writer := NewWriter(buffer, format, job)
		for _, r := range job {
			if err := writer.Write(r); err != nil {
				return err
			}
		}
		if err := writer.End(); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

type jsonEncoder struct{}

func (jsonEncoder) next(r Record) (string, error) {
	line, err := r.MarshalJSON()
	return string(line) + "\n", err
}

func (jsonEncoder) end() string { return "" }
