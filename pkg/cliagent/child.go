package cliagent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"aide/pkg/proc"
	"aide/pkg/text"
)

const (
	maxLine = 64 << 20
	// windDown is how long an agent has to stop its own children, or to store its session, before it is ended.
	windDown = time.Second
)

// child is an agent's process, which speaks in lines of JSON.
type child struct {
	*proc.Process
	outbox chan []byte // nil closes its input
}

func (r *run) start(c proc.Command) (*child, error) {
	process, err := proc.Start(context.Background(), c)
	if errors.Is(err, proc.ErrNotFound) {
		return nil, r.program.NotInstalled(c.Argv[0])
	} else if err != nil {
		return nil, err
	}
	started := &child{process, make(chan []byte, 256)}
	go started.feed()
	return started, nil
}

func (c *child) feed() {
	defer c.Stdin.Close()
	for {
		select {
		case data := <-c.outbox:
			if data == nil {
				return
			}
			_, _ = c.Stdin.Write(data) // how the process ended says more than a broken pipe
		case <-c.Done():
			return
		}
	}
}

// Write does not wait for the process to read, so that a hung one can still be cancelled.
func (c *child) Write(data []byte) (int, error) {
	select {
	case c.outbox <- bytes.Clone(data):
	case <-c.Done():
	}
	return len(data), nil
}

func (c *child) closeInput() { _, _ = c.Write(nil) }

func (c *child) send(message any) { _ = json.NewEncoder(c).Encode(message) } // plain data always encodes

// answer sends nothing after a cancel, as a refusal would only send the model on.
func (c *child) answer(ctx context.Context, message any) {
	if ctx.Err() == nil {
		c.send(message)
	}
}

// lines passes on each line of JSON until take reports that it was the last. If the output ends first, it says why.
func (c *child) lines(limit int, take func(line []byte) (last bool)) error {
	scanner, stray := bufio.NewScanner(c.Stdout), ""
	scanner.Buffer(nil, limit)
	for scanner.Scan() {
		if line := scanner.Bytes(); !bytes.HasPrefix(line, []byte("{")) {
			stray = cmp.Or(text.Clip(string(line), 300), stray)
		} else if take(line) {
			return nil
		}
	}
	if scanner.Err() != nil {
		c.Stop()
		return fmt.Errorf("it sent a message over the limit of %d MB", limit>>20)
	}
	c.await()
	return c.crash(stray)
}

// await gives the process a moment to end by itself.
func (c *child) await() {
	within(c.Done())
	c.Stop()
}

func within(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(windDown):
	}
}

func (c *child) crash(output string) error {
	lines := text.Lines(cmp.Or(c.StderrTail(), output, "it gave no reason"))
	return fmt.Errorf("it ended with status %d before it had answered: %s", c.ExitCode(), text.Clip(strings.Join(lines[max(len(lines)-5, 0):], " "), 400))
}

// converse reads a process that lasts for one turn. A cancel first sends it the interrupt.
func (r *run) converse(ctx context.Context, c *child, interrupt any, take func(line []byte) (last bool)) error {
	defer context.AfterFunc(ctx, func() {
		c.send(interrupt)
		c.closeInput()
		c.await()
	})()
	err := c.lines(maxLine, func(line []byte) bool {
		r.heard()
		return take(line)
	})
	if c.closeInput(); r.persists() || ctx.Err() != nil {
		c.await()
	}
	c.Stop()
	return err
}
