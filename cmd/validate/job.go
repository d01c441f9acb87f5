package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/sweep"
)

// A task is one case of a command, with its input checked.
type task struct {
	meta results.Meta
	work func(ctx context.Context, workers int, progress func(done, total int64)) (results.Body, error)
}

// label names the case in an error.
func (t task) label() string {
	if t.meta.Name != "" {
		return t.meta.Name
	}
	return t.meta.Vary.String()
}

// A job is what a command that can sweep has to do.
type job struct {
	app    *app
	vary   *[]string
	shard  results.Shard
	resume *bool
}

// jobFlags declares the flags of a command that can sweep.
func (a *app) jobFlags(cmd *cobra.Command) *job {
	j := &job{app: a}
	a.resultFlags(cmd)
	a.plotFlag(cmd)
	j.vary = cmd.Flags().StringArray("vary", nil, "sweep a key over `KEY=VALUES`: "+sweep.Syntax+"; repeat for a grid")
	cmd.Flags().Var(&checkedValue{"I/N", "", func(text string) (string, error) {
		return text, j.shard.UnmarshalText([]byte(text))
	}}, "shard", "do only part I, from 1, of N equal parts of the cases")
	j.resume = cmd.Flags().Bool("resume", false, "continue an unfinished run into the same --out")
	return j
}

// runAlone does a command's only case.
func (j *job) runAlone(cmd *cobra.Command, t task) error {
	if err := refuse(cmd, "applies only to several cases, as from --vary", "shard", "resume"); err != nil {
		return err
	}
	if cmd.Name() != "run" && cmd.Name() != "predict" {
		if err := refuse(cmd, "needs --vary: one value makes no plot", "plot"); err != nil {
			return err
		}
	}
	a := j.app
	t.meta.Replay = ""
	return a.deliver(cmd.Context(), func() ([]results.Record, error) {
		body, err := t.work(cmd.Context(), a.workers, a.progress.update)
		return []results.Record{{Meta: t.meta, Body: body}}, err
	})
}

// runAll does the tasks of this shard, and writes each record as it is finished.
func (j *job) runAll(ctx context.Context, tasks []task) error {
	d, err := j.app.newDelivery()
	if err != nil {
		return err
	}
	defer d.abort()
	tasks, records := j.ownTasks(tasks)
	if d.out != nil && !d.out.isStream() {
		return j.runIntoFile(ctx, d, tasks, records)
	}
	if *j.resume {
		return errors.New("--resume needs --out, with the name of a file")
	}
	err = d.write(func(w io.Writer) error {
		writer := results.NewWriter(w, d.format, records)
		if _, err := j.fill(ctx, tasks, records, writer); err != nil {
			return err
		}
		j.app.progress.stop()
		return writer.End()
	})
	if err != nil {
		return err
	}
	return d.finish(ctx, records)
}

// ownTasks numbers all the tasks, and returns this shard's with their empty records.
func (j *job) ownTasks(all []task) (tasks []task, records []results.Record) {
	numbered := make([]results.Record, len(all))
	for i, t := range all {
		numbered[i].Meta = t.meta
	}
	results.Enumerate(numbered)
	for i, r := range numbered {
		r.Shard = j.shard
		if r.Shard.Holds(r.Case) {
			tasks, records = append(tasks, all[i]), append(records, r)
		}
	}
	return tasks, records
}

// runIntoFile keeps a journal as it goes, and writes --out only at the end.
func (j *job) runIntoFile(ctx context.Context, d *delivery, tasks []task, records []results.Record) error {
	done := 0
	if *j.resume {
		recovered, err := sweep.Recover(d.out.path, d.format, records)
		if err != nil {
			return err
		}
		done = copy(records, recovered)
	}
	journal, err := sweep.NewJournal(d.out.path, records[:done])
	if err != nil {
		return err
	}
	more, err := j.fill(ctx, tasks[done:], records[done:], journal.Writer)
	done += more
	if err == nil {
		err = d.send(ctx, records)
	}
	keep := err != nil && done > 0
	journal.Close(keep)
	if keep {
		return fmt.Errorf("%w\n%d of %d cases are kept in %s: add --resume to continue",
			err, done, len(records), sweep.JournalPath(d.out.path))
	}
	return err
}

// fill gives each record its body and writes it. It returns how many it wrote.
func (j *job) fill(ctx context.Context, tasks []task, records []results.Record, w *results.Writer) (written int, err error) {
	a := j.app
	// Cases run side by side, since their set-up uses one core. Each gets a spare
	// worker, so that the last to finish is not left with one.
	inner := min(a.workers, a.workers/max(1, len(tasks))+2)
	report := a.progress.shared(len(tasks))
	err = sweep.Run(ctx, len(tasks), a.workers, func(ctx context.Context, i int) (results.Body, error) {
		body, err := tasks[i].work(ctx, inner, func(done, total int64) { report(i, float64(done)/float64(max(total, 1))) })
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", tasks[i].label(), err)
		}
		report(i, 1)
		return body, nil
	}, func(i int, body results.Body) error {
		records[i].Body = body
		if err := a.progress.around(func() error { return w.Write(records[i]) }); err != nil {
			return err
		}
		written++
		return nil
	})
	return written, err
}
