package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tmaxmax/go-sse"
)

// MaxSize is the limit, in bytes, of one event and of one reply's content.
const MaxSize = 16 << 20

// The ways in which a response can be unreadable.
var (
	ErrCut      = errors.New("the reply ended early")
	ErrTooLarge = errors.New("the reply is too large")
	ErrGarbled  = errors.New("the reply is not in the expected format")
	ErrPage     = errors.New("the reply is a web page")

	errClosed     = errors.New("the last event has come")
	errNoMoreJSON = errors.New("the body ended after a whole JSON value")
)

// Read decodes a response into reply. The body's first byte tells its framing,
// since servers mislabel it, and some ignore `stream`.
func Read(wire Wire, body io.Reader, reply *Builder) error {
	decode := wire.Decoder(reply)
	err := frames(bufio.NewReader(body), func(event []byte) error {
		if err := cmp.Or(decode(event), reply.CheckSize()); err != nil || !reply.closed {
			return err
		}
		return errClosed
	})
	_, failed := errors.AsType[*Failure](err)
	_, badSyntax := errors.AsType[*json.SyntaxError](err)
	_, badType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case failed || errors.Is(err, ErrTooLarge):
		return err
	case badSyntax || badType:
		return ErrGarbled
	case reply.Ended():
		return nil
	case errors.Is(err, errNoMoreJSON) && !reply.Started():
		return ErrGarbled
	case err == nil || errors.Is(err, io.EOF) || errors.Is(err, errNoMoreJSON):
		return ErrCut
	}
	return err
}

func frames(body *bufio.Reader, each func([]byte) error) error {
	for {
		first, err := body.Peek(1)
		switch {
		case err != nil:
			return err
		case first[0] == '<':
			return ErrPage
		case first[0] == '{' || first[0] == '[':
			return jsonFrames(body, each)
		case strings.IndexByte(whitespace, first[0]) < 0:
			return sseFrames(body, each)
		}
		_, _ = body.Discard(1)
	}
}

func jsonFrames(body io.Reader, each func([]byte) error) error {
	limited := &io.LimitedReader{R: body}
	decoder := json.NewDecoder(limited)
	var event json.RawMessage
	for {
		limited.N = MaxSize
		if err := decoder.Decode(&event); err != nil {
			if limited.N == 0 {
				return ErrTooLarge
			} else if errors.Is(err, io.EOF) {
				return errNoMoreJSON
			}
			return err
		}
		events := []json.RawMessage{event}
		if event[0] == '[' {
			events = nil
			_ = json.Unmarshal(event, &events) // the decoder has checked it
		}
		for _, event := range events {
			if err := each(event); err != nil {
				return err
			}
		}
	}
}

func sseFrames(body io.Reader, each func([]byte) error) error {
	// Some servers leave out the last blank line.
	tail := strings.NewReader("\n\n")
	for event, err := range sse.Read(io.MultiReader(body, tail), &sse.ReadConfig{MaxEventSize: MaxSize}) {
		if errors.Is(err, bufio.ErrTooLong) {
			return ErrTooLarge
		} else if err != nil {
			return err
		}
		data := bytes.TrimSpace([]byte(event.Data))
		switch {
		case event.Type == "error":
			return ParseFailure(0, data)
		case len(data) == 0 || data[0] != '{' && string(data) != Done: // a heartbeat
		case tail.Len() == 0 && data[0] == '{' && !json.Valid(data):
			return ErrCut
		default:
			if err := each(data); err != nil {
				return err
			}
		}
	}
	return nil
}

// Done is the last event of OpenAI's streams, and the only one that is not JSON.
const Done = "[DONE]"
