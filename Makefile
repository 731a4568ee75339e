# Tests run with a scratch HOME, where Go would otherwise have no caches.
TEST_ENV = export GOCACHE="$$(go env GOCACHE)" GOMODCACHE="$$(go env GOMODCACHE)"
FIND_NVIM = AIDE_NVIM="$$(.ci/tool nvim)" && export AIDE_NVIM

.PHONY: build bench dist test test-live test-recordings lint generate run

# The rename keeps a running host's file intact, and leaves bin/aide newer than every source.
build:
	go build $(BUILD_FLAGS) -trimpath -ldflags '-s -w' -o bin/aide.tmp.$$$$ ./cmd/aide && mv -f bin/aide.tmp.$$$$ bin/aide

test: build
	.ci/tool gopls >/dev/null
	$(TEST_ENV) && $(FIND_NVIM) && go test -count=1 -timeout 30m ./...

test-live: build
	$(TEST_ENV) && $(FIND_NVIM) && go test -count=1 -timeout 30m -tags live ./...

test-recordings:
	@test -d "$$AIDE_RECORDINGS" || { echo "Set AIDE_RECORDINGS to a folder of recorded streams." >&2; exit 1; }
	AIDE_RECORDINGS="$$(cd "$$AIDE_RECORDINGS" && pwd)" go test -count=1 -tags recordings ./pkg/provider/...

# BENCH picks benchmarks by name, as in `make bench BENCH=Resume`.
BENCH = .
bench: build
	$(TEST_ENV) && $(FIND_NVIM) && go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -p 1 -timeout 30m ./pkg/bench ./pkg/index

# The archive has no Go sources, so the plugin never takes its host for stale.
DIST = dist
dist: build
	stage="$$(mktemp -d)" && mkdir -p "$$stage/aide.nvim/bin" "$(DIST)" && \
	cp -R lua plugin rplugin doc README.md CHANGELOG.md "$$stage/aide.nvim" && cp bin/aide "$$stage/aide.nvim/bin" && \
	tar -czf "$(DIST)/aide.nvim-$$(go env GOOS)-$$(go env GOARCH).tar.gz" -C "$$stage" aide.nvim && rm -r "$$stage"

lint:
	.ci/lint

generate:
	go generate ./...

run: build
	go build -o bin/demo ./cmd/demo
	@$(FIND_NVIM) && bin/demo
