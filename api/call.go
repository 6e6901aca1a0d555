package api

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"go.opentelemetry.io/otel/trace"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/tracing"
)

const (
	requestTimeout    = 30 * time.Second // for a request's work, not counting the time to read its body
	writeTimeout      = 30 * time.Second // for a client to take one piece of a streamed reply
	maxIdempotencyKey = 255
	jsonType          = "application/json"
)

var requestIDPattern = regexp.MustCompile(`^[A-Za-z0-9_.:=-]{1,128}$`)

// call is the state of one request. Handlers read the request and write the reply through it.
type call struct {
	*gin.Context
	h      *handlers
	root   context.Context // the request's context, with its trace
	ctx    context.Context // root, with the time limit of the work
	cancel context.CancelFunc
	id     string
	caller access.Caller
	query  url.Values
	buffer bodyBuffer
	trace  tracing.Trace
	span   trace.Span // nil while tracing is off
	err    error
}

func newCall(h *handlers, g *gin.Context) *call {
	id := g.GetHeader("X-Request-Id")
	if id == "" || !requestIDPattern.MatchString(id) {
		id = strconv.FormatUint(rand.Uint64()|1<<63, 16)
	}
	header := g.Writer.Header()
	header["X-Request-Id"] = []string{id}
	header["X-Content-Type-Options"] = []string{"nosniff"}
	return &call{Context: g, h: h, root: g.Request.Context(), ctx: g.Request.Context(), cancel: func() {}, id: id}
}

// restartTimeout gives the work requestTimeout from now.
func (c *call) restartTimeout() { c.limitWork(requestTimeout) }

func (c *call) limitWork(timeout time.Duration) {
	c.cancel()
	c.ctx, c.cancel = context.WithTimeout(c.root, timeout)
}

// headersOnly reports whether the method is HEAD. Only handlers that stream or run for long need to check,
// since net/http drops the body of a reply to HEAD.
func (c *call) headersOnly() bool { return c.Request.Method == http.MethodHead }

// param returns a segment of the path, unescaped.
func (c *call) param(name string) string {
	value, _ := url.PathUnescape(c.Param(name)) // net/http has refused bad escapes
	return value
}

// idempotencyKey returns the request's Idempotency-Key prefixed with the caller's user id, so that no user
// can replay or use up another's key. All server keys have the same empty prefix, so a retry is still
// recognized after the server key has been rotated.
func (c *call) idempotencyKey() (string, error) {
	key := c.GetHeader("Idempotency-Key")
	if key == "" {
		return "", nil
	}
	if len(key) > maxIdempotencyKey {
		return "", fault.Invalid.New("Idempotency-Key: longer than %d bytes", maxIdempotencyKey)
	}
	return c.caller.User + "\n" + key, nil
}

func (c *call) reply(status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		c.send(status, jsonType, append(body, '\n'))
	}
	return err
}

// ok answers 200 with value as JSON, or returns err if that is not nil.
func (c *call) ok(value any, err error) error {
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, value)
}

func (c *call) send(status int, contentType string, body []byte) {
	header := c.Writer.Header()
	header["Content-Type"] = []string{contentType}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	c.Writer.WriteHeader(status)
	_, _ = c.Writer.Write(body) // fails only when the client has gone
}

// noContent answers 204, unless err says that the change failed.
func (c *call) noContent(err error) error {
	if err == nil {
		c.Status(http.StatusNoContent)
	}
	return err
}

// extendWriteDeadline gives the client writeTimeout from now to read the reply.
func (c *call) extendWriteDeadline() { c.setWriteDeadline(time.Now().Add(writeTimeout)) }

// setWriteDeadline sets the deadline for writing the reply. The zero time means no deadline.
func (c *call) setWriteDeadline(deadline time.Time) {
	_ = http.NewResponseController(c.Writer).SetWriteDeadline(deadline)
}
