// Package variate turns uniform numbers into variates. Most take one each, by tables
// that are set up once for a fixed parameter. That takes a few nanoseconds, where
// gonum's samplers repeat their set-up on every call.
package variate
