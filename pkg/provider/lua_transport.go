package provider

import (
	"cmp"
	"io"
	"net/http"
	"sync"

	"aide/pkg/config"
	"aide/pkg/editor"
)

// luaSender is an http.RoundTripper over a user's function.
type luaSender struct {
	lua      editor.Lua
	function config.Func
	explain  func(error) error
}

// RoundTrip returns at the function's first piece, which may give the status and headers.
func (s luaSender) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err = cmp.Or(err, request.Body.Close()); err != nil {
		return nil, err
	}
	headers := map[string]string{}
	for name := range request.Header {
		headers[name] = request.Header.Get(name)
	}
	argument := map[string]any{"method": request.Method, "url": request.URL.String(), "headers": headers, "body": string(body)}

	reader, writer := io.Pipe()
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: reader, Request: request}
	var head sync.Once
	begun := make(chan struct{})
	go func() {
		err := streamLua(request.Context(), s.lua, s.function, argument, func(p piece) error {
			head.Do(func() {
				response.StatusCode = cmp.Or(p.Status, http.StatusOK)
				for name, value := range p.Headers {
					response.Header.Set(name, string(value))
				}
				close(begun)
			})
			_, err := io.WriteString(writer, p.Text+p.Body)
			return err
		})
		writer.CloseWithError(s.explain(err))
		head.Do(func() { close(begun) })
	}()
	<-begun
	return response, nil
}
