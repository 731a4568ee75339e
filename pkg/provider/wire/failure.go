package wire

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// Failure is an error that a server reported, by its status or inside a stream.
type Failure struct {
	Status     int    // 0 when a stream's error gives none
	Kind       string // the server's own codes
	Message    string // prose, never JSON or HTML
	Page       bool   // the body was HTML
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Message }

// ParseFailure finds the message and codes in any of the shapes that servers give to errors.
func ParseFailure(status int, body []byte) *Failure {
	failure := &Failure{Status: status}
	failure.search(string(body))
	return failure
}

// search goes outside in, so that an upstream's message replaces a gateway's.
func (f *Failure) search(node any) {
	switch node := node.(type) {
	case string:
		f.searchText(strings.TrimSpace(node))
	case []any:
		for _, item := range node {
			f.search(item)
		}
	case Object:
		for _, name := range []string{"code", "type", "status", "reason"} {
			switch code := node[name].(type) {
			case string:
				f.Kind += " " + code
			case float64:
				if code >= 400 && code < 600 {
					f.Status = cmp.Or(f.Status, int(code))
				}
			}
		}
		if delay, ok := node["retryDelay"].(string); ok {
			f.RetryAfter, _ = time.ParseDuration(delay)
		}
		// With a message beside it, a string under "error" is only the name of the status.
		if name, ok := node["error"].(string); ok && node["message"] != nil {
			f.Kind += " " + name
			delete(node, "error")
		}
		for _, name := range []string{"title", "detail", "details", "msg", "message", "error", "metadata", "raw"} {
			f.search(node[name])
		}
	}
}

func (f *Failure) searchText(text string) {
	if strings.HasPrefix(text, "<") {
		f.Page = true
		return
	}
	start := strings.Index(text, `{"`)
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
		start = 0
	}
	if start < 0 {
		f.Message = cmp.Or(text, f.Message)
		return
	}
	f.Message = cmp.Or(strings.TrimRight(text[:start], ":-[ "), f.Message)
	var inner any
	if json.NewDecoder(strings.NewReader(text[start:])).Decode(&inner) == nil {
		f.search(inner)
	}
}
