package config

import (
	"encoding/json"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// Plain returns a value as JSON would hold it: maps, lists, strings, numbers and booleans.
func Plain(value any) (plain any) {
	data, _ := json.Marshal(value) // plain data always encodes
	_ = json.Unmarshal(data, &plain)
	return plain
}

// Lua writes the options that are set as a Lua table, without keys, headers or anything else that may be a secret.
func (c *Config) Lua() string {
	return LuaValue(hide(Plain(c), false), "")
}

func hide(value any, secret bool) any {
	table, ok := value.(map[string]any)
	if !ok {
		if secret {
			return "<hidden>"
		}
		return value
	}
	for name, inner := range table {
		if inner == nil || inner == "" || inner == 0.0 {
			delete(table, name)
		} else {
			table[name] = hide(inner, secret || name == "api_key" || strings.HasSuffix(name, "headers") || name == "env")
		}
	}
	return table
}

// LuaValue writes a plain value as Lua source, on one line where that is short.
func LuaValue(value any, indent string) string {
	var items []string
	switch v := value.(type) {
	case nil:
		return "nil"
	case string:
		if strings.HasPrefix(v, `{"`) && !strings.ContainsAny(v, "'\\\n\r") { // JSON reads better unescaped
			return "'" + v + "'"
		}
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(v) + `"`
	case []any:
		for _, item := range v {
			items = append(items, LuaValue(item, indent+"  "))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			key := name
			if !token.IsIdentifier(name) || slices.Contains(luaKeywords, name) {
				key = "[" + LuaValue(name, "") + "]"
			}
			items = append(items, key+" = "+LuaValue(v[name], indent+"  "))
		}
	default:
		return fmt.Sprint(v)
	}
	if len(items) == 0 {
		return "{}"
	}
	if line := "{ " + strings.Join(items, ", ") + " }"; len(line) <= 60 && !strings.Contains(line, "\n") {
		return line
	}
	return "{\n" + indent + "  " + strings.Join(items, ",\n"+indent+"  ") + ",\n" + indent + "}"
}

// luaKeywords are those that Go does not have too.
var luaKeywords = []string{"and", "do", "elseif", "end", "false", "function", "in", "local", "nil", "not", "or", "repeat", "then", "true", "until", "while"}
