package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

const (
	maxReply = 64 << 20
	// replyTimeout is above the longest that a server works on an exact count or a bulk request.
	replyTimeout = 5 * time.Minute
)

// Client calls one server. It is safe for concurrent use.
type Client struct {
	// RetryTimeout bounds the total time that one call waits between its tries.
	RetryTimeout time.Duration
	// OnRetry, if set, is called after each failed attempt that will be retried.
	OnRetry func(err error, wait time.Duration)

	base     string
	key      string
	http     *http.Client
	answered atomic.Bool
}

// request is one call. Its path is sent as it is, so ids in it must be escaped.
type request struct {
	method      string
	path        string
	query       url.Values
	contentType string // application/json when empty
	body        []byte
}

// New returns a client of the server at baseURL. The key may be empty.
func New(baseURL, key string) (*Client, error) {
	if !strings.Contains(baseURL, "://") {
		baseURL = "http://" + baseURL
	}
	u, err := url.Parse(baseURL)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("--url must look like http://127.0.0.1:8080, without a password or a query")
	}
	if key = strings.TrimSpace(key); strings.ContainsFunc(key, unicode.IsControl) {
		return nil, errors.New("the API key holds a control character")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 16
	transport.ResponseHeaderTimeout = replyTimeout
	return &Client{
		RetryTimeout: time.Minute,
		base:         strings.TrimRight(u.String(), "/"),
		key:          key,
		http: &http.Client{
			Transport: transport,
			// Following a redirect would turn a POST into a GET that stores nothing.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Close releases the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Get reads a JSON reply into out.
func (c *Client) Get(ctx context.Context, path string, query url.Values, out any) error {
	return c.do(ctx, request{method: http.MethodGet, path: path, query: query}, out)
}

// Send sends in as JSON and reads the reply into out. Either may be nil.
func (c *Client) Send(ctx context.Context, method, path string, in, out any) error {
	req := request{method: method, path: path}
	if in != nil {
		var err error
		if req.body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	return c.do(ctx, req, out)
}

// do makes a call and reads its JSON reply into out, which may be nil.
func (c *Client) do(ctx context.Context, req request, out any) error {
	var reply []byte
	err := c.retry(ctx, func(key string) error {
		body, err := c.try(ctx, req, key)
		if err != nil {
			return err
		}
		defer body.Close()
		if reply, err = io.ReadAll(io.LimitReader(body, maxReply)); err != nil {
			return c.transportError(err)
		}
		return nil
	})
	if err != nil || out == nil {
		return err
	}
	if err := json.Unmarshal(reply, out); err != nil {
		return fmt.Errorf("the reply from %s is not Trendline's (check --url): %w", c.base, err)
	}
	return nil
}

// open makes a call and returns the body of its reply, which the caller closes.
func (c *Client) open(ctx context.Context, req request) (body io.ReadCloser, err error) {
	err = c.retry(ctx, func(key string) error {
		body, err = c.try(ctx, req, key)
		return err
	})
	return body, err
}

func (c *Client) try(ctx context.Context, req request, idempotencyKey string) (io.ReadCloser, error) {
	r, err := http.NewRequestWithContext(ctx, req.method, c.base+req.path, bytes.NewReader(req.body))
	if err != nil {
		return nil, err
	}
	r.URL.RawQuery = req.query.Encode()
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	if req.contentType != "" {
		r.Header.Set("Content-Type", req.contentType)
	} else if req.body != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	if req.method == http.MethodPost {
		r.Header.Set("Idempotency-Key", idempotencyKey)
	}
	resp, err := c.http.Do(r)
	if err != nil {
		return nil, c.transportError(err)
	}
	c.answered.Store(true)
	if resp.StatusCode >= 300 {
		defer resp.Body.Close()
		return nil, c.responseError(resp)
	}
	return resp.Body, nil
}
