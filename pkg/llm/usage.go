package llm

// Usage counts tokens. Input includes Cached and CacheWrite; Output includes Reasoning.
type Usage struct {
	Input, Cached, CacheWrite, Output, Reasoning int
}

// Price is in USD per million tokens. A zero cache price means the input price.
type Price struct {
	Input      float64 `json:"input" help:"USD per million input tokens"`
	Output     float64 `json:"output" help:"USD per million output tokens"`
	Cached     float64 `json:"cached" help:"USD per million tokens read from the cache"`
	CacheWrite float64 `json:"cache_write" help:"USD per million tokens written to the cache"`
}

// Cost is what the usage costs, in USD.
func (p Price) Cost(u Usage) float64 {
	return (float64(u.Input)*p.Input+float64(u.Output)*p.Output)/1e6 - p.Saved(u)
}

// Saved is what caching took off the cost, in USD. Writing a cache alone makes it negative.
func (p Price) Saved(u Usage) float64 {
	discount := func(tokens int, price float64) float64 {
		if price == 0 {
			return 0
		}
		return float64(tokens) * (p.Input - price) / 1e6
	}
	return discount(u.Cached, p.Cached) + discount(u.CacheWrite, p.CacheWrite)
}

// Tokens estimates the tokens of a text of that many bytes, erring high for code.
func Tokens(bytes int) int { return (bytes*2 + 6) / 7 }

// Tokens estimates the size of a message.
func (m Message) Tokens() int {
	const framing, picture = 4, 1500
	tokens := framing
	for _, part := range m.Parts {
		tokens += Tokens(len(part.Text))
		if part.Call != nil {
			tokens += framing + Tokens(len(part.Call.Name)+len(part.Call.Arguments))
		}
		if part.Image != nil {
			tokens += picture
		}
	}
	return tokens
}
