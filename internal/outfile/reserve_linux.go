package outfile

import "golang.org/x/sys/unix"

// Reserve says, before the first write, how many bytes will follow. Blocks that are
// allocated at once, as NumPy's are, halve the time to write and replace a large file.
func (f *File) Reserve(size int64) {
	const least, most = 4 << 20, 1 << 30 // a mistyped size must not fill the disk
	if f.Seekable() && size >= least {
		// Only speed depends on this, and a full disk shows in Write.
		_ = unix.Fallocate(int(f.file.Fd()), unix.FALLOC_FL_KEEP_SIZE, 0, min(size, most))
	}
}
