// Package editor is what the lower layers may know of Neovim.
//
// Across the seam, rows and columns are zero-based, ranges are half-open, and columns count bytes.
package editor

import "context"

// Lua reaches the functions under lua/aide by name, such as "buffer.read".
// Data is encoded by its msgpack tags. Sends and calls arrive in the order made.
type Lua interface {
	// Send never waits.
	Send(function string, data any)
	// Call waits for the function's result, and decodes it into result unless that is nil.
	Call(ctx context.Context, function string, data, result any) error
	// Stream calls an asynchronous function as f(data, emit, done), where done takes
	// (error, result). It passes on each emitted value. The function may return
	// another that cancels it.
	Stream(ctx context.Context, function string, data any, emit func(any), result any) error
}
