package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"aide/pkg/project"
)

// newDraft makes the empty file that is written in a path's stead and then renamed, so that none is ever half written.
func newDraft(path string, mode fs.FileMode) (*os.File, error) {
	folder, name := filepath.Split(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(name)) // the name itself may be as long as names can be
	draft := fmt.Sprintf("%s.%x%s", folder, sum[:6], project.DraftEnding)
	_ = os.Remove(draft) // left by a crash
	return os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// draftLike names a new draft with a file's owner, mode and extended attributes. It names none where a rename
// would lose something: those, the file's other hard links, or its protection from writing.
func draftLike(path string) string {
	info, err := os.Lstat(path)
	missing, mode := errors.Is(err, fs.ErrNotExist), fs.FileMode(0o600)
	if missing {
		mode = 0o666
	} else if err != nil || !info.Mode().IsRegular() || info.Sys().(*syscall.Stat_t).Nlink > 1 || unix.Access(path, unix.W_OK) != nil {
		return ""
	}
	file, err := newDraft(path, mode)
	if err != nil {
		return ""
	}
	draft := file.Name()
	if err = file.Close(); !missing {
		owner := info.Sys().(*syscall.Stat_t)
		err = errors.Join(err, os.Chown(draft, int(owner.Uid), int(owner.Gid)), copyAttributes(path, draft), os.Chmod(draft, info.Mode()))
	}
	if err != nil {
		_ = os.Remove(draft)
		return ""
	}
	return draft
}

// copyAttributes copies the extended ones, which on Linux include access control lists.
func copyAttributes(from, to string) error {
	if size, _ := unix.Listxattr(from, nil); size <= 0 { // also where the file system has none
		return nil
	}
	buffer := make([]byte, 64<<10)
	size, err := unix.Listxattr(from, buffer)
	for name := range strings.SplitSeq(strings.TrimSuffix(string(buffer[:max(size, 0)]), "\x00"), "\x00") {
		if err == nil {
			size, err = unix.Getxattr(from, name, buffer)
		}
		if err == nil {
			err = unix.Setxattr(to, name, buffer[:size], 0)
		}
	}
	return err
}
