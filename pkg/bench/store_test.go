package bench

import (
	"encoding/json"
	"strings"
	"testing"

	"aide/pkg/llm"
	"aide/pkg/session"
)

const counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1) "

func stored(role llm.Role, text string) string {
	entry := session.Entry{Message: llm.Say(role, text), Typed: text}
	if role == llm.Assistant {
		entry.Typed, entry.Origin = "", "m/m"
	}
	data, _ := json.Marshal(entry)
	return string(data)
}

var reply = strings.Repeat("The `handler` reads **state** before it returns, and the cache keeps each value.\n\n", 6) +
	"```lua\n" + strings.Repeat("local value = request.load(1)\n", 10) + "```\nThat is all."

func (r *rig) storeChat(messages int) {
	r.fill(counting+`INSERT INTO messages (id, parent, session, data, created)
		SELECT i, coalesce(nullif(i - 1, 0), ''), 's', iif(i = ?1, ?4, iif(i % 2, ?2, ?3)), i FROM n;
		INSERT INTO sessions (id, root, kind, title, head, state, updated) VALUES ('s', ?5, 'chat', 'long', ?1, '{}', 1)`,
		messages, stored(llm.User, "And what does this do?"), stored(llm.Assistant, reply), stored(llm.Assistant, lastWords), r.Project)
}

func (r *rig) storeUsage(requests int) {
	r.fill(counting+`INSERT INTO usage SELECT i, date('now', -(i % 700) || ' days'), 'p', 'model' || (i % 9), '/project' || (i % 31),
		'op' || (i % 23), 'done', 0, 9000, 6000, 300, 0, 0.01, 0.005 FROM n`, requests)
}

func BenchmarkResume(b *testing.B) {
	each(b, []int{20, 2_000}, func(r *rig, messages int) {
		r.storeChat(messages)
		r.measure("shown", func() {
			r.call("ChatResume", "")
			r.see(lastWords)
		})
	})
}

func BenchmarkUsage(b *testing.B) {
	each(b, []int{500, 500_000}, func(r *rig, requests int) {
		r.storeUsage(requests)
		r.measure("shown", func() {
			r.call("Usage", "all")
			r.see("Caching served")
		})
	})
}
