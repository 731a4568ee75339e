package syntax

import (
	"context"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"aide/pkg/editor"
)

const (
	// maxEditorSource is the most that Neovim is asked to parse in one call, since it cannot type meanwhile.
	maxEditorSource = 128 << 10
	// parseLimit stops error recovery, which can take quadratic time on text that is not code.
	parseLimit = 5 * time.Second
)

// Parser is safe for concurrent use.
type Parser struct {
	// Lua reaches Neovim's parsers. It may be nil.
	Lua editor.Lua
}

// node is a named or missing node from either parser.
type node struct {
	Type      string `msgpack:"type"`
	Field     string `msgpack:"field"`
	StartByte int    `msgpack:"start_byte"`
	EndByte   int    `msgpack:"end_byte"`
	// Start and End are rows, half-open.
	Start    int  `msgpack:"start_row"`
	End      int  `msgpack:"end_row"`
	Missing  bool `msgpack:"missing"`
	HasError bool `msgpack:"has_error"`
	// Parent is an index in Neovim's list of nodes.
	Parent int `msgpack:"parent"`

	loaded []*node
	native *sitter.Node // until its children are loaded
}

// request is a source to parse. The rest tells Neovim which nodes to send; see lua/aide/syntax.lua.
type request struct {
	Filetype string   `msgpack:"filetype"`
	Source   string   `msgpack:"source"`
	Focus    string   `msgpack:"focus"`
	Row      int      `msgpack:"row"`
	Reach    int      `msgpack:"reach"`
	Closed   []string `msgpack:"closed,omitempty"`
}

// parse calls use with the root, which is valid only meanwhile. It tells whether there was a parser.
func (p Parser) parse(ctx context.Context, l *language, r request, use func(root *node)) bool {
	r.Source += "\n" // some grammars need the last line ended
	if l.grammar == nil {
		var nodes []node
		if p.Lua == nil || r.Filetype == "" || len(r.Source) > maxEditorSource ||
			p.Lua.Call(ctx, "syntax.parse", r, &nodes) != nil || len(nodes) == 0 {
			return false
		}
		for i := 1; i < len(nodes); i++ {
			parent := &nodes[nodes[i].Parent]
			parent.loaded = append(parent.loaded, &nodes[i])
		}
		use(&nodes[0])
		return true
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	parser.SetOperationLimit(int(parseLimit.Microseconds()))
	tree, err := parser.ParseCtx(ctx, nil, []byte(r.Source))
	if err != nil {
		return false
	}
	defer tree.Close()
	use(newNode(tree.RootNode(), ""))
	return true
}

func newNode(native *sitter.Node, field string) *node {
	place := native.Range()
	n := &node{
		Type: native.Type(), Field: field, StartByte: int(place.StartByte), EndByte: int(place.EndByte),
		Start: int(place.StartPoint.Row), End: int(place.EndPoint.Row), HasError: native.HasError(), native: native,
	}
	if place.EndPoint.Column > 0 || n.End == n.Start {
		n.End++
	}
	n.Missing = n.HasError && native.IsMissing()
	return n
}

// children crosses into C only for the nodes that are visited, which leaves out nearly all of a file.
func (n *node) children() []*node {
	if n.native != nil {
		cursor := sitter.NewTreeCursor(n.native)
		defer cursor.Close()
		for more := cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
			if child := cursor.CurrentNode(); child.IsNamed() || n.HasError && child.IsMissing() {
				n.loaded = append(n.loaded, newNode(child, cursor.CurrentFieldName()))
			}
		}
		n.native = nil
	}
	return n.loaded
}

// field is the child in the first of the fields that there is, or nil.
func (n *node) field(names ...string) *node {
	for _, name := range names {
		for _, child := range n.children() {
			if child.Field == name {
				return child
			}
		}
	}
	return nil
}

func (n *node) text(source string) string {
	return source[min(n.StartByte, len(source)):min(n.EndByte, len(source))]
}

func (n *node) isComment() bool { return strings.HasSuffix(n.Type, "comment") }
