// Package vec holds the hot loops that gain from vector instructions.
//
// The plain Go form of a kernel is its definition. On amd64 there are also forms
// for AVX2 and AVX-512, chosen at run time, which give the same bits: none fuses
// a multiply with an add, and all sum in one order. The build tag purego leaves
// them out.
//
// A kernel NAME has its API and plain form in NAME.go, its choice of form in
// NAME_amd64.go and NAME_other.go, and its generator in gen/NAME.go. The
// generators are a module of their own, so that users do not depend on avo.
package vec

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vec
