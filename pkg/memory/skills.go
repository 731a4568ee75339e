package memory

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aide/pkg/project"
)

// Skills are the folders that hold NAME/SKILL.md. They are read at each use, so a new skill needs no restart.
type Skills struct {
	Project *project.Project
	Folders []string
}

// Names lists the skills, sorted.
func (s Skills) Names() []string {
	var names []string
	for _, folder := range s.Folders {
		path, err := s.Project.Resolve(folder)
		if err != nil {
			continue
		}
		entries, _ := os.ReadDir(path.Abs) // the folder need not exist
		for _, entry := range entries {
			if _, err := os.Stat(filepath.Join(path.Abs, entry.Name(), "SKILL.md")); err == nil {
				names = append(names, entry.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Read returns a skill from the first folder that has it. The user's own folders may lie outside
// the project; for one that came with the project, and for any secret, allow decides.
func (s Skills) Read(name string, allow func(project.Path) error) (skill File, found bool) {
	if !slices.Contains(s.Names(), name) {
		return File{}, false
	}
	for _, folder := range s.Folders {
		own := filepath.IsAbs(folder) || strings.HasPrefix(folder, "~")
		skill = read(s.Project, filepath.Join(folder, name, "SKILL.md"), func(path project.Path) error {
			if _, err := os.Stat(path.Abs); err != nil {
				return err
			}
			if found = true; own && !path.Secret {
				return nil
			}
			return allow(path)
		})
		if found {
			break
		}
	}
	skill.Text = withoutFrontMatter(skill.Text)
	return skill, found
}

func withoutFrontMatter(markdown string) string {
	return strings.TrimSpace(regexp.MustCompile(`(?ms)\A---[ \t]*\n.*?^---[ \t]*$`).ReplaceAllString(markdown, ""))
}
