package provider

import (
	"strings"
	"testing"

	"aide/pkg/llm"
)

func refusal(message string) string { return `{"error":{"message":"` + message + `"}}` }

func TestWhatAideAddedIsGivenUpOnceAServerRefusesIt(t *testing.T) {
	for _, c := range []struct{ kind, options, message, path, want string }{
		{"openai_compat", "", "Unrecognized request argument supplied: stream_options", "stream_options", ""},
		{"openai", "", "Encrypted content is not supported with this model", "include", ""},
		{"openai_compat", `"max_tokens":5`, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead", "max_completion_tokens", "5"},
		{"azure", `"max_tokens":5`, "Unrecognized request argument supplied: max_completion_tokens", "max_tokens", "5"},
		{"openai_compat", "", "The reasoning_content in the thinking mode must be passed back to the API", "messages.1.reasoning_content", `""`},
	} {
		server := serve(t, fail(400, refusal(c.message)), say(replyOf(t, c.kind)))
		foreign := llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, Call: llm.NewCall("x", "f", "{}")}}}
		model, request := server.model(c.kind, c.options), answered(t, withTools("f"), llm.Reply{Message: foreign})
		for range 2 {
			equal(t, try(t, model, request).err, nil)
			server.expect(c.path, c.want)
		}
		equal(t, len(server.requests()), 3)
	}
}

func TestWhatTheUserSetIsNeverGivenUp(t *testing.T) {
	server := serve(t, fail(400, refusal("Unsupported parameter: temperature")))
	mentions(t, try(t, server.model("openai_compat", `"temperature":0.5`), question()).err, "temperature")
	equal(t, len(server.requests()), 1)
}

func TestAConcessionThatDoesNotHelpIsNotKept(t *testing.T) {
	server := serve(t, fail(400, refusal("stream_options")), fail(400, refusal("stream_options")), chatReply())
	model := server.model("openai_compat", "")
	mentions(t, try(t, model, question()).err, "stream_options")
	ask(t, model, question())
	server.expect("stream_options.include_usage", "true")
}

func TestRefusedReasoningIsLeftOutOfOneMoreTryOnEveryWire(t *testing.T) {
	for kind, c := range map[string][2]string{
		"anthropic":     {"thinking blocks in the latest assistant message cannot be modified", "SIG"},
		"gemini":        {"Corrupted thought signature", "SIG"},
		"openai":        {"The encrypted content for item rs could not be verified", "SIG"},
		"openai_compat": {"property 'reasoning_content' is unsupported", "reasoning_content"},
	} {
		stream := say(replyOf(t, kind))
		server := serve(t, stream, fail(400, refusal(c[0])), stream)
		model, request := server.model(kind, ""), withTools("read", "list")
		equal(t, try(t, model, answered(t, request, ask(t, model, request).Reply)).err, nil)
		var holds []bool
		for _, sent := range server.requests() {
			holds = append(holds, strings.Contains(string(sent.body), c[1]))
		}
		equal(t, holds, []bool{false, true, false})
	}
}
