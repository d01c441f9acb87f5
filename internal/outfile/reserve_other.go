//go:build !linux

package outfile

// Reserve says how many bytes will follow. Only Linux makes use of that.
func (f *File) Reserve(int64) {}
