// Package blocks does numbered pieces of work on several cores and finishes
// them in order, so that results do not depend on the number of workers.
package blocks
