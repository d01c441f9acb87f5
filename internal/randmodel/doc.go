// Package randmodel draws model strings at random from the whole model language, for
// property tests, and knows their moments in closed form.
//
// It follows the ranges in docs/models.md, and imports nothing of the product. So a
// string that the product refuses is a finding, and the moments share no code, and no
// blind spot, with the values that they are held against.
package randmodel
