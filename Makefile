VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD   := go build -ldflags '-s -w -X main.release=$(VERSION)'
RELEASE := trendline-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
DIST    ?= dist
# These shorten a first build: no debug information, none of gin's MessagePack support, which
# Trendline does not use, and fewer garbage collections in the compiler. The tests' own builds inherit them.
# The user's flags come last, so that they win.
export GOFLAGS := -gcflags=all=-dwarf=false -tags=nomsgpack '-toolexec=env GOGC=400' $(shell go env GOFLAGS)
# make lint runs go vet.
TEST    := go test -count=1 -timeout 30m -vet=off
# SQLite's translated C is left out of the race detector, which slows it greatly. Other libraries must stay in:
# the linker may take their copies of sync's generic code, and the detector then reports false races.
RACE    := -race -gcflags=modernc.org/...=-d=checkptr=0 -gcflags=modernc.org/sqlite/lib=-race=false
# The packages whose tests are run again on other Redis servers.
ON_REDIS := ./api ./trending ./timeline/... ./internal/platform/redisconn ./test/faults
# Tools from conda-forge come last, after the system's own.
export PATH := $(PATH):$(CURDIR)/.tools/lint/bin:$(CURDIR)/.tools/compose/bin:$(CURDIR)/.tools/node/bin:$(CURDIR)/.tools/shellcheck/bin
# This Redis is installed only where the system's is missing or too old, so it comes first.
export PATH := $(CURDIR)/.tools/redis/bin:$(PATH):$(CURDIR)/.tools/prometheus/bin
# Outside CI, a test whose server could not be installed is skipped.
INSTALL := $(if $(filter true,$(CI)),,-)scripts/install.sh

.PHONY: run build test test-race test-scale test-release test-citus soak bench lint dist

run: build ## Serve on 127.0.0.1:8080, with SQLite and a private Redis.
	-@scripts/install.sh redis
	@exec bin/trendline serve $(ARGS)

build: ## Build bin/trendline.
	-@scripts/install.sh gcc
	$(BUILD) -o bin/trendline ./cmd/trendline

test: ## Run all but the long tests, on real Redis, PostgreSQL and Chromium.
	$(INSTALL) gcc redis postgres sqlite3 chromium ps
	$(TEST) -short -p 3 $$(go list ./... | grep -v /bench/)

test-race: ## Run the same tests and the long ones, with the race detector.
	$(INSTALL) gcc redis postgres sqlite3 chromium ps
	$(TEST) $(RACE) ./...

test-scale: ## Test Cluster, Sentinel, hosted PostgreSQL, proxies, Kafka, S3 and Spark; then what uses Redis on Redis 8 and Valkey.
	scripts/install.sh gcc redis postgres sqlite3 chromium ps kcat s3 spark redis8 valkey
	scripts/install.sh nginx traefik compose pgbouncer
	$(TEST) -p 1 -tags nomsgpack,scale -run TestScale $$(git grep -l '^func TestScale' | xargs -n1 dirname | sort -u | sed 's|^|./|')
	TRENDLINE_TEST_REDIS=$(CURDIR)/.tools/redis8/bin/redis-server $(TEST) -skip TestRealTimelines $(ON_REDIS)
	TRENDLINE_TEST_REDIS=$(CURDIR)/.tools/valkey/bin/valkey-server $(TEST) -skip TestRealTimelines $(ON_REDIS)

test-release: ## Test the commands of the README and the guides, the archive, go install, the libraries from outside and a generated client.
	scripts/install.sh gcc redis curl jq openssl
	$(TEST) -tags nomsgpack,release -run TestRelease ./test/program

test-citus: ## Run the timelines' model tests on a coordinator with two workers. Needs an installed Citus, so CI leaves it out.
	scripts/install.sh gcc redis postgres
	TRENDLINE_TEST_CITUS=1 $(TEST) -v -p 1 -tags citus -run '^(TestCitus|TestPromises$$|TestPrivate$$)' -skip '/sqlite|//sqlite' ./timeline ./test/private ./test/hosting ./internal/webhook

soak: ## Inject 1,000 faults, and check that memory and goroutines stay level.
	scripts/install.sh redis postgres
	go test -count=1 -timeout 0 -v -tags soak -run TestSoak ./test/faults

bench: ## Measure each figure beside its baseline. BENCH=Ingest picks some.
	scripts/install.sh gcc redis postgres
	go test -p 1 -timeout 2h -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./bench/...
	go -C bench/peers test -timeout 1h -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./...

lint: ## Vet and lint Go, shell and Lua; check the page's types, the compose file and the alert rules.
	scripts/install.sh gcc golangci-lint shellcheck luacheck npx compose promtool
	go mod tidy -diff
	go vet -tags scale,soak,release,citus ./...
	go vet -tags noduckdb ./internal/counting/exact ./cmd/...
	golangci-lint run ./...
	cd bench/peers && go vet ./... && golangci-lint run ./...
	shellcheck .ci/run scripts/*.sh
	luacheck -q .
	promtool test rules deploy/alerts_test.yml
	npx -y -p typescript@5.9.3 tsc -p internal/dashboard/jsconfig.json
	TRENDLINE_API_KEYS=x POSTGRES_PASSWORD=x $$(command -v docker-compose || echo docker compose) --profile scale config --quiet

dist: build ## Build a release archive in dist/.
	rm -rf $(DIST)/$(RELEASE) && mkdir -p $(DIST)/$(RELEASE)/scripts/lua
	cp -R bin/trendline README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs deploy $(DIST)/$(RELEASE)
	cp scripts/lua/*.lua $(DIST)/$(RELEASE)/scripts/lua
	tar -C $(DIST) -czf $(DIST)/$(RELEASE).tar.gz $(RELEASE)
	rm -r $(DIST)/$(RELEASE)
