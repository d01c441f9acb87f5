package samplefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"unsafe"
)

const (
	chunkBytes   = 256 << 10
	maxLineBytes = 32 << 20
)

var errBinary = errors.New("is neither text nor a .npy array: save it as .npy, or as CSV in UTF-8")

// chunker cuts a stream into pieces that hold whole rows.
type chunker struct {
	r     io.Reader
	rest  []byte // read, but beyond the last chunk
	eol   byte   // 0 until the first chunk is read
	total int64

	turn  *sync.Cond // guards all of the above in take
	taken int
}

func newChunker(r io.Reader) *chunker { return &chunker{r: r, turn: sync.NewCond(new(sync.Mutex))} }

// take is next for several workers, who number their calls from 0 without a gap.
func (c *chunker) take(number int, buf *bytes.Buffer) (string, error) {
	c.turn.L.Lock()
	defer c.turn.L.Unlock()
	for c.taken != number {
		c.turn.Wait()
	}
	c.taken++
	defer c.turn.Broadcast()
	return c.next(buf)
}

// next returns the next chunk, or "" at the end or on an error. The chunk lies
// in buf, and is valid until buf is used again.
func (c *chunker) next(buf *bytes.Buffer) (string, error) {
	buf.Reset()
	buf.Write(c.rest)
	for {
		n, err := io.CopyN(buf, c.r, int64(max(chunkBytes, buf.Len()/2)))
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		b, last := buf.Bytes(), err != nil
		c.total += n
		if c.total > MaxBytes {
			return "", errTooManyBytes
		}
		first := c.total == int64(len(b))
		if first {
			if bytes.IndexByte(b, 0) >= 0 {
				return "", errBinary
			}
			c.eol = '\n'
			if bytes.Count(b, []byte{'\r'}) > 2*bytes.Count(b, []byte{'\n'}) {
				c.eol = '\r' // as Excel for the Mac writes
			}
		}
		end := len(b)
		if last {
			c.r = bytes.NewReader(nil) // a terminal would wait for a second end
		} else {
			end = rowsEnd(b, c.eol)
		}
		// The layout needs a few rows, however long they are.
		enough := !first || bytes.Count(b, []byte{c.eol}) > 4 || len(b) > maxLineBytes
		if last || end > 0 && enough {
			c.rest = append(c.rest[:0], b[end:]...)
			return unsafe.String(unsafe.SliceData(b), end), nil
		}
		if len(b) > maxLineBytes {
			return "", fmt.Errorf("has a line longer than the limit of %d MiB: write one point in each row", maxLineBytes>>20)
		}
	}
}

// rowsEnd returns the end of the last line in b that does not end inside
// quotes. If an unpaired quote hides them all, it returns the end of the last line.
func rowsEnd(b []byte, eol byte) int {
	last := bytes.LastIndexByte(b, eol) + 1
	quotes := bytes.Count(b[:last], []byte{'"'})
	for end := last; end > 0; {
		if quotes%2 == 0 {
			return end
		}
		start := bytes.LastIndexByte(b[:end-1], eol) + 1
		quotes -= bytes.Count(b[start:end], []byte{'"'})
		end = start
	}
	return last
}
