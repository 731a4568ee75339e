package llm

import (
	"errors"

	"github.com/tmc/langchaingo/llms"
)

// Code classifies a provider's failure.
type Code = llms.ErrorCode

// The classes of failure.
const (
	Unknown     = llms.ErrCodeUnknown
	BadKey      = llms.ErrCodeAuthentication
	RateLimited = llms.ErrCodeRateLimit
	BadRequest  = llms.ErrCodeInvalidRequest
	NotFound    = llms.ErrCodeResourceNotFound
	TimedOut    = llms.ErrCodeTimeout
	NoCredit    = llms.ErrCodeQuotaExceeded
	Filtered    = llms.ErrCodeContentFilter
	TooLong     = llms.ErrCodeTokenLimit
	Unavailable = llms.ErrCodeProviderUnavailable
)

// Error is a failure told in one plain sentence with its cure.
type Error struct {
	Code     Code
	Sentence string
}

func (e *Error) Error() string { return e.Sentence }

// Is reports whether err is a provider's failure of that class.
func Is(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}
