package transport

import (
	"context"
	"net"
	"syscall"
	"time"
)

// Waking for each token costs more than all the work on it, and the screen shows only 30 frames a second.
// So once a reply is seen to trickle, its tokens gather in the socket for less than a frame between reads.
const (
	trickleAfter = 8 // reads that had to wait
	gatherFor    = 25 * time.Millisecond
	shortestWait = 200 * time.Microsecond
	// shortestRequest tells a request from what HTTP/2 writes during a reply.
	shortestRequest = 100
	// quietBytes may gather without the system telling anyone.
	quietBytes = 32 << 10
)

// paced is a connection whose reads are that far apart. It lies under TLS and HTTP/2, which would read each token at once.
type paced struct {
	net.Conn
	hurry chan struct{} // a request has gone, or the connection is closed

	waits  int
	gather bool
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return pace(conn), nil
}

func pace(conn net.Conn) *paced { return &paced{Conn: conn, hurry: make(chan struct{}, 1)} }

func (c *paced) Read(p []byte) (int, error) {
	if c.gather {
		c.wakeAt(quietBytes)
		select {
		case <-time.After(gatherFor):
		case <-c.hurry:
			c.waits = 0
		}
		c.wakeAt(1)
	}
	began := time.Now()
	n, err := c.Conn.Read(p)
	took := time.Since(began)
	select {
	case <-c.hurry:
		c.waits = 0
	default:
		if took > shortestWait && took < gatherFor {
			c.waits++
		}
	}
	// What has already arrived is read at full speed, and so are tokens that come slower than frames.
	c.gather = c.waits > trickleAfter && n < len(p) && took < gatherFor && err == nil
	return n, err
}

// wakeAt sets how many bytes make the socket readable. Go's poller wakes for them even while nobody reads.
func (c *paced) wakeAt(bytes int) {
	if socket, ok := c.Conn.(syscall.Conn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVLOWAT, bytes) })
		}
	}
}

func (c *paced) Write(p []byte) (int, error) {
	if len(p) >= shortestRequest {
		c.stopGathering()
	}
	return c.Conn.Write(p)
}

func (c *paced) Close() error {
	defer c.stopGathering()
	return c.Conn.Close()
}

func (c *paced) stopGathering() {
	select {
	case c.hurry <- struct{}{}:
	default:
	}
}
