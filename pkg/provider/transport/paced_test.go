package transport

import (
	"bytes"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

// socket holds what has been sent until it is read, as a real one does, but on the test's fake clock.
type socket struct {
	net.Conn
	arrived chan byte
}

func (s socket) Write(p []byte) (int, error) { return len(p), nil }

func (s socket) Read(p []byte) (n int, err error) {
	for ; n == 0 || n < len(p) && len(s.arrived) > 0; n++ {
		next, open := <-s.arrived
		if !open {
			return 0, io.EOF
		}
		p[n] = next
	}
	return n, nil
}

// trickle sends bytes that far apart, and gives the reads that they took and the longest that one lay unread.
func trickle(conn *paced, count int, apart time.Duration) (reads int, lag time.Duration) {
	began := time.Now()
	go func() {
		for range count {
			time.Sleep(apart)
			conn.Conn.(socket).arrived <- 'x'
		}
	}()
	for got := 0; got < count; reads++ {
		n, _ := conn.Read(make([]byte, 4096))
		lag, got = max(lag, time.Since(began)-time.Duration(got+1)*apart), got+n
	}
	return reads, lag
}

func TestATrickleIsReadInBatchesThatAreLessThanAFrameLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := pace(socket{arrived: make(chan byte, 1000)})
		if reads, lag := trickle(conn, 500, 2*time.Millisecond); reads > 50 || lag > gatherFor {
			t.Errorf("500 tokens in a second took %d reads, and one waited %v", reads, lag)
		}
		if _, lag := trickle(conn, 20, 100*time.Millisecond); lag != 0 {
			t.Errorf("a slow token waited %v", lag)
		}
	})
}

func TestTheNextReplyStartsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := pace(socket{arrived: make(chan byte, 1000)})
		trickle(conn, 100, 2*time.Millisecond)
		_, _ = conn.Write(bytes.Repeat([]byte("x"), shortestRequest))
		if _, lag := trickle(conn, trickleAfter, time.Millisecond); lag != 0 {
			t.Errorf("one of its first tokens waited %v", lag)
		}
	})
}
