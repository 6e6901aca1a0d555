package api

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	// The last three are those that OpenTelemetry's browser library adds to each request.
	allowedHeaders = "Authorization, Cache-Control, Content-Encoding, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Request-Id, " +
		"traceparent, tracestate, baggage"
	exposedHeaders = "ETag, RateLimit, RateLimit-Policy, RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset, Retry-After, X-Request-Id"
)

func parseOrigins(list []string, open bool) (map[string]bool, error) {
	origins := map[string]bool{}
	for _, origin := range list {
		origin = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(origin), "/"))
		if origin == "*" && open {
			return nil, errors.New("TRENDLINE_CORS_ORIGINS: * needs TRENDLINE_API_KEYS, or any web page could use this server")
		}
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || u.Scheme+"://"+u.Host != origin || strings.Contains(origin, "*")) {
			return nil, fmt.Errorf("TRENDLINE_CORS_ORIGINS: %q is not an origin such as https://app.example.com", origin)
		}
		origins[origin] = true
	}
	return origins, nil
}

// checkOrigin adds the CORS headers for an origin that is listed. A server without keys is protected only by
// listening on loopback, so it also refuses requests from other sites' pages, and host names that someone has
// pointed at loopback (DNS rebinding).
func (h *handlers) checkOrigin(c *call) error {
	origin := c.GetHeader("Origin")
	listed := origin != "" && (h.origins[origin] || h.origins["*"])
	if len(h.origins) > 0 {
		c.Header("Vary", "Origin")
	}
	if listed {
		c.Header("Access-Control-Allow-Origin", origin)
		c.Header("Access-Control-Expose-Headers", exposedHeaders)
	}
	if !h.Verifier.Open() {
		return nil
	}
	host := c.Request.Host
	if !access.Loopback((&url.URL{Host: host}).Hostname()) {
		return fault.Forbidden.New("Host: a server without keys answers to localhost only; set TRENDLINE_API_KEYS")
	}
	if origin != "" && !listed && origin != "http://"+host && origin != "https://"+host {
		return errForeignOrigin
	}
	return nil
}

var errForeignOrigin = fault.Forbidden.New("Origin: not in TRENDLINE_CORS_ORIGINS")

func isPreflight(c *call) bool {
	return c.Request.Method == http.MethodOptions && c.GetHeader("Access-Control-Request-Method") != ""
}

func preflight(c *call) error {
	if c.Writer.Header().Get("Access-Control-Allow-Origin") == "" {
		return errForeignOrigin
	}
	c.Header("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE")
	c.Header("Access-Control-Allow-Headers", allowedHeaders)
	c.Header("Access-Control-Max-Age", "7200")
	return c.noContent(nil)
}
