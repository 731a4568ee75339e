// Package transport carries a wire's requests over HTTP: retries, timeouts, queueing,
// and the telling of each failure in one sentence.
package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"aide/pkg/provider/wire"
)

const (
	connectTimeout = 15 * time.Second
	// usageWait bounds the wait for the usage that follows a reply's end.
	usageWait = 3 * time.Second
	// drainWait bounds the wait for a body's end, which frees its connection for reuse.
	drainWait    = 50 * time.Millisecond
	maxErrorSize = 64 << 10
	maxRedirects = 5
)

var (
	errIdle     = errors.New("the server went silent")
	errRedirect = errors.New("the server redirects elsewhere")
)

// Client talks to one provider.
type Client struct {
	Alias  string
	Host   string
	Sender http.RoundTripper
	// Header is made for each request, as a key may have to be fetched.
	Header func(ctx context.Context) (http.Header, error)
	// Idle is the longest silence. If Patient, it counts only once output has begun.
	Idle    time.Duration
	Patient bool
	Retries int
	// KeyCure and StartCure say what to do about a bad key and about a server that is down.
	KeyCure, StartCure string
	Redact             func(string) string
}

// NewSender returns a pool of connections.
func NewSender(proxy func(*url.URL) (*url.URL, error)) *http.Transport {
	return &http.Transport{
		Proxy:               func(request *http.Request) (*url.URL, error) { return proxy(request.URL) },
		DialContext:         dial,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     5 * time.Minute,
		// A pooled connection that died, as in a laptop's sleep, is noticed by a ping.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

// sameServer keeps keys and prompts from following a redirect to anyone else.
func sameServer(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme || next.Method != first.Method || len(via) > maxRedirects {
		return errRedirect
	}
	return nil
}

// open posts body, or gets the address if there is none. A status other than 2xx is a *wire.Failure.
func (c *Client) open(ctx context.Context, address string, header http.Header, body []byte) (io.ReadCloser, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), "application/json"))
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header, request.Host = header, cmp.Or(header.Get("Host"), request.Host)
	response, err := (&http.Client{Transport: c.Sender, CheckRedirect: sameServer}).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	told, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorSize)) // the status tells enough without it
	failure := wire.ParseFailure(response.StatusCode, told)
	failure.RetryAfter = cmp.Or(retryAfter(response.Header), failure.RetryAfter)
	return nil, failure
}

// retryAfter is zero only when the server names no time.
func retryAfter(header http.Header) time.Duration {
	const day = 24 * 60 * 60
	seconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64)
	if seconds /= 1000; err != nil {
		seconds, err = strconv.ParseFloat(header.Get("Retry-After"), 64)
	}
	if err != nil {
		when, err := http.ParseTime(header.Get("Retry-After"))
		if err != nil {
			return 0
		}
		seconds = time.Until(when).Seconds()
	}
	return max(time.Duration(min(seconds, day)*float64(time.Second)), time.Millisecond)
}

// Ask decodes the JSON at an address, posting body unless that is nil. It does not retry.
func (c *Client) Ask(ctx context.Context, address string, body []byte, result any) error {
	header, err := c.Header(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectTimeout, errIdle)
	defer cancel()
	response, err := c.open(ctx, address, header, body)
	if err == nil {
		defer func() { _ = response.Close() }()
		var data []byte
		if data, err = io.ReadAll(io.LimitReader(response, wire.MaxSize)); err == nil && json.Unmarshal(data, result) != nil {
			err = wire.ErrGarbled
		}
	}
	if err != nil {
		return c.explain(cmp.Or(context.Cause(ctx), err), "").error
	}
	return nil
}

// try makes one attempt at a reply.
func (c *Client) try(ctx context.Context, exchange Exchange, header http.Header, reply *wire.Builder) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(c.Idle, func() { cancel(errIdle) })
	defer timer.Stop()
	rearm := func() {
		switch {
		case reply.Ended():
			timer.Reset(min(usageWait, c.Idle))
		case c.Patient && !reply.Started():
			timer.Stop()
		default:
			timer.Reset(c.Idle)
		}
	}
	rearm()
	body, err := c.open(ctx, exchange.Address, header, exchange.Body)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = body.Close() }()
	if err := wire.Read(exchange.Wire, watched{body, rearm}, reply); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	timer.Reset(drainWait)
	_, _ = io.Copy(io.Discard, body)
	return nil
}

// watched restarts the idle timer at every read, so that a heartbeat counts as life.
type watched struct {
	io.Reader
	rearm func()
}

func (w watched) Read(p []byte) (int, error) {
	w.rearm()
	return w.Reader.Read(p)
}
