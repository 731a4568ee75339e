package cliagent

import (
	"encoding/json"
	"fmt"
)

// decode reads what fits, as a field that has changed its type in some release must not cost the others.
func decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// blocks is content as claude and pi give it: a string, or a list of typed blocks.
type blocks []struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	Content              blocks
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
}

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, `[{"type":"text","text":%s}]`, data)
	}
	type plain blocks
	*b = blocks(decode[plain](data))
	return nil
}

func (b blocks) text() (joined string) {
	for _, block := range b {
		if block.Type == "text" {
			joined += block.Text
		}
	}
	return joined
}
