// Package roots solves equations in one unknown.
package roots
