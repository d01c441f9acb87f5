//go:build !linux

package samplefile

func preferHugePages([]byte) {}
