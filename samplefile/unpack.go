package samplefile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A source is the content of a file.
type source struct {
	*bufio.Reader
	size int64       // 0 if unknown
	file io.ReaderAt // the same bytes, if they can be read in any order
}

// open returns the source behind r, as it is.
func open(r io.Reader) source {
	s := source{Reader: bufio.NewReader(r)}
	if f, ok := r.(*os.File); ok {
		info, errStat := f.Stat()
		start, errSeek := f.Seek(0, io.SeekCurrent)
		if errStat == nil && errSeek == nil && info.Mode().IsRegular() && info.Size() > start {
			s.size = info.Size() - start
			s.file = io.NewSectionReader(f, start, s.size)
		}
	}
	return s
}

// unpack returns the content of a gzip file, or of an archive such as .npz with
// one member. It returns any other source as it is.
func (s source) unpack() (source, error) {
	start, err := s.start()
	switch {
	case strings.HasPrefix(start, "\x1f\x8b"):
		content, err := gzip.NewReader(s)
		return source{Reader: bufio.NewReader(content)}, cutShort(err, "inside its gzip header")
	case strings.HasPrefix(start, "PK\x03\x04") && s.file != nil:
		return openMember(s.file, s.size)
	case strings.HasPrefix(start, "PK\x03\x04"):
		whole, err := io.ReadAll(io.LimitReader(s, MaxBytes))
		if err != nil {
			return s, err
		}
		return openMember(bytes.NewReader(whole), int64(len(whole)))
	}
	return s, err
}

// openMember opens the only file in a zip archive.
func openMember(r io.ReaderAt, size int64) (source, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return source{}, err
	}
	var names []string
	for _, f := range archive.File {
		names = append(names, f.Name)
	}
	switch {
	case slices.Contains(names, "[Content_Types].xml"), slices.Contains(names, "content.xml"):
		return source{}, errors.New("is a workbook (.xlsx or .ods): save the sheet as CSV")
	case len(names) != 1:
		return source{}, fmt.Errorf("is a .npz or zip archive of %d files, %s: "+
			"save the one that you want alone, as with numpy.save",
			len(names), excerpt(strings.Join(names, ", ")))
	}
	member, err := archive.File[0].Open()
	return source{Reader: bufio.NewReader(member), size: int64(min(archive.File[0].UncompressedSize64, MaxBytes+1))}, err
}

// start returns enough of a file's first bytes to tell its format.
func (s source) start() (string, error) {
	start, err := s.Peek(16)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(start), err
}

// foreignFormats are those that samples come in, but that are not read here.
var foreignFormats = []struct{ magic, name, wayOut string }{
	{"PAR1", "a Parquet file", "save it as CSV, as with pandas.read_parquet(...).to_csv(...)"},
	{"ARROW1\x00", "a Feather file", "save it as CSV, as with pandas.read_feather(...).to_csv(...)"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)", "save the sheet as CSV"},
	{"MATLAB 5.0 MAT", "a MATLAB file (.mat)", "save the matrix as CSV with writematrix"},
	{"MATLAB 7.3 MAT", "a MATLAB file (.mat)", "save the matrix as CSV with writematrix"},
	{"X\n\x00\x00", "an R object (.rds)", "save it as CSV with write.csv(readRDS(...), ...)"},
	{"RDX2\nX", "an R workspace (.RData)", "save the sample as CSV with write.csv"},
	{"RDX3\nX", "an R workspace (.RData)", "save the sample as CSV with write.csv"},
	{"\x89HDF", "an HDF5 or netCDF file", "save the sample as CSV or .npy"},
	{"\x80\x04\x95", "a Python pickle", "save the sample as CSV or .npy"},
	{"\x80\x05\x95", "a Python pickle", "save the sample as CSV or .npy"},
	{"BZh91AY", "packed with bzip2", "unpack it, or use gzip"},
	{"\xfd7zXZ", "packed with xz", "unpack it, or use gzip"},
	{"\x28\xb5\x2f\xfd", "packed with zstd", "unpack it, or use gzip"},
}

// refuseForeign names the format of a file that starts so, if it is a foreign one.
func refuseForeign(start string) error {
	for _, f := range foreignFormats {
		if strings.HasPrefix(start, f.magic) {
			return fmt.Errorf("is %s: %s", f.name, f.wayOut)
		}
	}
	return nil
}
