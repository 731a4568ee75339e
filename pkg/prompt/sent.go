package prompt

import "aide/pkg/llm"

// Sent is a request as a model gets it.
type Sent struct {
	llm.Request
	Model llm.Info
	// Tokens is the estimate, as corrected by the server's earlier counts.
	Tokens int
	// Counted is what the server reported for it, if anything.
	Counted llm.Usage
	// Notices are what the user would be told along with it.
	Notices []string
}
