package syntax

import (
	"cmp"
	"strings"
)

// The kinds of symbol.
const (
	Function    = "function"
	Method      = "method"
	Class       = "class"
	Struct      = "struct"
	Interface   = "interface"
	Enum        = "enum"
	Impl        = "impl"
	Type        = "type"
	Module      = "module"
	Macro       = "macro"
	Constant    = "constant"
	Variable    = "variable"
	Declaration = "declaration" // a function with no body
	Heading     = "heading"
)

const (
	maxSignature = 240
	everyRow     = -1
)

// Symbol is a definition or a heading. Rows are zero-based and half-open.
type Symbol struct {
	// Name is qualified with dots in every language, as Type.Method.
	Name, Kind, Signature string
	// Start includes decorators and `export`. DocStart includes the comment above too.
	Start, End, DocStart int
	// Depth counts the symbols around this one.
	Depth int
}

// finder collects a tree's symbols in order: those around one row, or with everyRow all that lie outside functions.
type finder struct {
	*language
	source string
	row    int
	found  []Symbol
}

// place is where a node stands.
type place struct {
	owner Symbol // the symbol around it, if any
	outer *node  // the outermost wrapper that holds this node alone, else the node
	start int    // the first row of outer and its decorators
	top   bool   // there are only wrappers between it and the root or a module
}

func (f *finder) visitChildren(parent *node, at place) {
	decorated, previous := -1, ""
	for _, child := range parent.children() {
		if child.isComment() {
			continue
		}
		inner := place{owner: at.owner, outer: child, start: child.Start, top: at.top}
		if decorated >= 0 {
			inner.start = decorated
		}
		if decorated = -1; f.roles[child.Type] == decorator {
			decorated = inner.start
			continue
		}
		if f.roles[parent.Type] == wrapper && child.End == parent.End && child.Type != previous {
			inner.outer, inner.start = at.outer, at.start
		}
		previous = child.Type
		if f.row == everyRow || inner.start <= f.row && f.row < child.End {
			f.visit(child, inner)
		}
	}
}

func (f *finder) visit(n *node, at place) {
	kind, name, content := f.define(n, at)
	isHeader := f.grammar == nil && at.owner.Kind == kind && at.owner.Start == n.Start // of its owner, which it names
	if kind == "" || name == "" || isHeader {
		wraps := f.roles[n.Type] == wrapper
		if wraps || n.Field == "body" || n.Type == "block" || n.End-n.Start > 1 || f.row != everyRow {
			at.top = at.top && (wraps || n.Field == "body")
			f.visitChildren(n, at)
		}
		return
	}
	symbol := Symbol{Name: name, Kind: kind, Signature: f.signature(n, content, at.outer), Start: at.start, End: n.End}
	if at.owner.Kind != "" {
		symbol.Name, symbol.Depth = at.owner.Name+"."+name, at.owner.Depth+1
		if kind == Function && listed("class struct interface enum impl", at.owner.Kind) {
			symbol.Kind = Method
		}
	}
	f.found = append(f.found, symbol)
	// An object may hold methods, but a typed literal is only data, and may be huge.
	if f.row != everyRow || !listed("function method declaration macro constant", kind) && content.Type != "composite_literal" {
		f.visitChildren(content, place{owner: symbol, outer: content, start: content.Start, top: kind == Module})
	}
}

// define tells what a node defines, if anything, and which node holds its parts.
func (f *finder) define(n *node, at place) (kind, name string, content *node) {
	switch kind = f.roles[n.Type]; kind {
	case "", wrapper:
		return "", "", nil
	case lambda:
		if at.outer.Type == "export_statement" {
			return lambdaKind(n), "default", n
		}
		return "", "", nil
	case binding:
		return f.defineBinding(n, at.top)
	case Constant:
		if !at.top && at.owner.Kind != Impl {
			return "", "", nil
		}
	case Declaration:
		if n.field("declarator") != nil && !declaresFunction(n) {
			return "", "", nil
		}
	case Class, Struct, Enum:
		if strings.HasSuffix(n.Type, "_specifier") && n.field("body") == nil {
			return "", "", nil // C's `struct point` only mentions it
		}
	case Type:
		if inner := n.field("type"); inner != nil && listed("struct interface enum", f.roles[inner.Type]) {
			return f.roles[inner.Type], f.name(n), inner
		}
	}
	return kind, f.name(n), n
}

