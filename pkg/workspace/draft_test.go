package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"aide/pkg/project"
)

func TestADraftIsLikeItsFileAndIsNeverSent(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 255))
	if err := os.WriteFile(path, []byte("old"), 0o700); err != nil {
		t.Fatal(err)
	}
	hasAttributes := unix.Setxattr(path, "user.tag", []byte("kept"), 0) == nil
	left, draft := draftLike(path), draftLike(path)
	if info, err := os.Stat(draft); err != nil || info.Mode() != 0o700 || info.Size() != 0 || draft != left {
		t.Fatalf("%q after %q: %v, %v", draft, left, info, err)
	}
	value := make([]byte, 4)
	if _, err := unix.Getxattr(draft, "user.tag", value); hasAttributes && string(value) != "kept" {
		t.Errorf("its attribute is %q: %v", value, err)
	}
	if file, err := project.New("", project.Options{}).Resolve(draft); err != nil || !file.Secret {
		t.Errorf("it may be sent: %v", err)
	}
}
