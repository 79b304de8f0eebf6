FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN go build -trimpath -ldflags "-s -w -X github.com/assay-sql/assay/internal/cli.version=${VERSION}" -o /assay ./cmd/assay

# DuckDB needs the C and C++ libraries, which this image adds to the certificates and little else.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /assay /usr/local/bin/assay
WORKDIR /project
ENTRYPOINT ["/usr/local/bin/assay"]
