// Package manifest generates, from the Go tables, what Lua and :help need without a host.
package manifest

//go:generate go run ../../cmd/aide generate ../..

import (
	"encoding/json"
	"os"
	"path/filepath"

	"aide/pkg/action"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/engine"
	"aide/pkg/project"
	"aide/pkg/provider"
)

// Files returns each generated file by its path in the checkout.
func Files() map[string]string {
	return map[string]string{"rplugin/manifest.lua": manifest(), "doc/aide.txt": help()}
}

// Write puts the generated files into a checkout.
func Write(checkout string) error {
	for name, content := range Files() {
		if err := os.WriteFile(filepath.Join(checkout, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func encode(value any) string {
	data, _ := json.Marshal(value) // plain data always encodes
	return string(data)
}

func manifest() string {
	names := action.Names()
	names["op"] = append(names["op"], engine.Asking()...)
	names["type"], names["program"], names["reserved"] = provider.Types(), provider.ProgramTypes(), engine.Reserved()
	// Start-up parses this file, so an option's schema is text until that option is set.
	options := map[string]string{}
	for name, option := range config.Describe().Fields {
		options[name] = encode(option)
	}
	return "-- Generated from the Go tables by `make generate`. Do not edit.\nreturn " + config.LuaValue(config.Plain(struct {
		Host     string              `json:"host"`
		Binary   string              `json:"binary"`
		MaxText  int                 `json:"max_text"`
		Commands []editor.Spec       `json:"commands"`
		Schema   map[string]any      `json:"schema"`
		Names    map[string][]string `json:"names"`
		View     string              `json:"view"`
	}{
		"aide", "bin/aide", project.MaxFile, engine.Specs(), map[string]any{"kind": "record", "fields": options},
		names, encode(config.DefaultView()),
	}), "") + "\n"
}
