// Package special holds special functions in forms that keep their digits at
// extreme arguments: log(Γ(a)/Γ(b)), gamma quantiles, and log-sum-exp.
package special
