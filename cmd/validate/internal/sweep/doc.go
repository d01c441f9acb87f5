// Package sweep runs many cases of one command: it lays out the grid that --vary
// asks for, runs the cases on all cores and hands them over in order, and keeps
// the journal from which --resume continues.
//
//	points, err := sweep.Grid([]string{"d=2,3", "z=0:1:11"}) // 22 points; z runs fastest
//
// A sweep into FILE appends each record to the [Journal] FILE.partial. FILE itself
// is written only once all records are there, so it is either whole or as it was.
package sweep
