name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        targets: [test vet lint race, integration]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install what the tests need, and run them
        env:
          TARGETS: ${{ matrix.targets }}
        # The scripts in .ci/tools install packages as root. Engines come from their official images, so the
        # private Docker daemon that .ci/lib.sh points to is not used.
        run: |
          sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash -euo pipefail -c '
            . .ci/lib.sh
            unset DOCKER_HOST
            git config --global --add safe.directory "$PWD"
            for tool in .ci/tools/*.sh; do . "$tool"; done
            make $TARGETS'
      - name: Hand the build cache back, so that it can be saved
        if: always()
        run: sudo chown -R "$USER" "$(go env GOCACHE)" "$(go env GOMODCACHE)"

  dist:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make dist
      - run: dist/assay-linux-amd64 check examples/shop
      - run: dist/assay-static-linux-amd64 lint examples/shop
      - run: docker build --build-arg VERSION="$(git describe --tags --always)" --tag assay .
      - run: docker run --rm --volume "$PWD:/project:ro" assay check examples/shop
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
