package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Request is a model request as the server got it.
type Request struct {
	Number int         `json:"-"` // from 1, in order of arrival
	Path   string      `json:"-"` // with the query
	Header http.Header `json:"-"`
	Body   []byte      `json:"-"`
	HungUp bool        `json:"-"` // the client left before the reply ended
	Model  string      `json:"model"`
	Stream bool        `json:"stream"`
}

// Text is the body without JSON's escapes: a "key: value" line for every
// string, number and boolean, in the order sent. A body that is not JSON is returned as it is.
func (r Request) Text() string {
	if !json.Valid(r.Body) {
		return string(r.Body)
	}
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	flatten(&text, decoder, "")
	return text.String()
}

// flatten writes the next value of a valid document.
func flatten(text *strings.Builder, decoder *json.Decoder, key any) {
	token, _ := decoder.Token()
	if _, nested := token.(json.Delim); !nested {
		fmt.Fprintf(text, "%v: %v\n", key, token)
		return
	}
	for decoder.More() {
		if token == json.Delim('{') {
			key, _ = decoder.Token()
		}
		flatten(text, decoder, key)
	}
	_, _ = decoder.Token()
}
