package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// syncFile is a variable so that a test can make it fail.
var syncFile = (*os.File).Sync

// File is an output file in the making. Its errors name the path that was given
// to Create, never the temporary file.
type File struct {
	// Scratch says that the file need not outlast a power cut, so Commit does not wait for the disk.
	Scratch bool

	file   *os.File
	path   string // as the user gave it
	target string // what the temporary file replaces; "" when writing directly
	failed error  // the first failed write
	closed bool
}

// Write makes the file at path from what fill writes, unless fill fails.
func Write(path string, fill func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Abort()
	if err := fill(f); err != nil {
		return err
	}
	return f.Commit()
}

// Create starts the file at path. The caller must call Commit or Abort.
func Create(path string) (*File, error) {
	if path == "" {
		return nil, errors.New("the name of the output file is empty")
	}
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, f.describe(err)
	}
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && old.IsDir() {
		return errors.New("it is a folder")
	}
	target, err := followLinks(f.path)
	if err != nil {
		return err
	}
	if old != nil && (!old.Mode().IsRegular() || isDescriptor(target)) {
		// Appending respects a shell's >> behind /dev/stdout.
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}

	perm := fs.FileMode(0o666)
	if old != nil {
		// A rename would replace even a file that is protected from writing.
		existing, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = existing.Close() // nothing was written
		perm = old.Mode().Perm()
	}
	// os.CreateTemp would give a new file mode 0600 whatever the umask.
	temp := filepath.Join(filepath.Dir(target), ".partial-"+rand.Text())
	f.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil {
		_ = f.file.Chmod(perm) // undoes the umask; some file systems have no modes
	}
	f.target = target
	return nil
}

// followLinks returns the file that writing to path would change. Unlike
// filepath.EvalSymlinks, it accepts a file that does not exist yet.
func followLinks(path string) (string, error) {
	for range 255 {
		given, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(given + ".")
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the folder %s does not exist", filepath.Clean(given))
		}
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many symbolic links")
}

// isDescriptor reports whether path stands for a file that a process has open,
// as /dev/stdout does once its links are followed.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}

// Write appends p. After a failed write, Commit fails too.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.record(err)
}

// Seekable reports whether WriteAt works. It does not for a device or a pipe.
func (f *File) Seekable() bool { return f.target != "" }

// WriteAt writes p over earlier bytes, such as a header whose row count was not
// yet known. It does not move the place where Write appends.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	if !f.Seekable() {
		return 0, f.record(errors.New("this output needs a regular file, not a device or a pipe"))
	}
	n, err := f.file.WriteAt(p, offset)
	return n, f.record(err)
}

// Commit puts the file in its place. If it fails, the target is as it was.
func (f *File) Commit() error {
	defer f.Abort()
	if f.Seekable() && f.failed == nil && !f.Scratch {
		// Or a power cut could leave the new name on an empty file. Some file systems cannot sync.
		if err := syncFile(f.file); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
			_ = f.record(err) // returned below
		}
	}
	if f.record(f.file.Close()) != nil || f.failed != nil || !f.Seekable() {
		return f.failed
	}
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return f.record(err)
	}
	f.closed = true
	return nil
}

// Abort discards what was written. After Commit it does nothing.
func (f *File) Abort() {
	if f.closed {
		return
	}
	f.closed = true
	// The caller is already reporting the error that matters.
	_ = f.file.Close()
	if f.Seekable() {
		_ = os.Remove(f.file.Name())
	}
}

// record words err and remembers it if it is the first.
func (f *File) record(err error) error {
	if err == nil {
		return nil
	}
	err = f.describe(err)
	if f.failed == nil {
		f.failed = err
	}
	return err
}

// describe puts the user's path in place of the one that the system reports.
func (f *File) describe(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
