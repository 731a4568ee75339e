package tool

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/permit"
)

//go:embed descriptions
var descriptions embed.FS

// schema is the JSON schema of a struct of arguments, whose tags are json, need and enum.
type schema struct {
	Type       string             `json:"type"`
	Enum       []string           `json:"enum,omitempty"`
	Items      *schema            `json:"items,omitempty"`
	Properties map[string]*schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`

	order []string
}

func schemaOf(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.String:
		return &schema{Type: "string"}
	default:
	}
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for field := range t.Fields() {
		name, property := field.Tag.Get("json"), schemaOf(field.Type)
		property.Enum = strings.Fields(field.Tag.Get("enum"))
		if _, needed := field.Tag.Lookup("need"); needed {
			object.Required = append(object.Required, name)
		}
		object.Properties[name], object.order = property, append(object.order, name)
	}
	return object
}

// decode reads arguments, and says what is wrong with them in the schema's own words.
func (s *schema) decode(arguments json.RawMessage, into any) error {
	var given map[string]any
	if err := json.Unmarshal(arguments, &given); err != nil {
		return errors.New("the arguments are not one valid JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return fmt.Errorf("%s must be of type %s, not %s", wrong.Field, schemaOf(wrong.Type).Type, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%s; the arguments are %s", strings.TrimPrefix(err.Error(), "json: "), strings.Join(s.order, ", "))
	}
	for _, name := range s.order {
		value, _ := given[name].(string)
		needed, allowed := slices.Contains(s.Required, name), s.Properties[name].Enum
		if needed && given[name] == nil {
			return fmt.Errorf("%s is missing", name)
		}
		if len(allowed) > 0 && (needed || value != "") && !slices.Contains(allowed, value) {
			return fmt.Errorf("%s must be one of %s", name, strings.Join(allowed, ", "))
		}
	}
	return nil
}

// row makes a tool of a function, whose last parameter gives the schema. Its description is descriptions/NAME.md.
func row[Args any](name string, effect permit.Effect, run func(context.Context, *Env, Args) (Result, error)) Tool {
	shape := schemaOf(reflect.TypeFor[Args]())
	parameters, _ := json.Marshal(shape) // plain data always encodes
	description, _ := descriptions.ReadFile("descriptions/" + name + ".md")
	return Tool{
		Tool:   llm.Tool{Name: name, Description: strings.TrimSpace(string(description)), Parameters: json.RawMessage(parameters)},
		Effect: effect,
		Run: func(ctx context.Context, env *Env, arguments json.RawMessage) (Result, error) {
			var args Args
			if err := shape.decode(arguments, &args); err != nil {
				return Result{}, err
			}
			return run(ctx, env, args)
		},
	}
}

// Arguments lists a tool's arguments for the user, as Markdown. A `?` marks those that may be left out.
func Arguments(t Tool) string {
	var shape schema
	parameters, _ := json.Marshal(t.Parameters) // plain data always encodes
	_ = json.Unmarshal(parameters, &shape)      // a user's schema may hold more than this knows
	var needed, optional []string
	for _, name := range slices.Sorted(maps.Keys(shape.Properties)) {
		values := ""
		if property := shape.Properties[name]; property != nil && len(property.Enum) > 0 {
			values = " (" + strings.Join(property.Enum, ", ") + ")"
		}
		if slices.Contains(shape.Required, name) {
			needed = append(needed, "`"+name+"`"+values)
		} else {
			optional = append(optional, "`"+name+"?`"+values)
		}
	}
	return strings.Join(append(needed, optional...), ", ")
}
