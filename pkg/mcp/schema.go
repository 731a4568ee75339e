package mcp

import "maps"

// mendSchema makes a server's schema one that every provider takes, as a single bad tool fails the whole request.
// It only loosens, and the server still checks each call.
func mendSchema(given any) map[string]any {
	schema, _ := given.(map[string]any)
	if schema == nil {
		schema = map[string]any{}
	}
	// Alternatives are refused at the top, so their arguments are offered side by side.
	properties := map[string]any{}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		alternatives, _ := schema[keyword].([]any)
		for _, alternative := range alternatives {
			maps.Copy(properties, field(alternative, "properties"))
		}
		delete(schema, keyword)
	}
	maps.Copy(properties, field(schema, "properties"))
	schema["type"], schema["properties"] = "object", properties
	mendNode(schema)
	return schema
}

func field(node any, name string) map[string]any {
	outer, _ := node.(map[string]any)
	inner, _ := outer[name].(map[string]any)
	return inner
}

func mendNode(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			mendNode(item)
		}
	case map[string]any:
		delete(node, "$schema")
		if node["type"] == "array" && node["items"] == nil {
			node["items"] = map[string]any{}
		}
		if _, listed := node["properties"]; listed && field(node, "properties") == nil {
			node["properties"] = map[string]any{} // null, or an empty list from a language with one kind of table
		}
		if required, listed := node["required"]; listed && required == nil {
			delete(node, "required")
		}
		for _, keyword := range []string{"items", "additionalProperties", "anyOf", "oneOf", "allOf"} {
			mendNode(node[keyword])
		}
		for _, keyword := range []string{"properties", "$defs", "definitions"} {
			for _, inner := range field(node, keyword) {
				mendNode(inner)
			}
		}
	}
}
