package index

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	filePrefix = "index-"
	// keptUnused is how long an index outlasts its last use. Its project or format may be gone, and a search rebuilds it.
	keptUnused = 30 * 24 * time.Hour
)

func markUsed(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// prune removes the indexes in a folder that have long been unused.
func prune(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filePrefix) || filepath.Ext(entry.Name()) != ".db" {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptUnused {
			discard(filepath.Join(folder, entry.Name()), ".lock", ".build")
		}
	}
}

// discard removes a database, and the files beside it that have these endings.
func discard(path string, endings ...string) {
	for _, ending := range append(endings, "-wal", "-shm", "") {
		_ = os.Remove(path + ending)
	}
}
