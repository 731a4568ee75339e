package view

import "fmt"

// Tokens writes a count briefly, as in 950, 12.3k or 4.1M.
func Tokens(count int) string {
	switch {
	case count >= 1e6:
		return fmt.Sprintf("%.1fM", float64(count)/1e6)
	case count >= 1e3:
		return fmt.Sprintf("%.1fk", float64(count)/1e3)
	}
	return fmt.Sprint(count)
}

// Cost writes a sum of USD, and says so where some price is unknown.
func Cost(usd float64, unknown bool) string {
	amount := fmt.Sprintf("$%.2f", usd)
	if usd > 0 && usd < 0.1 {
		amount = fmt.Sprintf("$%.4f", usd)
	}
	switch {
	case !unknown:
		return amount
	case usd == 0:
		return "unknown"
	}
	return amount + " + unknown"
}
