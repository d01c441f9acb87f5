package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	progressSteps = 1000
	// progressDelay keeps a bar from flashing by during quick work.
	progressDelay = 200 * time.Millisecond
)

// progress draws a bar on a terminal, and otherwise does nothing. It is safe for
// concurrent use. Failures to draw are ignored: no result depends on them.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer // nil if there is none, and after stop
	label    string
	start    time.Time
	bar      *progressbar.ProgressBar
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// attach turns the bar on, if w is a terminal.
func (p *progress) attach(w io.Writer, label string) {
	if isTerminal(w) {
		p.terminal, p.label, p.start = w, label, time.Now()
	}
}

// update has the form of the library's Progress options.
func (p *progress) update(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal == nil || total <= 0 || time.Since(p.start) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(progressSteps,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionThrottle(50*time.Millisecond))
	}
	// A bar that has once been full is never drawn again.
	_ = p.bar.Set(min(progressSteps-1, int(progressSteps*float64(done)/float64(total))))
}

// around wipes the bar while print writes to the same screen.
func (p *progress) around(print func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	return print()
}

// stop wipes the bar for good.
func (p *progress) stop() {
	_ = p.around(func() error {
		p.terminal, p.bar = nil, nil
		return nil
	})
}

// shared returns a function by which each of count cases reports its share done.
func (p *progress) shared(count int) func(i int, share float64) {
	var mu sync.Mutex
	shares, sum := make([]float64, count), 0.0
	return func(i int, share float64) {
		mu.Lock()
		defer mu.Unlock()
		if share > shares[i] {
			sum, shares[i] = sum+share-shares[i], share
			p.update(int64(sum*progressSteps), int64(count)*progressSteps)
		}
	}
}
