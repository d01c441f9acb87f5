package samplefile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// unpack returns the content of a gzip file, of an archive such as .npz with one
// member, or of a plain file. Its size is 0 if it is unknown.
func unpack(r io.Reader) (content *bufio.Reader, size int64, err error) {
	in := bufio.NewReader(r)
	start, err := peek(in)
	switch size = knownSize(r); {
	case err != nil, size > MaxBytes:
	case strings.HasPrefix(start, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(in)
		return bufio.NewReader(unzipped), 0, cutShort(err, "inside its gzip header")
	case strings.HasPrefix(start, "PK\x03\x04"):
		file, seekable := r.(io.ReaderAt)
		if !seekable || size == 0 {
			whole, err := io.ReadAll(io.LimitReader(in, MaxBytes))
			if err != nil {
				return nil, 0, err
			}
			file, size = bytes.NewReader(whole), int64(len(whole))
		}
		return openMember(file, size)
	}
	return in, size, err
}

// openMember opens the only file in a zip archive.
func openMember(r io.ReaderAt, size int64) (*bufio.Reader, int64, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, 0, err
	}
	var names []string
	for _, f := range archive.File {
		names = append(names, f.Name)
	}
	switch {
	case slices.Contains(names, "[Content_Types].xml"), slices.Contains(names, "content.xml"):
		return nil, 0, errors.New("is a workbook (.xlsx or .ods): save the sheet as CSV")
	case len(names) != 1:
		return nil, 0, fmt.Errorf("is a .npz or zip archive of %d files, %s: save the one that you want alone, as with numpy.save",
			len(names), excerpt(strings.Join(names, ", ")))
	}
	member, err := archive.File[0].Open()
	return bufio.NewReader(member), int64(min(archive.File[0].UncompressedSize64, MaxBytes+1)), err
}

// peek returns enough of a file's first bytes to tell its format.
func peek(in *bufio.Reader) (string, error) {
	start, err := in.Peek(16)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(start), err
}

// knownSize returns the size of the regular file behind r, or else 0.
func knownSize(r io.Reader) int64 {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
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
