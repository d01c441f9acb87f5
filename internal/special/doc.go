// Package special holds the forms of the log-gamma function that stay accurate
// at large arguments, where a difference of two math.Lgamma values does not.
package special
