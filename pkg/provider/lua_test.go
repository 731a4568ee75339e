package provider

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/llm"
)

type table = map[string]any

// luaFunction stands for a user's function.
type luaFunction struct {
	editor.Lua
	run func(ctx context.Context, request table, emit func(any)) (any, error)
}

func (f luaFunction) Stream(ctx context.Context, _ string, data any, emit func(any), result any) error {
	value, err := f.run(ctx, data.(config.FuncCall).Args[0].(table), emit)
	reflect.ValueOf(result).Elem().Set(reflect.ValueOf(&value).Elem())
	return err
}

// giving emits all values but the last, with which it ends.
func giving(seen *table, values ...any) luaFunction {
	return luaFunction{run: func(_ context.Context, request table, emit func(any)) (any, error) {
		*seen = request
		last := values[len(values)-1]
		for _, value := range values[:len(values)-1] {
			emit(value)
		}
		if err, failed := last.(error); failed {
			return nil, err
		}
		return last, nil
	}}
}

const (
	luaType      = `{"p":{"type":{"request":1}}}`
	luaTransport = `{"p":{"type":"openai_compat","base_url":"http://mock.invalid","model":"m","api_key":"canary","transport":1,"retries":0}}`
)

func TestATypeWrittenInLua(t *testing.T) {
	var seen table
	run := func(values ...any) outcome {
		return try(t, modelOf(t, registry(t, luaType, nil, giving(&seen, values...)), "p"), question())
	}
	got := run(table{"reasoning": "hm"}, "a", []any{}, table{
		"text": "b", "usage": table{"input": 3, "output": 2},
		"calls": []any{table{"name": "f", "arguments": table{"n": 1}}, table{"name": "g", "arguments": []any{}}},
	})
	equal(t, []any{got.err, got.Message.Text(), got.shown[llm.ReasoningDelta], got.calls(), got.Usage, got.Stop},
		[]any{nil, "ab", "hm", `f{"n":1} g{}`, llm.Usage{Input: 3, Output: 2}, llm.Finished})
	equal(t, seen, table{"model": "p", "stream": true, "messages": []any{table{"role": "user", "content": "hi"}}})
	equal(t, run("buffered").Message.Text(), "buffered")
	equal(t, run(table{"stop": "cut_off", "calls": []any{}}).Stop, llm.CutOff)
	mentions(t, run("part", errors.New("boom\nstack traceback")).err, "(boom)")
	mentions(t, run(7, nil).err, "string or table")
	mentions(t, run(table{"stop": "length"}).err, "cut_off")
}

func TestATransportWrittenInLua(t *testing.T) {
	var seen table
	run := func(values ...any) outcome {
		return try(t, modelOf(t, registry(t, luaTransport, nil, giving(&seen, values...)), "p"), question())
	}
	stream := fixture(t, "openai_compat.stream")
	cut := strings.Index(stream, "世") + 1
	equal(t, run(table{"status": 200}, stream[:cut], table{"body": stream[cut:]}, nil).Message.Text(), "Look 世界")
	equal(t, seen["url"], any("http://mock.invalid/v1/chat/completions"))
	equal(t, seen["headers"].(map[string]string)["Authorization"], "Bearer canary")
	equal(t, run(table{"body": fixture(t, "openai_compat.json"), "headers": []any{}}).Message.Text(), "Look 世界")
	mentions(t, run(table{"status": 429, "headers": table{"retry-after": 600}}).err, "10m0s")
	mentions(t, run(errors.New("no route")).err, "no route")
}

func TestCancelReachesLua(t *testing.T) {
	for providers, first := range map[string]string{luaType: "x", luaTransport: events(content("x"))} {
		waits := luaFunction{run: func(ctx context.Context, _ table, emit func(any)) (any, error) {
			emit(first)
			<-ctx.Done()
			return nil, ctx.Err()
		}}
		ctx, cancel := context.WithCancel(t.Context())
		reply, err := modelOf(t, registry(t, providers, nil, waits), "p").Stream(ctx, question(), func(llm.Event) { cancel() })
		equal(t, []any{reply.Message.Text(), err}, []any{"x", context.Canceled})
	}
}
