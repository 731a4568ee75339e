package wire

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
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

// Read decodes a response into reply.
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
	case errors.Is(err, io.EOF) || errors.Is(err, errNoMoreJSON):
		return ErrCut
	}
	return err
}

// Envelope has the fields by which an event of any wire says that it is an error. Each wire's event embeds it.
type Envelope struct {
	Type, Object string
	Error        json.RawMessage
}

func (e *Envelope) envelope() *Envelope { return e }

// Unmarshal reads an event, and fails with the error that it reports, whatever shape its other fields have.
// Done leaves the event empty.
func Unmarshal(data []byte, event interface{ envelope() *Envelope }) error {
	if string(data) == Done {
		return nil
	}
	err := json.Unmarshal(data, event)
	switch e := event.envelope(); {
	case e.Type == "error" || e.Object == "error" || Present(e.Error):
		return ParseFailure(0, data)
	case e.Type == "ping":
		return nil
	}
	return err
}
