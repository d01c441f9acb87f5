// Package cumul tabulates the integral of a density from one end of the real
// line, with a small relative error however small the integral is, and inverts it.
package cumul
