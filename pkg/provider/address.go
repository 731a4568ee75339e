package provider

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"aide/pkg/provider/chat"
	"aide/pkg/provider/ollama"
	"aide/pkg/provider/responses"
	"aide/pkg/provider/wire"
)

// locate sets the base URL, which ends just before an endpoint's path, and settles the wire.
func (b *backend) locate() error {
	usual, err := url.Parse(b.vendor.url)
	if err != nil {
		return err
	}
	given := strings.TrimSpace(cmp.Or(b.config.BaseURL, b.registry.firstSet(b.vendor.urlVars)))
	if given == "" && usual.Host == "" {
		return b.misconfigured("has no address; set its base_url")
	}
	if b.base, err = parseAddress(cmp.Or(given, b.vendor.url), usual); err != nil {
		return b.misconfigured("has a base_url that is not an http or https address; correct it")
	}
	b.ownServer = b.base.Host != usual.Host
	prefix, endpoint := cutEndpoint(b.base.Path)
	b.wire = b.vendor.wire
	switch b.wire.(type) {
	case chat.Wire, responses.Wire:
		named := map[string]wire.Wire{"chat": chat.Wire{}, "/chat/completions": chat.Wire{}, "responses": responses.Wire{}, "/responses": responses.Wire{}}
		b.wire = cmp.Or(named[b.config.API], named[endpoint], b.wire)
		// A gateway may have its version in the middle of its path.
		if endpoint == "" && !slices.ContainsFunc(strings.Split(prefix, "/"), isVersion) {
			prefix = withVersion(prefix, usual.Path)
		}
	case ollama.Wire:
		prefix = strings.TrimSuffix(strings.TrimSuffix(prefix, "/v1"), "/api") + "/api"
	default:
		if endpoint == "" && !isVersion(path.Base(prefix)) {
			prefix = withVersion(prefix, usual.Path)
		}
	}
	b.base.Path, b.base.RawPath, b.base.Fragment = prefix, "", ""
	return nil
}

// parseAddress also takes a bare host, as OLLAMA_HOST often is.
func parseAddress(given string, usual *url.URL) (*url.URL, error) {
	bare := !strings.Contains(given, "://")
	if bare {
		given = "https://" + given
	}
	address, err := url.Parse(given)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("not an HTTP address")
	}
	if bare && (usual.Scheme == "http" || isNearby(address)) {
		address.Scheme = "http"
		if usual.Port() != "" {
			address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), usual.Hostname()), cmp.Or(address.Port(), usual.Port()))
		}
	}
	return address, nil
}

// isNearby reports whether an address is on this machine or a private network.
func isNearby(address *url.URL) bool {
	ip := net.ParseIP(address.Hostname())
	return address.Hostname() == "localhost" || ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
}

func cutEndpoint(full string) (prefix, endpoint string) {
	full = strings.TrimRight(full, "/")
	if i := strings.LastIndex(full, "/models/"); i >= 0 && strings.HasSuffix(full, "enerateContent") {
		return full[:i], full[i:]
	}
	for _, endpoint := range []string{"/chat/completions", "/responses", "/messages", "/api/chat", "/models"} {
		if prefix, ok := strings.CutSuffix(full, endpoint); ok {
			return prefix, endpoint
		}
	}
	return full, ""
}

func isVersion(segment string) bool {
	return len(segment) > 1 && segment[0] == 'v' && segment[1] >= '0' && segment[1] <= '9'
}

func withVersion(prefix, usual string) string {
	if strings.HasPrefix(usual, prefix+"/") {
		return usual
	}
	return prefix + "/" + path.Base(usual)
}

// address is the URL of an endpoint, whose path may end in a query.
func (b *backend) address(endpoint, model string) string {
	if b.vendor.address != nil {
		return b.vendor.address(b, endpoint, model)
	}
	return join(*b.base, endpoint)
}

// rootAddress is the URL of an endpoint that lies outside the versioned API.
func (b *backend) rootAddress(endpoint string) string {
	root := *b.base
	root.Path = strings.TrimSuffix(root.Path, "/v1")
	return join(root, endpoint)
}

func join(base url.URL, endpoint string) string {
	endpoint, query, _ := strings.Cut(endpoint, "?")
	base.Path += endpoint
	base.RawQuery = strings.Trim(base.RawQuery+"&"+query, "&")
	return base.String()
}

// azureAddress uses the v1 API, or with an API version the older one that names the deployment in its path.
func azureAddress(b *backend, endpoint, model string) string {
	base, query := *b.base, b.base.Query()
	root, _, _ := strings.Cut(strings.TrimSuffix(base.Path, "/v1"), "/openai")
	version := cmp.Or(b.config.APIVersion, query.Get("api-version"), b.registry.getenv("OPENAI_API_VERSION"))
	switch {
	case slices.Contains([]string{"", "v1", "preview", "latest"}, version):
		base.Path = root + "/openai/v1"
	case endpoint == "/chat/completions":
		base.Path = root + "/openai/deployments/" + model
	default:
		base.Path = root + "/openai"
	}
	if version != "" {
		query.Set("api-version", version)
	}
	base.RawQuery = query.Encode()
	return join(base, endpoint)
}

// deployment is the one configured, or the one in an address copied from Azure's portal.
func (b *backend) deployment() string {
	_, rest, _ := strings.Cut(b.base.Path, "/openai/deployments/")
	inAddress, _, _ := strings.Cut(rest, "/")
	return cmp.Or(b.config.Deployment, inAddress)
}

// proxy prefers the provider's own proxy to the usual variables, which spare this machine and NO_PROXY.
func (b *backend) proxy() (func(*url.URL) (*url.URL, error), error) {
	if own := cmp.Or(b.config.Proxy, b.registry.firstSet(b.vendor.proxyVars)); own != "" {
		if !strings.Contains(own, "://") {
			own = "http://" + own
		}
		address, err := url.Parse(own)
		if err != nil || address.Host == "" {
			return nil, b.misconfigured("has a proxy that is not an address; correct it")
		}
		return func(*url.URL) (*url.URL, error) { return address, nil }, nil
	}
	variable := func(name string) string { return b.registry.firstSet([]string{name, strings.ToLower(name)}) }
	usual := httpproxy.Config{
		HTTPProxy:  cmp.Or(variable("HTTP_PROXY"), variable("ALL_PROXY")),
		HTTPSProxy: cmp.Or(variable("HTTPS_PROXY"), variable("ALL_PROXY")),
		NoProxy:    variable("NO_PROXY"),
	}
	return usual.ProxyFunc(), nil
}
