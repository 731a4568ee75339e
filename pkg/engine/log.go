package engine

import (
	"log/slog"
	"os"
	"path/filepath"
)

var logLevels = map[string]slog.Level{
	"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError, "off": slog.LevelError + 1,
}

// logFile opens its file for each line, so that several hosts can share it and the user can delete it.
type logFile struct {
	path   string
	redact func(string) string
}

func (l logFile) Write(line []byte) (int, error) {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	_, err = file.WriteString(l.redact(string(line)))
	return len(line), err
}

func newLog(path string, level slog.Leveler, redact func(string) string) *slog.Logger {
	return slog.New(slog.NewTextHandler(logFile{path, redact}, &slog.HandlerOptions{Level: level}))
}
