package store

import (
	"database/sql"
	"time"
)

// Standing is how a day's spending stands against its limit, in USD.
type Standing struct {
	// Spent includes what the calls under way have reserved.
	Spent, Limit float64
}

func today() string { return time.Now().Format(time.DateOnly) }

// Reserve sets a call's estimate aside, unless today's limit has no room for it: then the id is empty.
// Checking and reserving are one transaction, so no two hosts take the same room.
func (s *Store) Reserve(usd, configured float64) (id string, day Standing, err error) {
	day, err = read(s, func(*sql.DB) (day Standing, err error) {
		err = s.transact(func(tx *sql.Tx) error {
			if err := s.freeDead(tx); err != nil {
				return err
			}
			err := tx.QueryRow(`SELECT
				(SELECT total(cost) FROM usage_sums WHERE facet = 'day' AND period = substr(?1, 1, 7) AND name = ?1)
					+ (SELECT total(usd) FROM reservations),
				coalesce((SELECT usd FROM raises WHERE day = ?1 AND configured = ?2), ?2)`, today(), configured).Scan(&day.Spent, &day.Limit)
			if err == nil && day.Spent+usd <= day.Limit {
				id = NewID()
				_, err = tx.Exec("INSERT INTO reservations VALUES (?, ?, ?)", id, s.host, usd)
			}
			return err
		})
		return day, err
	})
	if err != nil {
		id = ""
	}
	return id, day, err
}

func (s *Store) freeDead(tx *sql.Tx) error {
	hosts, err := Select(tx, only[string], "SELECT DISTINCT host FROM reservations WHERE host != ?", s.host)
	for _, host := range hosts {
		if err == nil && !s.lives(host) {
			_, err = tx.Exec("DELETE FROM reservations WHERE host = ?", host)
		}
	}
	return err
}

// Release gives back a reservation. The call is to be recorded first, so that its cost never goes uncounted.
func (s *Store) Release(id string) {
	s.write(statement("DELETE FROM reservations WHERE id = ?", id))
}

// Raise replaces a configured daily limit for today, in every host.
func (s *Store) Raise(configured, usd float64) {
	s.write(statement("INSERT INTO raises VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET usd = max(usd, excluded.usd)", today(), configured, usd))
}
