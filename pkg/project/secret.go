package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// DraftEnding ends the name under which a file is written before it takes its own. One that a crash leaves may hold a secret.
const DraftEnding = ".aide-draft"

var (
	// secretEndings are matched against an absolute path, so "/name" is a whole base name.
	secretEndings = []string{
		".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab",
		".tfstate", ".tfstate.backup", ".tfvars", ".env", ".kubeconfig", "/kubeconfig",
		"/.netrc", "/_netrc", "/.npmrc", "/.pypirc", "/.pgpass", "/.my.cnf", "/.htpasswd", "/.authinfo",
		"/.git-credentials", "/.vault-token", "/.s3cfg", "/.boto", "/.dockercfg", "/.terraformrc", "/.dev.vars",
		"/.docker/config.json", "/.kube/config", "/gh/hosts.yml", "/.codex/auth.json", "/credentials.tfrc.json", DraftEnding,
	}
	secretFolders = []string{"/.ssh/", "/.gnupg/", "/.aws/", "/.azure/", "/.config/gcloud/", "/.password-store/"}
	privateKeys   = []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
	// secretWords make a secret of a data file, but not of source code.
	secretWords    = []string{"secret", "secrets", "credentials", "service-account", "service_account", "serviceaccountkey"}
	dataExtensions = []string{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".cfg", ".properties", ".xml", ".csv", ".txt"}
	exampleWords   = []string{"example", "examples", "sample", "template", "tmpl", "dist", "pub"}
)

// isSecret judges a name relative to the root, or an absolute path, by its text alone.
func (p *Project) isSecret(name string) bool {
	abs := name
	if !path.IsAbs(name) {
		abs = p.Root + "/" + name // the root may itself be ~/.ssh
	}
	abs = strings.ToLower(abs)
	return usualSecret(abs) || len(p.secrets) > 0 && (p.secrets.match(strings.ToLower(name)) || p.secrets.matchAbsolute(abs))
}

func usualSecret(name string) bool {
	base := path.Base(name)
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	if strings.Contains(name, "/.") {
		if strings.Contains(name, "/.git/") && strings.HasPrefix(base, "config") {
			return true // a remote's address may hold a token
		}
		if extension != ".pub" && anyOf(secretFolders, name, strings.Contains) {
			return true
		}
	}
	isData := slices.Contains(dataExtensions, extension)
	secret := strings.HasPrefix(base, ".env") || anyOf(secretEndings, name, strings.HasSuffix) ||
		(isData || extension == ".bak" || extension == ".old") && anyOf(privateKeys, base, strings.HasPrefix) ||
		isData && (anyOf(secretWords, stem, strings.HasSuffix) || strings.HasPrefix(stem, "client_secret") || strings.HasPrefix(stem, "secrets.")) ||
		base == ".secrets" || base == ".secret" || base == ".credentials"
	if !secret {
		return false
	}
	words := strings.FieldsFunc(base, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return !anyOf(exampleWords, words, slices.Contains)
}

func anyOf[T any](list []string, subject T, holds func(T, string) bool) bool {
	for _, item := range list {
		if holds(subject, item) {
			return true
		}
	}
	return false
}

// globs are a user's patterns.
type globs []string

func newGlobs(patterns []string, fold func(string) string) globs {
	var all globs
	for _, pattern := range patterns {
		all = append(all, fold(strings.TrimPrefix(strings.TrimSuffix(expandHome(pattern), "/"), "./")))
	}
	return all
}

// match tells whether a pattern matches the name or a folder above it.
func (g globs) match(name string) bool {
	for ; len(g) > 0 && name != "." && name != "/"; name = path.Dir(name) {
		if anyOf(g, name, func(name, pattern string) bool { return MatchGlob(pattern, name) }) {
			return true
		}
	}
	return false
}

// matchAbsolute is match for the absolute patterns alone: the others say nothing of the folders above the root.
func (g globs) matchAbsolute(abs string) bool {
	return anyOf(g, abs, func(abs, pattern string) bool { return path.IsAbs(pattern) && globs{pattern}.match(abs) })
}

// MatchGlob matches a name against a doublestar pattern. One with no slash matches the base name,
// and a leading slash may stand for the root.
func MatchGlob(pattern, name string) bool {
	if !strings.Contains(pattern, "/") {
		name = path.Base(name)
	}
	return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), strings.TrimPrefix(name, "/"))
}
