// Package samplefile reads and writes samples: tables of numbers with one
// point in each row.
//
// # Reading
//
// [ReadFile] and [Read] take a NumPy array (.npy, or .npz with one array), or
// text whose cells are separated by commas, semicolons, tabs, bars or spaces, as
// R, pandas, NumPy, Stan and spreadsheets write it. Either may be packed with
// gzip. The content decides the form, not the file's name.
//
//	t, err := samplefile.ReadFile(ctx, "draws.csv", samplefile.Options{})
//	point := t.Values[i*t.Dim : (i+1)*t.Dim]
//
// A header, columns of words, a sampler's counters and Stan's warm-up are left out, and
// [Table.Columns] names what was read. Where a file can be read in two ways, the
// error says so and names the flag of the validate command that settles it; the
// fields of [Options] have the same names. A cell that is not a finite number is
// an error that names the file, row and column.
//
// [ReadCounts] and [ReadCountsFile] take a table of counts from the same kinds of
// file, and keep the names of its species and groups.
//
// # Writing
//
// An [Encoder] turns rows into CSV or .npy bytes, a block at a time, so that
// memory does not grow with the number of rows. Write [Encoder.Header], then
// what [Encoder.Append] returns for each block. Append keeps no state: workers
// may encode blocks at the same time, as long as they are written in order.
// Both formats read back bit for bit.
package samplefile
