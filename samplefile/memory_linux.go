package samplefile

import "syscall"

// preferHugePages asks for pages of 2 MiB under a large buffer, as NumPy does.
// Faulting in small pages takes longer than reading a cached file into them.
func preferHugePages(b []byte) {
	if len(b) >= 4<<20 {
		_ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) // it is only advice
	}
}
