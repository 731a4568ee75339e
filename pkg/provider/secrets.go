package provider

import (
	"slices"
	"strings"

	"aide/pkg/proc"
)

// shortestKey keeps a placeholder such as "x" from being hidden all over a text.
const shortestKey = 5

// keyVariables lists every variable that may hold a provider's key.
func (r *Registry) keyVariables() []string {
	names := []string{anthropicToken}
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

// Environ is the environment for a child process. It has no provider's key, under whatever name.
func (r *Registry) Environ() []string {
	keys := r.keys()
	return slices.DeleteFunc(proc.EnvWithout(r.keyVariables()...), func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return slices.Contains(keys, strings.TrimSpace(value))
	})
}

// Redact hides every key known so far, and whatever else in the providers' options looks like a secret.
func (r *Registry) Redact(text string) string {
	secrets := slices.Concat(r.keys(), r.otherSecrets())
	// The longest go first, in case one holds another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return text
}

func (r *Registry) keys() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.staticKeys(), r.fetchedKeys)
}

func (r *Registry) findStaticKeys() (keys []string) {
	for _, name := range r.keyVariables() {
		keys = append(keys, r.getenv(name))
	}
	for _, provider := range r.providers {
		keys = append(keys, provider.APIKey)
	}
	return withoutPlaceholders(keys)
}

func (r *Registry) otherSecrets() (secrets []string) {
	for _, provider := range r.providers {
		secrets = append(secrets, passwordIn(provider.BaseURL), passwordIn(provider.Proxy))
		secrets = slices.Concat(secrets, secretValues(provider.ExtraHeaders), secretValues(provider.Env))
		for _, name := range provider.PassEnv {
			secrets = append(secrets, secretValues(map[string]string{name: r.getenv(name)})...)
		}
	}
	return withoutPlaceholders(secrets)
}

// withoutPlaceholders drops what guides for local servers suggest as a stand-in for a key.
func withoutPlaceholders(given []string) (keys []string) {
	for _, key := range given {
		key = strings.TrimSpace(key)
		if word := strings.ToLower(key); len(key) >= shortestKey &&
			!slices.Contains(Types(), word) && !slices.Contains([]string{"local", "empty", "dummy", "unused", "lm-studio"}, word) {
			keys = append(keys, key)
		}
	}
	return keys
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
