package action

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/project"
)

// mostImageBytes stays under 5 MB in base64, which is the least that a vendor takes.
const mostImageBytes = 3_750_000

func isImage(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(path.Ext(name)))
}

// addImage returns the line that tells the model which picture it is.
func (l *luggage) addImage(file project.Path) (string, error) {
	opened, err := os.Open(file.Abs)
	if err != nil {
		return "", err
	}
	defer func() { _ = opened.Close() }()
	data, err := io.ReadAll(io.LimitReader(opened, mostImageBytes+1))
	kind := http.DetectContentType(data)
	switch {
	case err != nil:
		return "", err
	case len(data) > mostImageBytes:
		return "", fmt.Errorf("the image is over the limit of %.2f MB; scale it down", mostImageBytes/1e6)
	case !isImage(strings.Replace(kind, "image/", ".", 1)):
		return "", errors.New("it holds no PNG, JPEG, GIF or WebP image")
	}
	l.images = append(l.images, llm.Part{Kind: llm.ImagePart, Image: &llm.Image{MIME: kind, Data: data}})
	return fmt.Sprintf("Image %d is %q.", len(l.images), file.Name), nil
}

// checkImages refuses a message with a picture, or one that follows a picture, for a model that takes none.
func (r *Request) checkImages(message []llm.Part) error {
	shows := func(part llm.Part) bool { return part.Image != nil }
	switch {
	case !r.model.NoImages:
	case slices.ContainsFunc(message, shows):
		return fmt.Errorf("%s takes no images; choose another model with :AIModel", r.model.Origin())
	case slices.ContainsFunc(r.Conversation.History(), func(m llm.Message) bool { return slices.ContainsFunc(m.Parts, shows) }):
		return fmt.Errorf("%s takes no images, and this chat holds one; choose another model, or :AIChatFork above it", r.model.Origin())
	}
	return nil
}
