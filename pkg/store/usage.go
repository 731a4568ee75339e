package store

import (
	"database/sql"
	"time"

	"aide/pkg/llm"
)

// Call is the usage of one call of a model.
type Call struct {
	llm.Usage
	Model    llm.Info
	Root, Op string
	Status   string // done, error or cancelled
	// Estimated says that the server reported no counts.
	Estimated bool
}

// Cost is in USD, and unknown without a price.
func (c Call) Cost() (usd float64, known bool) {
	if c.Model.Price == nil {
		return 0, false
	}
	return c.Model.Price.Cost(c.Usage), true
}

// Record adds a call to the ledger.
func (s *Store) Record(c Call) {
	now, saved := time.Now(), 0.0
	cost, known := c.Cost()
	if known {
		saved = c.Model.Price.Saved(c.Usage)
	}
	s.write(statement("INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		now.UnixMilli(), now.Format(time.DateOnly), c.Model.Provider, c.Model.Model, c.Root, c.Op, c.Status, c.Estimated,
		c.Input, c.Cached, c.Output, c.Reasoning, sql.NullFloat64{Float64: cost, Valid: known}, saved))
}

// Sum is the usage under one name of a facet: a month, day, model, project or op.
type Sum struct {
	Facet, Name           string
	Requests, Unpriced    int
	Input, Cached, Output int
	Cost, Saved           float64
}

// Usage sums every month, and the other facets over the months that begin with a prefix such as "2027" or "2027-01".
func (s *Store) Usage(period string) ([]Sum, error) {
	return read(s, func(db *sql.DB) ([]Sum, error) {
		return Select(db, func(u *Sum) []any {
			return []any{&u.Facet, &u.Name, &u.Requests, &u.Unpriced, &u.Input, &u.Cached, &u.Output, &u.Cost, &u.Saved}
		}, `SELECT facet, name, sum(requests), sum(unpriced), sum(input), sum(cached), sum(output), sum(cost), sum(saved)
			FROM usage_sums WHERE facet = 'month' OR instr(period, ?) = 1 GROUP BY facet, name ORDER BY facet, name`, period)
	})
}
