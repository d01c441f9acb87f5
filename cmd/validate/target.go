package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crvsim/crvsim/internal/outfile"
)

// standardOutput names itself in its errors, and gives up on Ctrl-C even if a
// pipe's reader has stalled.
type standardOutput struct {
	ctx context.Context
	w   io.Writer
}

func (s standardOutput) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := await(s.ctx, func() (int, error) { return s.w.Write(p) })
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil && s.ctx.Err() == nil {
		err = fmt.Errorf("cannot write to standard output: %w", err)
	}
	return n, err
}

// A target is an output file that is known to be writable.
type target struct {
	path string
	file *outfile.File // nil until there is something to write
}

// targets are the output files of one invocation. They change together, on
// commit, or not at all.
type targets struct {
	inputs []string // files that must not be replaced
	all    []*target
}

// add checks, before the work starts, that path can be written. It returns nil
// for an empty path, which is a flag that was not given.
func (ts *targets) add(path string) (*target, error) {
	if path == "" {
		return nil, nil
	}
	file, err := outfile.Create(path)
	if err != nil {
		return nil, err
	}
	t := &target{path: path, file: file}
	if file.Seekable() {
		// A run that is killed should leave no temporary file. A pipe stays open,
		// or its reader would see the end.
		file.Abort()
		t.file = nil
		for _, input := range ts.inputs {
			if outfile.Same(path, input) {
				return nil, fmt.Errorf("%s is an input: choose another name for the output", path)
			}
		}
		for _, other := range ts.all {
			if outfile.Same(path, other.path) {
				return nil, fmt.Errorf("%s is named for two outputs", path)
			}
		}
	}
	ts.all = append(ts.all, t)
	return t, nil
}

// isStream reports whether the target is a device or a pipe. Ask before writing.
func (t *target) isStream() bool { return t.file != nil }

// write gives the target its content, which takes effect on commit. A nil target
// does nothing.
func (t *target) write(fill func(io.Writer) error) (err error) {
	if t == nil {
		return nil
	}
	if t.file == nil {
		if t.file, err = outfile.Create(t.path); err != nil {
			return err
		}
	}
	return fill(t.file)
}

// commit puts the written files in their places.
func (ts *targets) commit() error {
	for _, t := range ts.all {
		if t.file != nil {
			t.file.Scratch = isScratch(t.path)
			if err := t.file.Commit(); err != nil {
				return err
			}
		}
	}
	return nil
}

// abort discards what was not committed.
func (ts *targets) abort() {
	for _, t := range ts.all {
		if t.file != nil {
			t.file.Abort()
		}
	}
}

// isScratch reports whether a file lies in the temporary folder of a calling program.
func isScratch(path string) bool {
	folder := os.Getenv("CRVSIM_SCRATCH")
	return folder != "" && filepath.Dir(path) == filepath.Clean(folder)
}

// shownPath leaves out a temporary folder, which means nothing to the reader of a result or a plot.
func shownPath(path string) string {
	if isScratch(path) {
		return filepath.Base(path)
	}
	return path
}
