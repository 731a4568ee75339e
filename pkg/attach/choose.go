package attach

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/project"
)

// Candidates lists a project's files, less those whose names show that nobody reads them.
func Candidates(ctx context.Context, in *project.Project) ([]string, error) {
	names, err := in.Files(ctx)
	binary := map[string]bool{}
	for extension := range strings.FieldsSeq(`.png .jpg .jpeg .gif .webp .ico .pdf .zip .gz .xz .tar .jar .class .pyc .o .a .so .dylib .dll .exe
		.wasm .bin .db .sqlite .woff .woff2 .ttf .otf .mp3 .mp4 .wav .map`) {
		binary[extension] = true
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return binary[filepath.Ext(name)] || project.IsLockFile(name) || strings.Contains(name, ".min.")
	}), err
}

// Texts makes attachments of those files that hold text.
func Texts(in *project.Project, names []string, pinned bool) (files []File, err error) {
	if len(names) > Most {
		return nil, tooMany(len(names))
	}
	for _, name := range names {
		path, err := in.Resolve("./" + name)
		if err == nil {
			_, err = project.ReadText(path.Abs)
		}
		if path.Name = name; err == nil {
			files = append(files, File{Path: path, Pinned: pinned})
		}
	}
	if len(files) == 0 {
		return nil, errors.New("there is no text file to attach here")
	}
	return files, nil
}
