package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"aide/pkg/llm"
	"aide/pkg/proc"
	"aide/pkg/text"
)

// keyCommandTimeout leaves time to unlock a password manager.
const keyCommandTimeout = 2 * time.Minute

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
	firstLine := func(output string) string {
		line, _, _ := strings.Cut(strings.TrimSpace(text.Decode([]byte(output))), "\n")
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
	b.registry.fetchedKeys = append(b.registry.fetchedKeys, withoutPlaceholders([]string{key})...)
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
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(header.Get(name)) {
			return nil, b.misconfigured(fmt.Sprintf("cannot send its %q header; remove the stray character from its key or extra_headers", name))
		}
	}
	return header, nil
}
