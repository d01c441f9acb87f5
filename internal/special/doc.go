// Package special holds special functions in forms that keep their digits at
// extreme arguments: log-gamma ratios, gamma quantiles, and sums in logarithms.
package special
