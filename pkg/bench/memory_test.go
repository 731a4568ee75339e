package bench

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"aide/pkg/harness/script"
	"aide/pkg/llm"
)

func BenchmarkSessions(b *testing.B) {
	each(b, []int{100, 10_000}, func(r *rig, chats int) {
		r.fill(counting+`INSERT INTO sessions SELECT i, ?2, 'chat', 'topic ' || i || '.', i || '-3', '{}', i FROM n`, chats, r.Project)
		r.fill(counting+`INSERT INTO messages (id, parent, session, data, created)
			SELECT i || '-' || column1, iif(column1, i || '-' || (column1 - 1), ''), i, iif(i = 7 AND column1 = 3, ?4, iif(column1 % 2, ?3, ?2)), i
			FROM n CROSS JOIN (VALUES (0), (1), (2), (3))`,
			chats, stored(llm.User, "And what does this do?"), stored(llm.Assistant, reply), stored(llm.Assistant, "A lone walrus, 独."))
		for _, search := range []struct {
			label, words string
			first        int
		}{{"listed", "", chats}, {"rare", "walrus", 7}, {"common", "handler cache", chats}, {"short", "独", 7}} {
			r.measure(search.label, func() {
				r.call("ChatSessions", search.words)
				r.see(fmt.Sprintf("│topic %d.", search.first))
			})
			r.must(r.nvim.Type("q"))
		}
	})
}

func BenchmarkContextTree(b *testing.B) {
	each(b, []int{1_000, 100_000}, func(r *rig, files int) {
		for i := range files {
			r.write(fmt.Sprintf("part%d/unit%d/file%d.go", i%40, i%2000, i), "")
		}
		r.measure("opened", func() {
			r.call("Context", "")
			r.see("[ ] part0/")
		})
	})
}

// knowledge is thirty model-written entries, each with a question that it answers.
var knowledge = [][3]string{
	{"build", "The binary needs cgo for the parser, so cross-compiling takes a C toolchain for the target.", "why does cross-compiling for arm fail?"},
	{"build", "Generated protobuf files are committed; run make proto after changing a schema.", "I changed a protobuf message, what next?"},
	{"build", "The Docker image is distroless, so it has no shell to debug in.", "how do I get a shell in the container?"},
	{"build", "Dependencies are vendored, and CI fails when the vendor folder is stale.", "add a dependency on yaml"},
	{"build", "The version string is set by linker flags from the newest git tag.", "where does the version come from?"},
	{"database", "Migrations only ever add; a column is dropped two releases after its last use.", "drop the legacy_name column"},
	{"database", "Money is stored in cents as integers, never as floats.", "which type should a price field have?"},
	{"database", "Read replicas lag by up to five seconds, so read your own writes from the primary.", "a row is missing right after I write it"},
	{"database", "The orders table is partitioned by month, and queries must filter on created_at.", "this query on orders is slow"},
	{"database", "The connection pool holds twenty, and a transaction may not span a network call.", "we run out of connections under load"},
	{"api", "Lists are paginated by opaque cursor, with a limit of 200 items.", "add pagination to the invoices endpoint"},
	{"api", "Errors use the problem+json format with a stable code for clients.", "what should this handler return on an error?"},
	{"api", "Every POST takes an idempotency key, which is kept for a day.", "make the refund call idempotent"},
	{"api", "Rate limits are per tenant, by a token bucket in Redis.", "how is rate limiting done?"},
	{"api", "Webhooks are signed with HMAC and retried for three days with backoff.", "verify a webhook signature"},
	{"auth", "Sessions are opaque cookies that expire after twelve idle hours.", "users get logged out overnight, is the session expiring?"},
	{"auth", "Passwords are hashed with argon2id, and old bcrypt hashes upgrade at login.", "how are passwords hashed?"},
	{"auth", "Permissions are checked in the service layer, not in middleware.", "where do I check that the caller has permission?"},
	{"auth", "Service accounts use mutual TLS with certificates that rotate weekly.", "the certificate of the billing job was rejected"},
	{"auth", "Single sign-on supports OIDC only; SAML was declined.", "can a customer use SAML?"},
	{"testing", "Integration tests start Postgres themselves and need no running services.", "how do I run the integration tests?"},
	{"testing", "Time comes from an injected clock, so no test sleeps.", "this test sleeps and is flaky"},
	{"testing", "Golden files are refreshed with the update flag and reviewed in the diff.", "the golden output changed"},
	{"testing", "Fixtures are built by factories, not loaded from dumps.", "I need a fixture for a suspended tenant"},
	{"testing", "The payment gateway is faked by a local server that records calls.", "mock the payment gateway"},
	{"operations", "Releases go to the canary region first and bake for an hour.", "how do we release?"},
	{"operations", "Feature flags live in the config service and default to off.", "put this behind a flag"},
	{"operations", "Logs are structured, and must not hold email addresses.", "log the user who did this"},
	{"operations", "Background jobs run at least once, so each must be safe to repeat.", "the reminder job ran twice"},
	{"operations", "Backups are taken nightly and a restore is rehearsed each quarter.", "can we restore yesterday's data?"},
}

// BenchmarkKnowledge compares what is sent of thirty entries with the whole file, and counts how often the right one goes.
func BenchmarkKnowledge(b *testing.B) {
	each(b, []int{len(knowledge)}, func(r *rig, entries int) {
		var file strings.Builder
		for i, entry := range knowledge {
			if i == 0 || entry[0] != knowledge[i-1][0] {
				file.WriteString("\n## " + entry[0] + "\n\n")
			}
			file.WriteString("- " + entry[1] + "\n")
		}
		r.write(".ai/knowledge.md", file.String())
		block, sent, found := regexp.MustCompile(`(?s)<project_memory>.*</project_memory>`), 0, 0
		for i, entry := range knowledge {
			r.Model.Queue(script.Say("Noted."))
			r.call("ChatReset", "")
			r.call("Chat", entry[2])
			r.await("AideRequestFinished")
			notes := block.FindString(r.Model.Requests()[i].Text())
			if sent += len(notes); strings.Contains(notes, entry[1]) {
				found++
			}
		}
		r.ReportMetric(0, "ns/op")
		r.ReportMetric(100-100*float64(sent)/float64(entries*file.Len()), "saved-%")
		r.ReportMetric(100*float64(found)/float64(entries), "found-%")
	})
}
