package mcp

import (
	"encoding/json"
	"testing"
)

func TestSchemasAreMendedAtEveryDepth(t *testing.T) {
	for given, want := range map[string]string{
		`null`: `{}`, `true`: `{}`, `{"type":"string","properties":[],"required":null}`: `{}`,
		`{"anyOf":[{"properties":{"a":{}}},{"properties":{"b":{}},"required":["b"]},3]}`: `{"a":{},"b":{}}`,
		`{"properties":{"a":{"anyOf":[{"type":"array"}]}}}`:                              `{"a":{"anyOf":[{"items":{},"type":"array"}]}}`,
		`{"properties":{"a":{"items":{"$schema":"s","properties":[]}}}}`:                 `{"a":{"items":{"properties":{}}}}`,
		`{"properties":{"$schema":{"default":{"$schema":"kept","type":"array"}}}}`:       `{"$schema":{"default":{"$schema":"kept","type":"array"}}}`,
	} {
		var schema any
		if err := json.Unmarshal([]byte(given), &schema); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(mendSchema(schema)); string(got) != `{"properties":`+want+`,"type":"object"}` {
			t.Errorf("%s became %s", given, got)
		}
	}
}
