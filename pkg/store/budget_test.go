package store

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func TestHostsNeverReserveTheSameRoom(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aide.db")
	var granted atomic.Int32
	var hosts sync.WaitGroup
	for range 4 {
		host := New(path, func(err error) { t.Error(err) })
		t.Cleanup(host.Close)
		hosts.Go(func() {
			for range 20 {
				id, _, err := host.Reserve(1, 25)
				if err != nil {
					t.Error(err)
				}
				if id != "" {
					granted.Add(1)
				}
			}
		})
	}
	if hosts.Wait(); granted.Load() != 25 {
		t.Errorf("%d dollars were reserved of 25", granted.Load())
	}
}
