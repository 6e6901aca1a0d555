package api

import (
	"github.com/trendline/trendline/internal/server/backend"
	"github.com/trendline/trendline/trending"
)

// RouteTable gives each route's query parameters, by "METHOD path".
func RouteTable() map[string][]string {
	h := &handlers{Backend: backend.Backend{Engine: &trending.Engine{}}}
	table := map[string][]string{}
	for _, r := range h.routes() {
		table[r.method+" "+r.path] = r.params
	}
	return table
}
