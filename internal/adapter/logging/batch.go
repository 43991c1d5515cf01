package logging

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// delay is the longest that a line waits, and so the most that a crash can lose.
const delay = 10 * time.Millisecond

// Batch writes whole lines in groups: under load, a system call for each
// request's line is a noticeable part of the request.
type Batch struct {
	mu    sync.Mutex
	out   io.Writer
	lines *bufio.Writer
}

// NewBatch returns a writer that must be flushed before the program ends.
func NewBatch(out io.Writer) *Batch { return &Batch{out: out, lines: bufio.NewWriterSize(out, 64<<10)} }

func (b *Batch) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(line) > b.lines.Available() {
		b.flush()
	}
	if b.lines.Buffered() == 0 {
		time.AfterFunc(delay, b.Flush)
	}
	return b.lines.Write(line)
}

// Flush writes the buffered lines.
func (b *Batch) Flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flush()
}

func (b *Batch) flush() {
	if b.lines.Flush() != nil {
		// A bufio.Writer never writes again after an error, but an error such as a full disk can be temporary.
		b.lines.Reset(b.out)
	}
}
