package config

import "encoding/json"

// Func is the handle of a Lua function in the user's config; zero means none.
// Lua's "config.call" and "config.stream" take it as {handle, args}.
type Func int

func (Func) schema() *Schema { return &Schema{Kind: "function"} }

// FuncCall is the data for calling a Func.
type FuncCall struct {
	Handle Func  `msgpack:"handle"`
	Args   []any `msgpack:"args"`
}

// Keys are the keys of one action: a key, a list of them, or false for none.
type Keys []string

func (Keys) schema() *Schema {
	key := &Schema{Kind: "string"}
	return union(key, &Schema{Kind: "list", Item: key}, &Schema{Kind: "false"})
}

// UnmarshalJSON reads any of the three forms.
func (k *Keys) UnmarshalJSON(data []byte) error {
	*k = nil
	switch data[0] {
	case 'f':
		return nil
	case '"':
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(k))
}
