package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/trendline/trendline/internal/platform/fault"
)

// problem is the body of an RFC 9457 reply. It also serves as the error for statuses that have no fault.Kind,
// such as 401 and 429.
type problem struct {
	Status    int    `json:"status"`
	Title     string `json:"title"`
	Code      string `json:"code"`
	Detail    string `json:"detail"`
	RequestID string `json:"request_id"`
}

func (p *problem) Error() string { return p.Detail }

var statusOf = map[fault.Kind]int{
	fault.Invalid:     http.StatusUnprocessableEntity,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
	fault.NotFound:    http.StatusNotFound,
	fault.Forbidden:   http.StatusForbidden,
	fault.Conflict:    http.StatusConflict,
	fault.Unavailable: http.StatusServiceUnavailable,
}

func problemFor(err error) problem {
	var own *problem
	var known *fault.Error
	switch {
	case errors.As(err, &own):
		return *own
	case errors.As(err, &known):
		return problem{Status: statusOf[known.Kind], Code: string(known.Kind), Detail: known.Detail}
	}
	// Any other error comes from a dependency, and may quote its address.
	return problem{Status: http.StatusServiceUnavailable, Code: string(fault.Unavailable),
		Detail: "a dependency failed or took too long; the server's log has the cause under this request_id"}
}

func (c *call) refuse(p problem) {
	p.Title, p.RequestID = http.StatusText(p.Status), c.id
	switch p.Status {
	case http.StatusUnauthorized:
		c.Header("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		c.Header("Retry-After", "1")
	}
	body, _ := json.Marshal(p) // strings and an int always encode
	c.send(p.Status, "application/problem+json", append(body, '\n'))
}

func noRoute(c *call) error {
	if isPreflight(c) {
		return preflight(c)
	}
	return fault.NotFound.New("no route is at %.200q; /openapi.json lists them", c.Request.URL.Path)
}

func noMethod(c *call) error {
	if isPreflight(c) {
		return preflight(c)
	}
	return &problem{Status: http.StatusMethodNotAllowed, Code: "method_not_allowed",
		Detail: "this route takes " + c.Writer.Header().Get("Allow")}
}
