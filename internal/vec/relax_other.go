//go:build !amd64 || purego

package vec

func relax(labels []Label, costs []Pack, base, via float64) float64 {
	return relaxPlain(labels, costs, base, via)
}
