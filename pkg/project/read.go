package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"aide/pkg/text"
)

const (
	// MaxFile is the size of the largest file that is read, in bytes.
	MaxFile = 16 << 20
	// sniffSize is how much of a file's start tells whether it is binary, as in git.
	sniffSize = 8000
)

// ErrBinary is wrapped by the error for a file that is not text.
var ErrBinary = errors.New("a binary file")

// ReadText gives a regular file's text, as text.Decode does. It refuses anything else at once.
func ReadText(abs string) (string, error) {
	data, err := readBytes(abs, nil)
	if err != nil {
		return "", err
	}
	return text.Decode(data), nil
}

// readBytes reads a text file, into buffer if that is large enough.
func readBytes(abs string, buffer []byte) ([]byte, error) {
	info, err := os.Stat(abs)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", abs, errors.Unwrap(err))
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder", abs)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", abs)
	case info.Size() > MaxFile:
		return nil, fmt.Errorf("%s is over the limit of %d MB", abs, MaxFile>>20)
	}
	file, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", abs, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	data := slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	n, err := io.ReadFull(file, data[:min(len(data), sniffSize)])
	if bytes.IndexByte(data[:n], 0) >= 0 && !isUTF16(data) {
		return nil, fmt.Errorf("%s is %w", abs, ErrBinary)
	}
	rest := 0
	if err == nil {
		rest, err = io.ReadFull(file, data[n:])
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) { // it may have shrunk
		return nil, err
	}
	return data[:n+rest], nil
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
