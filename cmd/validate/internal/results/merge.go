package results

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrIncomplete is wrapped by Merge's error when a job lacks some of its cases.
var ErrIncomplete = errors.New("results are missing")

// Jobs groups records by the job that made them, in order of first appearance. A
// record that stands alone is a job of its own.
func Jobs(records []Record) [][]Record {
	type identity struct {
		command, job string
		cases        int
	}
	var jobs [][]Record
	position := map[identity]int{}
	for _, r := range records {
		id := identity{r.Command, r.Job, r.Cases}
		i, seen := position[id]
		if !seen || r.Cases == 0 {
			i, position[id], jobs = len(jobs), len(jobs), append(jobs, nil)
		}
		jobs[i] = append(jobs[i], r)
	}
	return jobs
}

// Merge puts the shards of each job together, into the records that one whole run
// would have given. A case that is there twice is kept once. If cases are
// missing, Merge returns the rest, and an ErrIncomplete that names their shards.
func Merge(records []Record) ([]Record, error) {
	var merged []Record
	var gaps []error
	for _, job := range Jobs(records) {
		shards := job[0].Shard.Count
		job, err := mergeJob(job)
		if err != nil {
			return nil, fmt.Errorf("cannot merge the results of `%s`: %w", job[0].Command, err)
		}
		if first := job[0]; len(job) < first.Cases {
			gaps = append(gaps, fmt.Errorf("%w from `%s`: %s", ErrIncomplete, first.Command, describeGaps(job, shards)))
		}
		merged = append(merged, job...)
	}
	return merged, errors.Join(gaps...)
}

func mergeJob(job []Record) ([]Record, error) {
	slices.SortStableFunc(job, func(a, b Record) int { return cmp.Compare(a.Case, b.Case) })
	var kept []Record
	for _, r := range job {
		if r.Version != job[0].Version {
			return job, fmt.Errorf("they come from versions %s and %s of validate", job[0].Version, r.Version)
		}
		r.Shard = Shard{}
		if len(kept) == 0 || kept[len(kept)-1].Case != r.Case {
			kept = append(kept, r)
			continue
		}
		this, errThis := r.MarshalJSON()
		other, errOther := kept[len(kept)-1].MarshalJSON()
		if errThis != nil || errOther != nil || !bytes.Equal(this, other) {
			return job, fmt.Errorf("case %d is there twice, with different results", r.Case)
		}
	}
	return kept, nil
}

// describeGaps names the shards that hold the cases which job lacks.
func describeGaps(job []Record, shards int) string {
	cases := job[0].Cases
	count := fmt.Sprintf("%d of %d cases are here", len(job), cases)
	if shards == 0 {
		return count + "; the run did not finish"
	}
	held := make([]int, min(shards, cases))
	for _, r := range job {
		held[(r.Case-1)%shards]++
	}
	var absent, unfinished []int
	for i, n := range held {
		if n == 0 {
			absent = append(absent, i+1)
		} else if n < (cases-i-1)/shards+1 {
			unfinished = append(unfinished, i+1)
		}
	}
	return count + listShards(absent, shards, "missing") + listShards(unfinished, shards, "unfinished")
}

// listShards writes runs as 2,5-7, which is how sbatch --array takes them.
func listShards(indices []int, shards int, state string) string {
	switch len(indices) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("; shard %d/%d is %s", indices[0], shards, state)
	}
	var runs []string
	for start, end := 0, 1; start < len(indices); start, end = end, end+1 {
		for end < len(indices) && indices[end] == indices[end-1]+1 {
			end++
		}
		run := strconv.Itoa(indices[start])
		if end-start > 1 {
			run += "-" + strconv.Itoa(indices[end-1])
		}
		runs = append(runs, run)
	}
	return fmt.Sprintf("; shards %s of %d are %s", strings.Join(runs, ","), shards, state)
}
