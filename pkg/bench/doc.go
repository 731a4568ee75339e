// Package bench times each feature in real Neovim, through its command and its Lua function. Run it with `make bench`.
package bench
