// Package report presents results to a reader.
//
// Figure gives the plot of one job's records, for --plot, and Write sets any
// records in one HTML page: for each job its command, its plot and its table.
// The page has no script and loads nothing, and users' text in it stays text.
package report
