package transport

import (
	"io"
	"time"
)

// Waking for each token costs more than all the work on it, and the screen shows only 30 frames a second.
// So once a reply is seen to trickle, its tokens gather for less than a frame between reads.
const (
	trickleAfter = 8 // reads that had to wait
	gatherFor    = 25 * time.Millisecond
	shortestWait = 200 * time.Microsecond
)

// watched restarts the idle timer at every read, so that a heartbeat counts as life.
type watched struct {
	io.Reader
	rearm func()
	done  <-chan struct{}

	waits  int
	gather bool
}

func (w *watched) Read(p []byte) (int, error) {
	if w.gather {
		select {
		case <-time.After(gatherFor):
		case <-w.done:
		}
	}
	w.rearm()
	began := time.Now()
	n, err := w.Reader.Read(p)
	// What has already arrived is read at full speed, and so are tokens that come slower than frames.
	took := time.Since(began)
	waited := took > shortestWait && took < gatherFor && n < len(p)
	if waited {
		w.waits++
	}
	w.gather = waited && w.waits > trickleAfter
	return n, err
}
