VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
HOST_PLATFORM = $(shell go env GOOS)/$(shell go env GOARCH)
# The static binary needs no C compiler, so it can be built for any platform: STATIC_PLATFORMS="linux/arm64 darwin/arm64".
STATIC_PLATFORMS ?= $(HOST_PLATFORM)
DIST_FLAGS ?= -trimpath
DIST_BUILD = go build -tags $(TAGS) $(DIST_FLAGS) -ldflags '-s -w -X github.com/assay-sql/assay/internal/cli.version=$(VERSION)'
SHA256 = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: dist

dist: ## dist/: the full binary, a static one without DuckDB, and their checksums
	rm -rf dist
	CGO_ENABLED=1 $(DIST_BUILD) -o dist/assay-$(subst /,-,$(HOST_PLATFORM))$(shell go env GOEXE) ./cmd/assay
	for platform in $(STATIC_PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		CGO_ENABLED=0 $(DIST_BUILD) -o dist/assay-static-$$GOOS-$$GOARCH$$(go env GOEXE) ./cmd/assay || exit; \
	done
	cd dist && $(SHA256) assay-* >SHA256SUMS
