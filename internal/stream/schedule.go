package stream

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/crvsim/crvsim/internal/blocks"
)

// Limits on the work of one draw and of a request, in numbers computed.
const (
	MaxWorkPerDraw = 1e9
	MaxWork        = 1e12
)

// blockWork makes a block take about a millisecond. Any draw costs drawOverhead beside its work.
const blockWork, drawOverhead = 1 << 17, 8

// A Schedule splits draws into blocks by their work alone.
type Schedule struct {
	Seed    uint64
	Workers int
	// Progress, if set, is told the number of draws made, one call at a time.
	Progress func(done, total int64)
	// Jumps and Work are what a draw is expected to take.
	Jumps, Work float64
	// Block is the number of draws in a block, or 0 to choose it by their work.
	Block int
	// Together lets a worker make up to so many blocks before it finishes them, and so wait less for
	// the others. Those blocks must share no buffer. It changes no draw.
	Together int
}

// A Worker makes count draws, from number first on. See blocks.Worker.
type Worker func(source rand.Source, first, count int) (finish func() error)

// TooManyJumps is the error of a draw that is past a limit. A command can tell by its type
// that the flags of the truncation would help.
type TooManyJumps string

func (e TooManyJumps) Error() string { return string(e) }

// CheckDraw refuses a draw of too much work. The advice, if any, ends the message.
func CheckDraw(jumps, work float64, advice string) error {
	if work <= MaxWorkPerDraw {
		return nil
	}
	message := fmt.Sprintf("a draw would take %.3g jumps, and the limit for this model is %.3g", jumps, MaxWorkPerDraw*jumps/work)
	if math.IsInf(jumps, 1) {
		message = "a draw would take more than 1e300 jumps"
	}
	if advice != "" {
		message += ": " + advice
	}
	return TooManyJumps(message)
}

// Check refuses a number of draws that is out of range.
func (s Schedule) Check(n int) error {
	if n < 1 {
		return fmt.Errorf("n = %d is out of range: there must be at least 1 draw", n)
	}
	if float64(n)*s.Work > MaxWork {
		return fmt.Errorf("%d draws would take %.3g jumps; the limit for this model and truncation is %.3g draws",
			n, float64(n)*s.Jumps, MaxWork/s.Work)
	}
	return nil
}

// BlockDraws returns the number of draws in a block.
func (s Schedule) BlockDraws() int {
	return cmp.Or(s.Block, max(1, int(blockWork/(s.Work+drawOverhead))))
}

// Run makes n draws.
func (s Schedule) Run(ctx context.Context, n int, newWorker func() Worker) error {
	if err := s.Check(n); err != nil {
		return err
	}
	size := s.BlockDraws()
	const turnsEach = 4 // of a worker, at least, so that all end at about one time
	turn := size * max(1, min(s.Together, n/size/(turnsEach*runtime.GOMAXPROCS(0))))
	return blocks.Run(ctx, (n+turn-1)/turn, s.Workers, func() blocks.Worker {
		work := newWorker()
		var finishes []func() error
		return func(number int) func() error {
			end := min((number+1)*turn, n)
			finishes = finishes[:0]
			for first := number * turn; first < end; first += size {
				finishes = append(finishes, work(New(s.Seed, uint64(first/size)), first, min(size, end-first)))
			}
			return func() error { return s.finish(finishes, end, n) }
		}
	})
}

// finish ends a worker's turn, after which so many of n draws are done.
func (s Schedule) finish(finishes []func() error, done, n int) error {
	if s.Progress != nil {
		s.Progress(int64(done), int64(n))
	}
	for _, finish := range finishes {
		if err := finish(); err != nil {
			return err
		}
	}
	return nil
}
