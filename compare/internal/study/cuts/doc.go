// Package cuts is the engine of the truncation study. It cuts one series of jumps
// at several levels, and holds each cut's simulated error against its formula.
package cuts
