package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tmaxmax/go-sse"
)

// Done is the last event of OpenAI's streams, and the only one that is not JSON.
const Done = "[DONE]"

// errorField is how llama.cpp has reported a failure. It is no field of SSE, and [DONE] follows it.
const errorField = "error:"

// frames passes on each event of a body. The bytes tell the framing, since servers mislabel it,
// ignore `stream`, and break into their own streams with a bare error.
func frames(body *bufio.Reader, each func([]byte) error) error {
	for {
		first, err := body.Peek(1)
		switch {
		case err != nil:
		case strings.IndexByte(whitespace, first[0]) >= 0:
			_, err = body.Discard(1)
		case atSSE(body):
			err = sseFrames(&sseLines{body: body}, each)
		case first[0] == '<':
			err = ErrPage
		case first[0] == errorField[0]:
			line, _ := body.ReadSlice('\n') // its start tells enough
			err = ParseFailure(0, bytes.TrimPrefix(line, []byte(errorField)))
		default:
			err = jsonFrames(body, each)
		}
		if err != nil {
			return err
		}
	}
}

// atSSE reports whether the line that begins here can belong to server-sent events.
func atSSE(body *bufio.Reader) bool {
	start, _ := body.Peek(1)
	if string(start) == errorField[:1] {
		start, _ = body.Peek(len(errorField))
		return string(start) != errorField
	}
	return !bytes.ContainsAny(start, "<{[")
}

// sseLines ends before the first line that is something else.
type sseLines struct {
	body    *bufio.Reader
	between bool
}

// Read waits for the end of a line, and then takes only the lines that have already arrived.
func (s *sseLines) Read(p []byte) (n int, err error) {
	for whole := false; n < len(p) && (!whole || s.body.Buffered() >= len(errorField)); whole = whole || s.between {
		if s.between && !atSSE(s.body) {
			return n, io.EOF
		}
		if _, err := s.body.Peek(1); err != nil {
			return n, err
		}
		held, _ := s.body.Peek(min(s.body.Buffered(), len(p)-n))
		if end := bytes.IndexByte(held, '\n'); end >= 0 {
			held = held[:end+1]
		}
		s.between = held[len(held)-1] == '\n'
		taken, _ := s.body.Discard(copy(p[n:], held))
		n += taken
	}
	return n, nil
}

func sseFrames(body io.Reader, each func([]byte) error) error {
	// Some servers leave out the last blank line.
	tail := strings.NewReader("\n\n")
	for event, err := range sse.Read(io.MultiReader(body, tail), &sse.ReadConfig{MaxEventSize: MaxSize}) {
		switch {
		case errors.Is(err, bufio.ErrTooLong):
			return ErrTooLarge
		case err != nil:
			return err
		case event.Type == "error":
			return ParseFailure(0, []byte(event.Data))
		}
		for _, data := range payloads([]byte(event.Data)) {
			switch {
			case data[0] == '{' && tail.Len() == 0 && !json.Valid(data):
				return ErrCut
			case string(data) == Done:
				err = each(data)
			case data[0] == '{' || data[0] == '[': // anything else is a heartbeat
				err = eachObject(data, each)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// payloads parts the data of events that had no blank line between them. None is empty.
func payloads(data []byte) (parted [][]byte) {
	lines := [][]byte{data}
	if bytes.IndexByte(data, '\n') >= 0 && !json.Valid(data) {
		lines = bytes.Split(data, []byte("\n"))
	}
	for _, line := range lines {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			parted = append(parted, line)
		}
	}
	return parted
}

func jsonFrames(body io.Reader, each func([]byte) error) error {
	limited := &io.LimitedReader{R: body}
	decoder := json.NewDecoder(limited)
	var event json.RawMessage
	for {
		limited.N = MaxSize
		err := decoder.Decode(&event)
		switch {
		case err == nil:
			err = eachObject(event, each)
		case limited.N == 0:
			err = ErrTooLarge
		case errors.Is(err, io.EOF):
			err = errNoMoreJSON
		}
		if err != nil {
			return err
		}
	}
}

// eachObject unwraps the lists in which Gemini sends its events and errors.
func eachObject(data []byte, each func([]byte) error) error {
	if data[0] != '[' {
		return each(data)
	}
	var events []json.RawMessage
	_ = json.Unmarshal(data, &events) // "[keepalive]" holds none
	for _, event := range events {
		if err := each(event); err != nil {
			return err
		}
	}
	return nil
}
