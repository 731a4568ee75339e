package syntax

import (
	"path/filepath"
	"strings"
	"sync"
)

// extensions has a row for each filetype: its name, then its extensions and whole file names.
// As in Neovim, a .h file is C++, whose grammar reads C too.
const extensions = `go .go
python .py .pyi .pyw
javascript .js .mjs .cjs
javascriptreact .jsx
typescript .ts .mts .cts
typescriptreact .tsx
rust .rs
c .c
cpp .h .cc .cpp .cxx .hh .hpp .hxx
cuda .cu .cuh
java .java
sh .sh .bash .bashrc
zsh .zsh .zshrc
lua .lua
vim .vim .vimrc
markdown .md .markdown .mdx
rst .rst
text .txt
ruby .rb .rake gemfile rakefile
php .php
cs .cs
kotlin .kt .kts
swift .swift
scala .scala
dart .dart
zig .zig
elixir .ex .exs
haskell .hs
ocaml .ml .mli
perl .pl .pm
julia .jl
r .r
nix .nix
sql .sql
proto .proto
terraform .tf
html .html .htm
css .css
scss .scss
vue .vue
svelte .svelte
json .json
jsonc .jsonc
yaml .yaml .yml
toml .toml
xml .xml
make .mk makefile
cmake .cmake
dockerfile dockerfile`

var filetypes = sync.OnceValue(func() map[string]string {
	byExtension := map[string]string{}
	for row := range strings.Lines(extensions) {
		words := strings.Fields(row)
		for _, extension := range words[1:] {
			byExtension[extension] = words[0]
		}
	}
	return byExtension
})

// Filetype names a file's language by its extension, or is empty.
func Filetype(path string) string {
	key := filepath.Ext(path)
	if key == "" {
		key = filepath.Base(path)
	}
	return filetypes()[strings.ToLower(key)]
}
