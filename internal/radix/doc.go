// Package radix sorts float64 values several times faster than a comparison
// sort.
//
// The bits of a float, with the sign folded in, order as the float does. One
// pass deals the values into buckets by the leading bits in which they differ.
// Each bucket then fits in the cache and is dealt again in the same way, until
// an insertion sort finishes it. Since each pass looks at the range of its own
// bucket, values that span hundreds of decades cost no more than others.
package radix
