//go:build !purego

package vec

import "golang.org/x/sys/cpu"

func bestForm() form {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL:
		return avx512
	case cpu.X86.HasAVX2:
		return avx2
	}
	return plain
}
