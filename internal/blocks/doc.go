// Package blocks does numbered pieces of work on several cores. Run finishes them
// in order, so that results do not depend on the number of workers; Each is for
// pieces that write to separate places. For both, 0 workers means one for each core.
package blocks
