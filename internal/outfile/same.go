package outfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	if sameExisting(a, b) {
		return true
	}
	a, errA := followLinks(a)
	b, errB := followLinks(b)
	if errA != nil || errB != nil || !sameExisting(filepath.Dir(a), filepath.Dir(b)) {
		return false
	}
	a, b = filepath.Base(a), filepath.Base(b)
	ignoresCase := runtime.GOOS == "windows" || runtime.GOOS == "darwin"
	return a == b || ignoresCase && strings.EqualFold(a, b)
}

func sameExisting(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
