package harness

import (
	"net/http"
	"net/http/httputil"
	"net/url"
)

// TrinoGateway stands before one Trino as a gateway does before several clusters, at its least lucky: each statement
// goes to another cluster than the one that started its transaction. Requests that name a query find their way.
func TrinoGateway(address string) http.Handler {
	const transaction = "X-Trino-Transaction-Id"
	cluster := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/statement", func(w http.ResponseWriter, r *http.Request) {
		if id := r.Header.Get(transaction); id != "" && id != "NONE" {
			r.Header.Set(transaction, "00000000-0000-0000-0000-000000000000")
		}
		cluster.ServeHTTP(w, r)
	})
	routes.Handle("/v1/statement/{state}/{query}/", cluster)
	routes.Handle("/v1/query/{query}", cluster)
	return routes
}
