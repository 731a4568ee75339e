package provider

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"aide/pkg/llm"
)

func TestEachFailureIsOneSentenceWithItsCure(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		code   llm.Code
		phrase string
	}{
		{401, `{"error":{"message":"Incorrect API key provided: canary.\nSee the docs."}}`, llm.BadKey, "check the key in api_key"},
		{400, `[{"error":{"message":"API key not valid.","details":[{"reason":"API_KEY_INVALID"}]}}]`, llm.BadKey, "API key not valid"},
		{429, `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota"}}`, llm.NoCredit, "add credit"},
		{400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`, llm.NoCredit, "add credit"},
		{404, `{"error":"model 'm' not found"}`, llm.NotFound, ":AIModel"},
		{404, `404 page not found`, llm.NotFound, "base_url"},
		{400, `{"error":{"code":"context_length_exceeded","message":"too many"}}`, llm.TooLong, ":AICompact"},
		{400, `{"error":{"message":"upstream","metadata":{"raw":"{\"message\":\"prompt is too long\"}"}}}`, llm.TooLong, "prompt is too long"},
		{500, `{"error":{"message":"the request exceeds the available context size"}}`, llm.TooLong, "context"},
		{422, `{"detail":[{"msg":"Extra inputs are not permitted"}]}`, llm.BadRequest, "Extra inputs"},
		{400, `{"error":{"message":"cut sho`, llm.BadRequest, "Bad Request"},
		{403, `<!DOCTYPE html><h1>Blocked</h1>`, llm.Unavailable, "HTML page"},
		{200, "\n<html>Sign in</html>", llm.Unavailable, "HTML page"},
		{200, `{"hello":"world"}`, llm.Unknown, "type and base_url"},
		{200, events(`{"choices":[}`, "[DONE]"), llm.Unknown, "cannot be read"},
		{200, events(`{"choices":[],"error":{"code":402,"message":"x"}}`), llm.NoCredit, "add credit"},
		{429, `{"error":{"details":[{"retryDelay":"3600s"}]}}`, llm.RateLimited, "1h0m0s"},
	} {
		server := serve(t, fail(c.status, c.body))
		err := try(t, server.model("openai_compat", `"api_key":"canary"`), question()).err
		mentions(t, err, c.phrase)
		if !llm.Is(err, c.code) || strings.ContainsAny(err.Error(), "{}<\n") || strings.Contains(err.Error(), "canary") || len(server.requests()) != 1 {
			t.Errorf("%s gave %q after %d requests", c.body, err, len(server.requests()))
		}
	}
}

func TestAServerThatIsDownIsNamedAtOnce(t *testing.T) {
	server := serve(t)
	server.Close()
	got := try(t, server.model("ollama", ""), question())
	mentions(t, got.err, "ollama serve")
	equal(t, got.states, nil)
}

func TestPassingFailuresAreRetriedWithACountdown(t *testing.T) {
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	server := serve(t, drop, fail(429, "", "Retry-After", "0"), fail(503, "<html>", "Retry-After-Ms", "1"), chatReply(content("x")))
	got := ask(t, server.model("openai_compat", ""), question())
	equal(t, got.Message.Text(), "x")
	equal(t, got.states, []string{"connection lost, retry in 1 s", "", "rate limited, retry in 1 s", "", "server error, retry in 1 s", ""})

	server = serve(t, fail(500, "", "Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT"))
	equal(t, llm.Is(try(t, server.model("openai_compat", `"retries":2`), question()).err, llm.Unavailable), true)
	equal(t, len(server.requests()), 3)
}

func TestCancelEndsAWaitOrAStream(t *testing.T) {
	for first, answer := range map[string]http.HandlerFunc{
		"rate limited, retry in 90 s": fail(429, "", "Retry-After", "90"), "x": hang(events(content("x"))), "y": hang(events(content("y")) + `data: {"choices"`),
	} {
		server := serve(t, answer)
		ctx, cancel := context.WithCancel(t.Context())
		shown := ""
		_, err := server.model("openai_compat", "").Stream(ctx, question(), func(event llm.Event) { shown += event.Text; cancel() })
		equal(t, errors.Is(err, context.Canceled), true)
		equal(t, shown, first)
		server.Close() // returns only once the connection has closed
	}
}

func TestSilenceTimesOut(t *testing.T) {
	for kind, start := range map[string]string{"openai_compat": "", "llamacpp": events(content("x"))} {
		equal(t, llm.Is(try(t, serve(t, hang(start)).model(kind, `"idle_timeout":0.02`), question()).err, llm.TimedOut), true)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	eachWire(t, func(t *testing.T, kind, stream string) {
		server := serve(t, say(stream))
		model := server.model(kind, "")
		ask(t, model, question())
		ask(t, model, question())
		equal(t, server.last().RemoteAddr, server.requests()[0].RemoteAddr)
	})
}

func TestOnlyRedirectsWithinTheServerAreFollowed(t *testing.T) {
	elsewhere := serve(t, chatReply())
	server := serve(t, fail(307, "", "Location", "/moved"), chatReply(), fail(307, "", "Location", elsewhere.URL))
	model := server.model("azure", `"api_key":"canary"`)
	ask(t, model, question())
	equal(t, server.last().URL.Path, "/moved")
	mentions(t, try(t, model, question()).err, "redirects")
	equal(t, len(elsewhere.requests()), 0)
}