func (f *finder) defineBinding(n *node, top bool) (kind, name string, content *node) {
	children := n.children()
	if len(children) == 0 {
		return "", "", nil
	}
	target := cmp.Or(n.field("name", "left", "key", "property", "pattern", "declarator"), children[0])
	value := cmp.Or(n.field("value", "right"), children[len(children)-1])
	if value.Type == "expression_list" && len(value.children()) == 1 {
		value = value.children()[0]
	}
	name = dotted(target.text(f.source))
	switch {
	case strings.ContainsAny(name, "{(\n"):
		return "", "", nil
	case f.roles[value.Type] == lambda && target != value:
		return lambdaKind(value), name, value
	case top && !strings.HasPrefix(value.text(f.source), "require"):
		return Variable, name, value
	}
	return "", "", nil
}

func lambdaKind(n *node) string {
	if n.Type == "class" {
		return Class
	}
	return Function
}

// declarator steps into one of C's declarators, which nest with the name innermost.
func declarator(n *node) *node {
	if inner := n.field("declarator"); inner != nil || !strings.HasSuffix(n.Type, "_declarator") || len(n.children()) == 0 {
		return inner
	}
	return n.children()[0]
}

func declaresFunction(n *node) bool {
	for ; n != nil; n = declarator(n) {
		if n.Type == "function_declarator" {
			inner := declarator(n)
			return inner != nil && inner.Type != "parenthesized_declarator" // which is a pointer
		}
	}
	return false
}

func (f *finder) name(n *node) string {
	named := n.field("name")
	if f.roles[n.Type] == Impl {
		named = n.field("type")
	}
	if named == nil {
		for inner := declarator(n); inner != nil; inner = declarator(inner) {
			named = inner
		}
	}
	// Some grammars have no fields, or keep the name in a header node.
	for _, child := range n.children() {
		if named == nil && f.grammar == nil && child.Start == n.Start {
			if named = child.field("name"); strings.HasSuffix(child.Type, "identifier") {
				named = child
			}
		}
	}
	if named == nil {
		return ""
	}
	name := dotted(named.text(f.source))
	if receiver := n.field("receiver"); receiver != nil && len(receiver.children()) > 0 {
		if owner := receiver.children()[0].field("type"); owner != nil {
			owner, _, _ := strings.Cut(owner.text(f.source), "[")
			return dotted(owner) + "." + name
		}
	}
	return name
}

// dotted is a name with dots between its parts, and without quotes, pointers or type arguments.
func dotted(name string) string {
	if open, end := strings.Index(name, "<"), strings.LastIndex(name, ">"); 0 < open && open < end && !strings.Contains(name[:open], "operator") {
		name = name[:open] + name[end+1:]
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, "::", "."), ":", ".")
	return strings.TrimRight(strings.TrimLeft(name, `*&"' `), `"'`)
}

// signature is a definition's text up to its body, else its first line.
func (f *finder) signature(n, content, outer *node) string {
	from, to := n.StartByte, min(n.EndByte, len(f.source))
	if outer.Start == n.Start {
		from = outer.StartByte
	}
	if body := content.field("body"); body != nil {
		to = body.StartByte
		for _, child := range content.children() {
			if child.isComment() && child.StartByte > from {
				to = min(to, child.StartByte)
			}
		}
	} else if end := strings.IndexByte(f.source[from:to], '\n'); end >= 0 && f.roles[n.Type] != Declaration {
		to = from + end
	}
	return oneLine(f.source[from:to], maxSignature)
}

// oneLine is text with single spaces, less an opening brace or colon at its end, and clipped.
func oneLine(text string, limit int) string {
	text = strings.Join(strings.Fields(text[:min(len(text), 8*limit)]), " ")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "( ", "("), ", )", ")")
	if text = strings.TrimRight(text, " {:"); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
