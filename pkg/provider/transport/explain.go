package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"aide/pkg/llm"
	"aide/pkg/provider/wire"
)

const maxQuoted = 300 // characters of a server's message

// explained is a failure as the user is told it.
type explained struct {
	error
	passing string // a few words for the countdown, if another try may succeed
	wait    time.Duration
}

func (c *Client) tell(code llm.Code, passing, format string, args ...any) explained {
	sentence := c.Redact(c.Alias + " " + fmt.Sprintf(format, args...) + ".")
	return explained{error: &llm.Error{Code: code, Sentence: sentence}, passing: passing}
}

func (c *Client) explain(err error, model string) explained {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		told := c.explainFailure(failure, model)
		told.wait = failure.RetryAfter
		return told
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the address may hold a secret
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, told := errors.AsType[*llm.Error](err)
	switch {
	case told, errors.Is(err, context.Canceled), err == context.DeadlineExceeded: //nolint:errorlint // a dial's timeout also "is" the latter
		return explained{error: err}
	case errors.Is(err, errIdle):
		return c.tell(llm.TimedOut, "", "went silent and timed out; try again, or raise its idle_timeout")
	case errors.Is(err, errRedirect):
		return c.tell(llm.BadRequest, "", "redirects away from %s, and no key or prompt is sent after it; set base_url to the final address", c.Host)
	case errors.Is(err, wire.ErrPage):
		return c.tell(llm.Unavailable, "", "sent an HTML page in place of a reply; check base_url and any proxy or sign-in page on the way to %s", c.Host)
	case errors.Is(err, wire.ErrTooLarge):
		return c.tell(llm.Unknown, "", "sent a reply over the limit of %d MiB; ask for less, or set max_tokens", wire.MaxSize>>20)
	case errors.Is(err, wire.ErrGarbled):
		return c.tell(llm.Unknown, "", "sent a reply that cannot be read; check that its type and base_url match the server")
	case untrusted:
		return c.tell(llm.Unavailable, "", "has a certificate that is not trusted (%s); check base_url, or add its authority to the system's", c.quote(err.Error()))
	case errors.Is(err, http.ErrSchemeMismatch):
		return c.tell(llm.Unavailable, "", "does not speak HTTPS at %s; start base_url with http://", c.Host)
	case network != nil && network.Op == "proxyconnect":
		return c.tell(llm.Unavailable, "", "cannot be reached through the proxy (%s); check the proxy option and variables", c.quote(network.Err.Error()))
	case network != nil && network.Op == "dial":
		return c.tell(llm.Unavailable, "", "is not running or cannot be reached at %s (%s); %s", c.Host, c.quote(network.Err.Error()), c.StartCure)
	}
	return c.tell(llm.Unavailable, "connection lost", "lost the connection before the reply was complete (%s); try again", c.quote(err.Error()))
}

func (c *Client) explainFailure(f *wire.Failure, model string) explained {
	words := strings.ToLower(strings.ReplaceAll(f.Kind+" "+f.Message, "_", " "))
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, phrase) })
	}
	detail := cmp.Or(c.quote(f.Message), http.StatusText(f.Status), "no reason given")
	if f.Status != 0 {
		detail = fmt.Sprintf("%d: %s", f.Status, detail)
	}
	limited := f.Status == http.StatusTooManyRequests || f.Status == 0 && says("rate limit")
	passing := ""
	if limited {
		passing = "rate limited"
	} else if f.Status >= 500 || f.Status == http.StatusRequestTimeout || f.Status == 0 && says("overloaded", "server error", "api error", "unavailable") {
		passing = "server error"
	}
	switch {
	case f.Page && f.Message == "":
		return c.tell(llm.Unavailable, passing, "sent an HTML page (%s) in place of a reply; check base_url and any proxy on the way to %s", detail, c.Host)
	case f.Status == http.StatusPaymentRequired, says("insufficient quota", "credit balance", "insufficient balance", "insufficient credit", "billing hard limit", "余额不足"):
		return c.tell(llm.NoCredit, "", "has no credit left (%s); add credit to the account, or switch with :AIModel", detail)
	case f.Status == http.StatusUnauthorized, !limited && says("api key invalid", "invalid api key", "api key not valid", "incorrect api key", "authentication error"):
		return c.tell(llm.BadKey, "", "rejected the API key (%s); %s", detail, c.KeyCure)
	case limited && f.RetryAfter > maxRetryAfter:
		return c.tell(llm.RateLimited, passing, "is rate limited (%s); try again in %s, or switch with :AIModel", detail, f.RetryAfter.Round(time.Second))
	case limited:
		return c.tell(llm.RateLimited, passing, "is rate limited (%s); wait a little, or switch with :AIModel", detail)
	case f.Status == http.StatusRequestEntityTooLarge, says("context length", "context size", "context window", "context limit", "prompt is too long",
		"prompt too long", "input is too long", "maximum number of tokens", "maximum prompt length", "exceeds max length", "reduce the length"):
		return c.tell(llm.TooLong, "", "finds the prompt too long for the model's context window (%s); send less, run :AICompact, or check context_window", detail)
	case says("content filter", "content management policy", "content policy"):
		return c.tell(llm.Filtered, "", "filtered the request (%s); reword it, or switch with :AIModel", detail)
	case passing == "" && says("model", "deployment") && (f.Status == http.StatusNotFound || says("not found", "not exist", "invalid model", "unknown model", "not a valid model")):
		return c.tell(llm.NotFound, "", "does not know the model %q (%s); pick another with :AIModel", model, detail)
	case f.Status == http.StatusNotFound, f.Status == http.StatusMethodNotAllowed:
		return c.tell(llm.NotFound, "", "has no such endpoint (%s); check its type, base_url and model", detail)
	case f.Status == http.StatusForbidden:
		return c.tell(llm.BadKey, "", "denied access (%s); %s", detail, c.KeyCure)
	case passing != "" || f.Status == 0:
		return c.tell(llm.Unavailable, passing, "failed (%s); try again, or switch with :AIModel", detail)
	}
	return c.tell(llm.BadRequest, "", "refused the request (%s); check its options, or remove a field with omit", detail)
}

// quote makes a server's text fit inside a sentence. Keys are hidden before it is cut.
func (c *Client) quote(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(c.Redact(text), func(r rune) bool { return r <= ' ' }), " "))
	if len(runes) > maxQuoted {
		return string(runes[:maxQuoted]) + "…"
	}
	return strings.TrimRight(string(runes), ".")
}
