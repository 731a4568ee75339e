package transport

import (
	"context"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"aide/pkg/llm"
	"aide/pkg/provider/chat"
)

// slowServer sends each piece after a pause, on the test's fake clock.
type slowServer struct {
	pause  time.Duration
	pieces []string
}

func (s slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	go func() {
		defer func() { writer.CloseWithError(request.Context().Err()) }()
		for _, piece := range s.pieces {
			select {
			case <-time.After(s.pause):
				_, _ = io.WriteString(writer, piece+"\n\n")
			case <-request.Context().Done():
				return
			}
		}
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
}

func TestOnlySilenceTimesOut(t *testing.T) {
	const (
		role = `data: {"choices":[{"delta":{"role":"assistant"}}]}`
		text = `data: {"choices":[{"delta":{"content":"x"}}]}`
		end  = `data: {"choices":[{"delta":{"content":"x"},"finish_reason":"stop"}]}`
	)
	for name, c := range map[string]struct {
		server            slowServer
		patient, timesOut bool
	}{
		"heartbeats":              {server: slowServer{50 * time.Second, []string{text, ": ping", ":", "data: : keepalive", end}}},
		"slow first token":        {server: slowServer{time.Hour, []string{role, end}}, patient: true},
		"slow hosted first token": {server: slowServer{time.Hour, []string{end}}, timesOut: true},
		"slow second token":       {server: slowServer{time.Hour, []string{text, end}}, patient: true, timesOut: true},
		"open after the end":      {server: slowServer{time.Hour, []string{end, ":"}}, patient: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := &Client{
				Sender: c.server, Idle: time.Minute, Patient: c.patient, Redact: func(text string) string { return text },
				Header: func(context.Context) (http.Header, error) { return http.Header{}, nil },
			}
			_, err := client.Stream(t.Context(), Exchange{Wire: chat.Wire{}, Address: "http://mock.invalid"}, func(llm.Event) {})
			if llm.Is(err, llm.TimedOut) != c.timesOut || !c.timesOut && err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}
