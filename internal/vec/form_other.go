//go:build !amd64 || purego

package vec

func bestForm() form { return plain }
