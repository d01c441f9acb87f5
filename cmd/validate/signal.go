package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// untilSignal returns the status of run, whose context ends on Ctrl-C, a hang-up or
// a request to terminate. Once run has cleaned up, the process ends by that signal:
// only then does a shell leave its loop.
func untilSignal(run func(context.Context) int) int {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error like any other
	incoming := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP, syscall.SIGTERM} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(incoming, s)
		}
	}
	if os.Getenv("CRVSIM_END_WITH_PARENT") != "" {
		go hangUpIfOrphaned(os.Getppid(), incoming)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var received os.Signal
	go func() {
		received = <-incoming
		// A second Ctrl-C ends the program at once. A closing terminal may hang up twice.
		signal.Reset(os.Interrupt)
		cancel()
	}()
	status := run(ctx)
	if ctx.Err() != nil {
		signal.Stop(incoming)
		// Windows cannot send a signal, and gets the status.
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
			time.Sleep(time.Second) // another thread may take the signal
		}
	}
	return status
}

// hangUpIfOrphaned ends a command whose caller, such as Python, was killed and so
// could not end it. On Windows the parent's number never changes.
func hangUpIfOrphaned(parent int, incoming chan<- os.Signal) {
	for os.Getppid() == parent {
		time.Sleep(100 * time.Millisecond)
	}
	incoming <- syscall.SIGHUP
}
