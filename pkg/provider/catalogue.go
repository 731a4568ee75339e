package provider

import (
	"strings"
	"sync"
	"time"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"aide/pkg/llm"
)

var catalogue = sync.OnceValue(embedded.GetAll)

// catalogued is empty for a vendor that the catalogue lacks, and then nothing is parsed.
func catalogued(v vendor) catwalk.Provider {
	if v.catalogue != "" {
		for _, entry := range catalogue() {
			if string(entry.ID) == v.catalogue {
				return entry
			}
		}
	}
	return catwalk.Provider{}
}

// cataloguedModel also matches a model's dated name to its undated one.
func cataloguedModel(v vendor, id string) (model catwalk.Model, found bool) {
	stem := undated(id)
	for _, entry := range catalogued(v).Models {
		if entry.ID == id {
			return entry, true
		}
		// The catalogue has some Gemini models only in their variant for custom tools.
		if !found && undated(strings.TrimSuffix(entry.ID, "-customtools")) == stem {
			model, found = entry, true
		}
	}
	return model, found
}

func undated(id string) string {
	for _, layout := range []string{"-20060102", "-2006-01-02"} {
		if cut := len(id) - len(layout); cut > 0 {
			if _, err := time.Parse(layout, id[cut:]); err == nil {
				return id[:cut]
			}
		}
	}
	return id
}

// priceOf tells the two cache prices apart by size, since the catalogue's vendors fill them in differently:
// a read costs less than plain input, and a write more.
func priceOf(model catwalk.Model) *llm.Price {
	price := &llm.Price{Input: model.CostPer1MIn, Output: model.CostPer1MOut}
	for _, cost := range []float64{model.CostPer1MInCached, model.CostPer1MOutCached} {
		if cost > 0 && cost < price.Input && (price.Cached == 0 || cost < price.Cached) {
			price.Cached = cost
		}
	}
	if model.CostPer1MInCached > price.Input {
		price.CacheWrite = model.CostPer1MInCached
	}
	return price
}
