package config

import (
	"reflect"
	"strconv"
	"strings"
)

// Schema describes a value, for validation in Lua and for the help. It comes from struct tags:
//
//	json     the option's name
//	help     one line for the manual
//	enum     the allowed strings, as "a|b"
//	min, max bounds of a number; min is 0 unless given
//	names    the set of names (such as provider, type or op) to which a string belongs
//	keys     the same for a map's keys
//	lenient  a mistake under this option is dropped, and does not stop requests
type Schema struct {
	Kind    string             `json:"kind"` // a Lua type, or integer, list, map, record, union, any
	Help    string             `json:"-"`
	Enum    []string           `json:"enum,omitempty"`
	Min     float64            `json:"min,omitempty"`
	Max     float64            `json:"max,omitempty"`
	Names   string             `json:"names,omitempty"`
	Keys    string             `json:"keys,omitempty"`
	Lenient bool               `json:"lenient,omitempty"`
	Item    *Schema            `json:"item,omitempty"`
	OneOf   []*Schema          `json:"one_of,omitempty"`
	Fields  map[string]*Schema `json:"fields,omitempty"`
	Order   []string           `json:"-"`
}

// shaped is a type whose Lua form is not that of its Go fields.
type shaped interface{ schema() *Schema }

func union(of ...*Schema) *Schema { return &Schema{Kind: "union", OneOf: of} }

// Describe returns the schema of the whole configuration.
func Describe() *Schema { return schemaOf(reflect.TypeFor[Config]()) }

func schemaOf(t reflect.Type) *Schema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem())
	}
	if own, ok := reflect.Zero(t).Interface().(shaped); ok {
		return own.schema()
	}
	switch t.Kind() {
	case reflect.String:
		return &Schema{Kind: "string"}
	case reflect.Bool:
		return &Schema{Kind: "boolean"}
	case reflect.Int:
		return &Schema{Kind: "integer"}
	case reflect.Float64:
		return &Schema{Kind: "number"}
	case reflect.Slice:
		return &Schema{Kind: "list", Item: schemaOf(t.Elem())}
	case reflect.Map:
		return &Schema{Kind: "map", Item: schemaOf(t.Elem())}
	case reflect.Struct:
		return recordOf(t)
	default:
		return &Schema{Kind: "any"}
	}
}

func recordOf(t reflect.Type) *Schema {
	record := &Schema{Kind: "record", Fields: map[string]*Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		option := schemaOf(field.Type)
		option.Help, option.Keys = field.Tag.Get("help"), field.Tag.Get("keys")
		_, option.Lenient = field.Tag.Lookup("lenient")
		value := option
		if option.Item != nil {
			value = option.Item
		}
		value.Names = field.Tag.Get("names")
		if enum := field.Tag.Get("enum"); enum != "" {
			value.Enum = strings.Split(enum, "|")
		}
		value.Min, _ = strconv.ParseFloat(field.Tag.Get("min"), 64)
		value.Max, _ = strconv.ParseFloat(field.Tag.Get("max"), 64)
		record.Fields[name], record.Order = option, append(record.Order, name)
	}
	return record
}
