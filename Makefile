# Without this, Snowflake's driver probes cloud metadata addresses on its first connection.
export SNOWFLAKE_DISABLE_PLATFORM_DETECTION := true

ENGINES ?= all
VERSIONS ?= postgres=14 postgres=18 mysql=8.0.25 mysql=8.0.33 mysql=9.6 mariadb
# This leaves out a native library of Snowflake's driver that assay never loads, and that slows start-up.
TAGS := minicore_disabled

.PHONY: build test race integration versions lint vet bench

build: ## bin/assay
	go build -tags $(TAGS) -o bin/assay ./cmd/assay

test: ## what needs no server, but for the slowest tests on DuckDB
	go test -short ./...

race: ## the packages that run things side by side, under the race detector
	go test -race . ./runner ./runner/trino ./internal/...

integration: ## the same cases on real servers, in containers; ENGINES=postgres,clickhouse picks some
	ASSAY_TEST_ENGINES=$(ENGINES) go test -count=1 -timeout 15m -parallel 4 ./integration/... $(ARGS)

versions: ## the integration tests on the oldest and newest servers that .ci/engines can install; VERSIONS picks some
	@status=0; for version in $(VERSIONS); do \
		echo "== $$version"; \
		(settings=$$(.ci/engines $$version pgbouncer old_postgres) && eval "$$settings" && \
			$(MAKE) integration ENGINES=$${version%=*}) || status=1; \
	done; exit $$status

lint:
	golangci-lint run ./...

vet:
	go vet ./...

bench: build ## assay against the SQL that its peers send; ARGS=-h lists the options
	ASSAY_TEST_ENGINES=$(ENGINES) go run ./integration/bench -assay bin/assay $(ARGS)

include $(wildcard *.mk)
