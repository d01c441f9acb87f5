package sweep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/internal/outfile"
)

// JournalPath returns the name of the journal of a sweep into the file out.
func JournalPath(out string) string { return out + ".partial" }

// A Journal holds the finished records of a sweep, as JSON whatever the format
// of the final file.
type Journal struct {
	*results.Writer
	file *os.File
}

// NewJournal starts the journal for the file out, with the records already done.
func NewJournal(out string, done []results.Record) (*Journal, error) {
	path := JournalPath(out)
	// Writing them afresh drops any torn last line.
	if err := outfile.Write(path, func(w io.Writer) error { return results.Write(w, results.JSON, done) }); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	return &Journal{results.NewWriter(file, results.JSON, nil), file}, nil
}

// Close closes the journal, and removes it unless it is to be kept. A failure
// costs nothing: Recover checks whatever is left.
func (j *Journal) Close(keep bool) {
	_ = j.file.Close()
	if !keep {
		_ = os.Remove(j.file.Name())
	}
}

// Recover returns the records with which an earlier run into the file out began
// the plan. They come from its journal or, if there is none, from the file itself.
// Records of any other job are an error.
func Recover(out string, format results.Format, plan []results.Record) ([]results.Record, error) {
	path := JournalPath(out)
	done, err := results.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && format.Readable() {
		path = out
		done, err = results.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, results.ErrTorn) {
		return nil, fmt.Errorf("cannot resume from %w", err)
	}
	for i, r := range done {
		if why := mismatch(r.Meta, plan[min(i, len(plan)):]); why != "" {
			return nil, fmt.Errorf("cannot resume from %s: %s; leave out --resume to start afresh", path, why)
		}
	}
	return slices.Clip(done), nil
}

// mismatch says why found is not the first of the remaining records, if it is not.
func mismatch(found results.Meta, remaining []results.Record) string {
	if len(remaining) == 0 {
		return "it holds more cases than this command has"
	}
	switch want := remaining[0]; {
	case found.Command != want.Command:
		return fmt.Sprintf("it comes from another command, `%s`", found.Command)
	case found.Version != want.Version:
		return fmt.Sprintf("it comes from version %s of validate, and this is %s", found.Version, want.Version)
	case found.Shard != want.Shard && found.Shard.Count == 0:
		return "it comes from a run with no --shard"
	case found.Shard != want.Shard:
		return "it comes from --shard " + found.Shard.String()
	case found.Job != want.Job:
		return "the cases have changed since it was written, as when a suite or a table of counts is edited"
	case found.Case != want.Case:
		return fmt.Sprintf("it has case %d where case %d belongs", found.Case, want.Case)
	}
	return ""
}
