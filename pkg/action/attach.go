package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aide/pkg/attach"
	"aide/pkg/permit"
	"aide/pkg/workspace"
)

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

func (r *Request) readAttachment(ctx context.Context, file attach.File) (workspace.Doc, error) {
	if file.Abs != "" {
		if err := r.admitAttachment(ctx, file, file.Abs); err != nil {
			return workspace.Doc{}, err
		}
	}
	doc, err := file.Read(ctx, r.files())
	if err == nil && file.Abs == "" && doc.Path != "" { // the buffer has been saved, or :edit has reused it
		err = r.admitAttachment(ctx, file, doc.Path)
	}
	return doc, err
}

// admitAttachment passes the file that an attachment now leads to through the gate.
func (r *Request) admitAttachment(ctx context.Context, file attach.File, path string) error {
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
