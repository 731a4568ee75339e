package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"aide/pkg/llm"
	"aide/pkg/proc"
)

const (
	// keyCommandTimeout leaves time to unlock a password manager.
	keyCommandTimeout = 2 * time.Minute
	// shortestKey keeps a placeholder such as "x" from being hidden all over a text.
	shortestKey = 5
)

// KeyVariables lists every variable that may hold a provider's key.
func (r *Registry) KeyVariables() []string {
	var names []string
	for _, v := range vendors() {
		names = append(names, v.keyVars...)
	}
	for _, provider := range r.providers {
		if provider.APIKeyEnv != "" {
			names = append(names, provider.APIKeyEnv)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Redact hides every key known so far.
func (r *Registry) Redact(text string) string {
	r.mu.Lock()
	keys := slices.Concat(r.staticKeys(), r.fetchedKeys)
	r.mu.Unlock()
	// The longest go first, in case one holds another.
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) })
	for _, key := range keys {
		if key = strings.TrimSpace(key); len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, "[hidden]")
		}
	}
	return text
}

func (r *Registry) findStaticKeys() []string {
	var keys []string
	for _, name := range r.KeyVariables() {
		keys = append(keys, r.getenv(name))
	}
	for _, provider := range r.providers {
		keys = append(keys, provider.APIKey, passwordIn(provider.BaseURL), passwordIn(provider.Proxy))
		keys = slices.Concat(keys, secretValues(provider.ExtraHeaders), secretValues(provider.Env))
		for _, name := range provider.PassEnv {
			keys = append(keys, secretValues(map[string]string{name: r.getenv(name)})...)
		}
	}
	// Guides for local servers suggest a type's name as a stand-in for a key.
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" || slices.Contains(Types(), key) })
}

func secretValues(named map[string]string) (values []string) {
	for name, value := range named {
		secret := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
		if slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie"}, secret) {
			values = append(values, strings.TrimPrefix(value, "Bearer "))
		}
	}
	return values
}

func passwordIn(address string) string {
	login, _, found := strings.Cut(address, "@")
	if !found {
		return ""
	}
	return login[strings.LastIndexAny(login, ":/")+1:]
}

// key is empty for a server that may need none. A source that is named is never passed over for another.
func (b *backend) key(ctx context.Context) (string, error) {
	switch c := b.config; {
	case c.APIKey != "":
		return strings.TrimSpace(c.APIKey), nil
	case len(c.APIKeyCmd) > 0:
		return b.commandKey.get(ctx, b.runKeyCommand)
	case c.APIKeyEnv != "":
		if key := b.registry.firstSet([]string{c.APIKeyEnv}); key != "" {
			return key, nil
		}
		return "", b.noKey("set " + c.APIKeyEnv + ", which its api_key_env names")
	}
	key := b.registry.firstSet(b.vendor.keyVars)
	if key == "" && !b.ownServer && !b.vendor.local && b.config.Transport == 0 {
		return "", b.noKey("set " + b.vendor.keyVars[0] + ", or its api_key, api_key_env or api_key_cmd")
	}
	return key, nil
}

func (b *backend) noKey(cure string) error {
	return &llm.Error{Code: llm.BadKey, Sentence: fmt.Sprintf("%s has no API key; %s.", b.alias, cure)}
}

// runKeyCommand takes the first line, as password managers put notes below the password.
func (b *backend) runKeyCommand(ctx context.Context) (string, error) {
	result, err := proc.Run(ctx, proc.Command{
		Argv: b.config.APIKeyCmd, Env: proc.EnvWithout(), Timeout: keyCommandTimeout, MaxOutput: 64 << 10,
	})
	firstLine := func(text string) string {
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		return strings.TrimSpace(line)
	}
	key := firstLine(result.Stdout)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", b.noKey(fmt.Sprintf("check its api_key_cmd (%v)", err))
	case result.ExitCode != 0 || key == "":
		said := cmp.Or(b.registry.Redact(firstLine(result.Stderr)), "no key printed")
		return "", b.noKey(fmt.Sprintf("check its api_key_cmd (exit code %d: %s)", result.ExitCode, said))
	}
	b.registry.mu.Lock()
	defer b.registry.mu.Unlock()
	b.registry.fetchedKeys = append(b.registry.fetchedKeys, key)
	return key, nil
}

// keySource names where the key comes from.
func (b *backend) keySource() string {
	switch c := b.config; {
	case c.APIKey != "":
		return "api_key"
	case len(c.APIKeyCmd) > 0:
		return "api_key_cmd"
	}
	return cmp.Or(b.config.APIKeyEnv, b.registry.firstName(b.vendor.keyVars), "api_key")
}

func (b *backend) header(ctx context.Context) (http.Header, error) {
	key, err := b.key(ctx)
	if err != nil {
		return nil, err
	}
	header := http.Header{"User-Agent": {"aide.nvim"}}
	if key != "" && b.vendor.keyHeader != "" {
		header.Set(b.vendor.keyHeader, key)
	} else if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	for _, added := range []map[string]string{b.vendor.headers, b.config.ExtraHeaders} {
		for name, value := range added {
			header.Set(name, value)
		}
	}
	for name := range header {
		if strings.ContainsAny(name, " :\r\n") || strings.ContainsAny(header.Get(name), "\r\n\x00") {
			return nil, b.misconfigured(fmt.Sprintf("cannot send its %q header; remove the stray character from its key or extra_headers", name))
		}
	}
	return header, nil
}

// once keeps the first success of a slow step. Callers take turns, and each can give up.
type once struct {
	turn  chan struct{}
	value string
}

func newOnce() *once { return &once{turn: make(chan struct{}, 1)} }

func (o *once) get(ctx context.Context, find func(context.Context) (string, error)) (value string, err error) {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if o.value == "" {
		o.value, err = find(ctx)
	}
	return o.value, err
}
