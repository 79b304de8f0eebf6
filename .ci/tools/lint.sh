conda lint golangci-lint=2.12.2
export PATH=$PATH:$cache/lint/bin
