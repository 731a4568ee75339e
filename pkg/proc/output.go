package proc

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"
)

// pipeCapacity is the most that a pipe can hold.
const pipeCapacity = 1 << 20

// pipe carries a child's output. After finish it gives what it holds and then ends,
// even if a daemon that left the group keeps it open.
type pipe struct {
	reader, writer *os.File
	drained        int
}

func newPipe() (*pipe, error) {
	reader, writer, err := os.Pipe()
	return &pipe{reader: reader, writer: writer}, err
}

func (p *pipe) closeWriter() { _ = p.writer.Close() }

func (p *pipe) finish() { _ = p.reader.SetReadDeadline(time.Now()) }

func (p *pipe) Read(into []byte) (int, error) {
	n, err := p.reader.Read(into)
	if err == nil {
		return n, nil
	}
	if errors.Is(err, os.ErrDeadlineExceeded) && p.drained < pipeCapacity {
		if raw, err := p.reader.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), into) }) // never blocks
		}
		if n > 0 {
			p.drained += n
			return n, nil
		}
	}
	_ = p.reader.Close()
	return 0, io.EOF
}

// pump passes on all of a stream, in chunks that end between characters.
func pump(from io.Reader, emit func([]byte)) {
	buffer := make([]byte, 32<<10)
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		chunk := buffer[:held+n]
		whole := len(chunk)
		for i := len(chunk) - 1; err == nil && i >= max(0, len(chunk)-utf8.UTFMax); i-- {
			if !utf8.FullRune(chunk[i:]) {
				whole = i
			}
		}
		if whole > 0 {
			emit(chunk[:whole])
		}
		if err != nil {
			return
		}
		held = copy(buffer, chunk[whole:])
	}
}

// capture keeps the head and the tail of a stream.
type capture struct {
	mu                 sync.Mutex
	headSize, tailSize int
	head, tail         []byte
	total              int
}

func newCapture(limit int) *capture {
	if limit <= 0 {
		return &capture{headSize: math.MaxInt}
	}
	return &capture{headSize: limit / 2, tailSize: limit - limit/2}
}

func (c *capture) add(chunk []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += len(chunk)
	room := min(len(chunk), c.headSize-len(c.head))
	c.head = append(c.head, chunk[:room]...)
	c.tail = append(c.tail, chunk[room:]...)
	c.tail = c.tail[max(0, len(c.tail)-c.tailSize):]
}

func (c *capture) last() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.ToValidUTF8(string(c.tail), "")
}

func (c *capture) dropped() int { return c.total - len(c.head) - len(c.tail) }

func (c *capture) String() string {
	if c.dropped() == 0 {
		return string(c.head) + string(c.tail)
	}
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", strings.ToValidUTF8(string(c.head), ""), c.dropped(), c.last())
}
