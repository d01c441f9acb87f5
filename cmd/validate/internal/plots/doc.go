// Package plots says what each command's figure shows. Its functions turn
// results into a chart.Figure, which package chart draws as SVG, PNG or PDF:
//
//	format, err := chart.FormatOf(path) // before the long work
//	...
//	err = plots.Run(cases).Write(w, format)
//
// Sweep draws results against the varied keys, Run sets each estimate against its
// target, Quantiles compares a sample with its model, Atoms shows one draw's jumps,
// and Paper draws the figures of the index paper. A study's plot is in package studies.
package plots
