package ollama

import (
	"cmp"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

type chunk struct {
	wire.Envelope
	Done    bool
	Reason  string `json:"done_reason"`
	Input   int    `json:"prompt_eval_count"`
	Output  int    `json:"eval_count"`
	Message struct {
		Content, Thinking string
		Calls             []struct {
			ID       string
			Function struct {
				Name      string
				Arguments wire.Loose
			}
		} `json:"tool_calls"`
	}
}

// Decoder implements wire.Wire.
func (Wire) Decoder(reply *wire.Builder) func([]byte) error {
	return func(event []byte) error {
		var c chunk
		if err := wire.Unmarshal(event, &c); err != nil {
			return err
		}
		reply.Reasoning(c.Message.Thinking)
		reply.Text(c.Message.Content)
		for _, call := range c.Message.Calls {
			reply.Call(call.ID, call.Function.Name, string(call.Function.Arguments))
		}
		if !c.Done {
			return nil
		}
		reply.Usage = llm.Usage{Input: c.Input, Output: c.Output}
		reply.Close()
		return cmp.Or(reply.CheckPrompt(), reply.EndFor(c.Reason))
	}
}
