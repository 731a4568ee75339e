package script

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
)

// stream starts a server with one reply, requests it, and reads up to the first delta.
func stream(t *testing.T, steps ...Step) (s *Server, body io.ReadCloser, rest io.Reader, until func(func() bool)) {
	t.Helper()
	changes := make(chan struct{}, 100)
	s = Start(Options{OnChange: func() { changes <- struct{}{} }})
	t.Cleanup(s.Close)
	s.Queue(append([]Step{Say("first")}, steps...)...)
	response, err := http.Post(s.URL+"/v1/chat/completions", "application/json", strings.NewReader(`{"stream":true}`))
	if err != nil {
		t.Fatal(err)
	}
	reader := bufio.NewReader(response.Body)
	if line, err := reader.ReadString('\n'); !strings.Contains(line, "first") {
		t.Fatalf("first line: %q, %v", line, err)
	}
	return s, response.Body, reader, func(holds func() bool) {
		for !holds() {
			<-changes
		}
	}
}

func TestReleaseLetsAHeldReplyEnd(t *testing.T) {
	s, _, rest, until := stream(t, Hold("a"), Say("second"), Finish("length"))
	if _, err := s.Release("b"); err == nil {
		t.Error("released a hold that is not scripted")
	}
	until(func() bool { released, _ := s.Release("a"); return released })
	got, err := io.ReadAll(rest)
	for _, want := range []string{"second", `"finish_reason":"length"`, "[DONE]"} {
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("no %s in %s (%v)", want, got, err)
		}
	}
	if s.Requests()[0].HungUp {
		t.Error("a reply that ended counts as hung up")
	}
}

func TestHangingUpAtAHoldIsRecorded(t *testing.T) {
	s, body, _, until := stream(t, Hold(""))
	body.Close()
	until(func() bool { return s.Requests()[0].HungUp })
	if released, err := s.Release(""); !released || err != nil {
		t.Errorf("releasing an abandoned hold: %v, %v", released, err)
	}
}

func TestCutAndCloseDropTheConnection(t *testing.T) {
	for _, step := range []Step{Cut(), Hold("")} {
		s, _, rest, _ := stream(t, step)
		if step.hold != nil {
			s.Close()
		}
		if _, err := io.ReadAll(rest); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v, want an unexpected end", err)
		}
	}
}
