package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/provider/chat"
	"aide/pkg/provider/wire"
)

// piece is what a user's function emits or ends with. A bare string is a piece with only that text.
type piece struct {
	// From a type:
	Text, Reasoning string
	Calls           []struct {
		ID, Name  string
		Arguments wire.Loose
	}
	Usage *llm.Usage
	Stop  llm.Stop
	// From a transport:
	Status  int
	Headers map[string]wire.Loose
	Body    string
}

func readPiece(value any) (p piece, err error) {
	switch value := value.(type) {
	case string:
		return piece{Text: value}, nil
	case []byte:
		return piece{Text: string(value)}, nil
	case map[string]any:
		// An empty Lua table has no shape, and a body may be cut inside a character, which JSON would spoil.
		fields := map[string]any{}
		for name, field := range value {
			if list, ok := field.([]any); !ok || len(list) > 0 {
				fields[name] = field
			}
		}
		encoded, err := json.Marshal(fields)
		err = cmp.Or(err, json.Unmarshal(encoded, &p))
		p.Body, _ = value["body"].(string)
		return p, err
	case nil, []any:
		return p, nil
	}
	return p, fmt.Errorf("it gave a %T where a string or table belongs", value)
}

// streamLua calls a user's function, and passes what it emits, and then its result, to take.
func streamLua(ctx context.Context, lua editor.Lua, function config.Func, argument any, take func(piece) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	pass := func(value any) {
		p, err := readPiece(value)
		if err == nil && ctx.Err() == nil {
			err = take(p)
		}
		if err != nil {
			cancel(err)
		}
	}
	var result any
	err := lua.Stream(ctx, "config.stream", config.FuncCall{Handle: function, Args: []any{argument}}, pass, &result)
	if err == nil && result != nil {
		pass(result)
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (b *backend) luaFailure(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	told, _, _ := strings.Cut(err.Error(), "\n")
	return &llm.Error{Code: llm.Unknown, Sentence: b.registry.Redact(fmt.Sprintf("%s failed (%s); check its Lua function.", b.alias, told))}
}

// askLua gives a type written in Lua the request in the form that most authors know, that of Chat Completions.
func (b *backend) askLua(ctx context.Context, options *wire.Options, request llm.Request, reply *wire.Builder) (llm.Reply, error) {
	options.NoStreamOptions = true
	encoded, err := wire.Encode(chat.Wire{}, options, request)
	var table map[string]any
	if err = cmp.Or(err, json.Unmarshal(encoded, &table)); err != nil {
		return llm.Reply{}, err
	}
	err = streamLua(ctx, b.registry.lua, b.config.Type.Request, table, func(p piece) error {
		reply.Reasoning(p.Reasoning)
		reply.Text(p.Text)
		for _, call := range p.Calls {
			reply.Call(call.ID, call.Name, string(call.Arguments))
		}
		reply.Usage = *cmp.Or(p.Usage, &reply.Usage)
		switch p.Stop {
		case "", llm.Finished:
		case llm.CutOff, llm.Refused:
			reply.End(p.Stop)
		default:
			return fmt.Errorf("stop is %q, not finished, cut_off or refused", p.Stop)
		}
		return reply.CheckSize()
	})
	reply.End(llm.Finished)
	return reply.Reply(options.Origin, err != nil), cmp.Or(ctx.Err(), b.luaFailure(err))
}
