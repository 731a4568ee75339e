// Package syntax finds scopes, outlines and syntax errors. It parses with the grammars that are
// compiled in, else with Neovim's. Languages are named by Neovim filetype.
package syntax

import (
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// language says how to parse a filetype, and what its nodes mean. Lists are separated by spaces.
type language struct {
	filetypes string
	// grammar is nil where Neovim parses.
	grammar func() *sitter.Language
	// nodes lists the node types of each Kind or role.
	nodes  map[string]string
	quotes []quote
	// braces is set where brackets, not indentation or keywords, hold every block.
	braces bool
	// semicolons is set where a line with no closing punctuation goes on in the next.
	semicolons bool
	// directives is set where a line that starts with # belongs to a preprocessor.
	directives bool

	roles map[string]string // nodes, inverted
}

// Roles of nodes that are not themselves symbols.
const (
	// A wrapper, such as `export`, counts as part of the definition in it.
	wrapper = "wrapper"
	// A decorator counts as part of the definition after it.
	decorator = "decorator"
	// A binding names a value: a function if that is a lambda, else a variable at the top level.
	binding = "binding"
	lambda  = "lambda"
)

var languages = sync.OnceValue(func() []*language {
	slashes := []quote{{open: "//", comment: true}, {open: "/*", close: "*/", comment: true, long: true}}
	short := []quote{{open: `"`, close: `"`}, {open: "'", close: "'"}}
	hash, dashes := quote{open: "#", comment: true}, quote{open: "--", comment: true}
	long := func(delimiter string) quote { return quote{open: delimiter, close: delimiter, long: true} }
	raw := func(open, end string) quote { return quote{open: open, close: end, long: true, raw: true} }
	with := func(base []quote, first ...quote) []quote { return slices.Concat(first, base) }
	cLike := slices.Concat(slashes, short)

	scriptQuotes := append(with(cLike, long("`")), quote{open: "/", close: "/", after: "(=,:!&|?["})
	scriptNodes := map[string]string{
		Function: "function_declaration generator_function_declaration", Method: "method_definition",
		Class: "class_declaration abstract_class_declaration", Interface: "interface_declaration",
		Enum: "enum_declaration", Type: "type_alias_declaration", Module: "internal_module module",
		Declaration: "function_signature method_signature abstract_method_signature",
		wrapper:     "export_statement lexical_declaration variable_declaration expression_statement ambient_declaration",
		binding:     "variable_declarator assignment_expression pair field_definition public_field_definition",
		lambda:      "arrow_function function_expression generator_function class", decorator: "decorator",
	}
	cNodes := map[string]string{
		Function: "function_definition", Class: "class_specifier", Struct: "struct_specifier union_specifier",
		Enum: "enum_specifier", Type: "type_definition alias_declaration", Module: "namespace_definition",
		Declaration: "declaration field_declaration", Macro: "preproc_function_def",
		wrapper: "template_declaration linkage_specification", binding: "init_declarator", lambda: "lambda_expression",
	}
	all := []*language{
		{filetypes: "go", grammar: golang.GetLanguage, braces: true, quotes: with(cLike, raw("`", "`")), nodes: map[string]string{
			Function: "function_declaration", Method: "method_declaration", Type: "type_spec type_alias",
			Struct: "struct_type", Interface: "interface_type", Declaration: "method_elem", Constant: "const_spec",
			wrapper: "type_declaration var_declaration var_spec_list const_declaration",
			binding: "var_spec short_var_declaration assignment_statement", lambda: "func_literal",
		}},
		{filetypes: "python", grammar: python.GetLanguage, quotes: with(short, hash, long(`"""`), long("'''")), nodes: map[string]string{
			Function: "function_definition", Class: "class_definition",
			wrapper: "decorated_definition expression_statement", binding: "assignment", lambda: "lambda",
		}},
		{filetypes: "javascript javascriptreact", grammar: javascript.GetLanguage, braces: true, quotes: scriptQuotes, nodes: scriptNodes},
		{filetypes: "typescript", grammar: typescript.GetLanguage, braces: true, quotes: scriptQuotes, nodes: scriptNodes},
		{filetypes: "typescriptreact", grammar: tsx.GetLanguage, braces: true, quotes: scriptQuotes, nodes: scriptNodes},
		{
			filetypes: "rust", grammar: rust.GetLanguage, braces: true, semicolons: true,
			quotes: with(slashes, quote{open: "'", close: "'", char: true}, raw(`r#"`, `"#`), raw(`r##"`, `"##`), long(`"`)),
			nodes: map[string]string{
				Function: "function_item", Struct: "struct_item union_item", Enum: "enum_item", Interface: "trait_item",
				Impl: "impl_item", Module: "mod_item", Type: "type_item", Constant: "const_item static_item",
				Macro: "macro_definition", Declaration: "function_signature_item",
				binding: "let_declaration", lambda: "closure_expression", decorator: "attribute_item",
			},
		},
		{filetypes: "c", grammar: c.GetLanguage, braces: true, quotes: cLike, nodes: cNodes, semicolons: true, directives: true},
		{filetypes: "cpp cuda", grammar: cpp.GetLanguage, braces: true, quotes: with(cLike, raw(`R"(`, `)"`)), nodes: cNodes, semicolons: true, directives: true},
		{filetypes: "java", grammar: java.GetLanguage, braces: true, quotes: with(cLike, long(`"""`)), semicolons: true, nodes: map[string]string{
			Method: "method_declaration constructor_declaration compact_constructor_declaration",
			Class:  "class_declaration record_declaration", Enum: "enum_declaration",
			Interface: "interface_declaration annotation_type_declaration",
			wrapper:   "field_declaration local_variable_declaration", binding: "variable_declarator", lambda: "lambda_expression",
		}},
		{
			filetypes: "sh bash", grammar: bash.GetLanguage, nodes: map[string]string{Function: "function_definition"},
			quotes: with(short, hash, quote{open: "<<", heredoc: true, long: true}),
		},
		{
			filetypes: "lua",
			quotes: with(short, quote{open: "--[[", close: "]]", comment: true, long: true}, dashes,
				raw("[[", "]]"), raw("[=[", "]=]"), raw("[==[", "]==]")),
			nodes: map[string]string{
				Function: "function_declaration",
				wrapper:  "variable_declaration", binding: "assignment_statement field", lambda: "function_definition",
			},
		},
		// The last row serves every other language, by the names that grammars commonly use.
		{quotes: with(cLike, hash, dashes, long(`"""`), long("'''"), raw("`", "`")), nodes: map[string]string{
			Function: "function_definition function_declaration function_item function_statement subroutine_declaration_statement",
			Method:   "method singleton_method method_declaration method_definition constructor_declaration init_declaration",
			Class:    "class class_declaration class_definition object_declaration object_definition record_declaration",
			Struct:   "struct_declaration struct_definition", Enum: "enum_declaration enum_definition",
			Interface: "interface_declaration protocol_declaration trait_declaration trait_definition",
			Module:    "module module_definition namespace_declaration namespace_definition",
		}},
	}
	for _, l := range all {
		l.roles = map[string]string{}
		for role, types := range l.nodes {
			for nodeType := range strings.FieldsSeq(types) {
				l.roles[nodeType] = role
			}
		}
	}
	return all
})

func languageOf(filetype string) *language {
	all := languages()
	base, _, _ := strings.Cut(filetype, ".") // as in "c.doxygen"
	for _, l := range all {
		if listed(l.filetypes, base) {
			return l
		}
	}
	return all[len(all)-1]
}

func listed(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
