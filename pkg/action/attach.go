package action

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aide/pkg/permit"
	"aide/pkg/project"
	"aide/pkg/workspace"
)

// MostAttached is how many files a project can have attached.
const MostAttached = 200

// Attachment is a file, or a buffer that has none, which goes along with the user's messages.
type Attachment struct {
	project.Path
	Buf int
	// Pinned says that it goes whole, however large it is.
	Pinned bool
}

// Attachments holds each project's. It is safe for concurrent use.
type Attachments struct {
	mu     sync.Mutex
	byRoot map[string][]Attachment
}

// Of lists a project's attachments by name.
func (a *Attachments) Of(root string) []Attachment {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.byRoot[root])
}

// Add attaches all of some files or none, each in place of one with its name.
func (a *Attachments) Add(root string, files []Attachment) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	all := slices.Concat(files, a.byRoot[root])
	slices.SortStableFunc(all, func(x, y Attachment) int { return strings.Compare(x.Name, y.Name) })
	if all = slices.CompactFunc(all, func(x, y Attachment) bool { return x.Name == y.Name }); len(all) > MostAttached {
		return TooMany(len(all))
	}
	if a.byRoot == nil {
		a.byRoot = map[string][]Attachment{}
	}
	a.byRoot[root] = all
	return nil
}

// TooMany is the refusal of that many attachments.
func TooMany(count int) error {
	return fmt.Errorf("that makes %d files, and at most %d can be attached; the model can search the rest", count, MostAttached)
}

// Remove detaches the chosen files, and counts them.
func (a *Attachments) Remove(root string, chosen func(Attachment) bool) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	before := len(a.byRoot[root])
	if before > 0 {
		a.byRoot[root] = slices.DeleteFunc(a.byRoot[root], chosen)
	}
	return before - len(a.byRoot[root])
}

// attached adds each attachment that the model does not have as it is now. One that cannot go is named, and holds nothing up.
func (r *Request) attached(ctx context.Context, along *luggage) error {
	var sent []string
	for _, file := range r.Attached.Of(r.Conversation.Root) {
		doc, err := r.readAttachment(ctx, file)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			r.omitted.add(file.Name, err.Error())
			continue
		}
		part := filePart(file.Name, doc)
		if !file.Pinned {
			part = r.abridge(ctx, part, along)
		}
		whole := part.String()
		if along.standing = append(along.standing, standing{whole, whole}); !along.known(whole) {
			along.texts, sent = append(along.texts, whole), append(sent, file.Name)
		}
	}
	const mostNamed = 5
	if len(sent) > mostNamed {
		sent = []string{fmt.Sprint(len(sent), " attached files")}
	}
	along.notes = append(along.notes, sent...)
	return nil
}

func (r *Request) readAttachment(ctx context.Context, file Attachment) (workspace.Doc, error) {
	if file.Abs != "" {
		if err := r.admitAttachment(ctx, file, file.Abs); err != nil {
			return workspace.Doc{}, err
		}
	}
	doc, err := r.ReadAttachment(ctx, file)
	if err == nil && file.Abs == "" && doc.Path != "" { // the buffer has been saved, or :edit has reused it
		err = r.admitAttachment(ctx, file, doc.Path)
	}
	return doc, err
}

// admitAttachment passes the file that an attachment now leads to through the gate.
func (r *Request) admitAttachment(ctx context.Context, file Attachment, path string) error {
	now, err := r.gate.Project.Resolve(path)
	if err != nil {
		return err
	}
	route := permit.Chosen
	if now.Abs != file.Abs { // the user never chose this one
		route = permit.Requested
	}
	now.Secret = now.Secret || file.Secret
	return r.gate.Send(ctx, now, route)
}

// ReadAttachment gives an attachment's present text, unsaved work included.
func (p *Pipeline) ReadAttachment(ctx context.Context, file Attachment) (workspace.Doc, error) {
	doc, err := p.files().Read(ctx, workspace.Ref{Path: file.Abs, Buf: file.Buf})
	if err == nil && doc.Missing {
		err = fmt.Errorf("%s does not exist", file.Name)
	}
	return doc, err
}

// known reports whether a part is the latest version of its file that the model has, or gets with this message.
func (l *luggage) known(whole string) bool {
	opening := firstLine(whole)
	for _, message := range slices.Backward(slices.Concat(l.heard(), l.texts)) {
		if strings.Contains(message, opening) {
			return strings.Contains(message, whole)
		}
	}
	return false
}
