package client

import (
	"bytes"
	"context"
	"crypto/rand"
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

// JSONLines is the content type of bulk bodies.
const JSONLines = "application/x-ndjson"

const (
	maxReply = 64 << 20
	// replyTimeout is above the longest that a server works on an exact count or a bulk request.
	replyTimeout = 5 * time.Minute
)

// Client calls one server. It is safe for concurrent use.
type Client struct {
	// Patience is the most that one call waits between its tries, in all.
	Patience time.Duration
	// OnRetry, when set, hears of each failed try that another will follow.
	OnRetry func(err error, wait time.Duration)

	base     string
	key      string
	http     *http.Client
	sleep    func(context.Context, time.Duration) error
	answered atomic.Bool
}

// Request is one call. Path is sent as it is, so ids in it must be escaped.
type Request struct {
	Method      string
	Path        string
	Query       url.Values
	ContentType string // application/json when empty
	Body        []byte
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
		Patience: time.Minute,
		base:     strings.TrimRight(u.String(), "/"),
		key:      key,
		sleep:    sleep,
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
	return c.Do(ctx, Request{Method: http.MethodGet, Path: path, Query: query}, out)
}

// Send sends in as JSON and reads the reply into out. Either may be nil.
func (c *Client) Send(ctx context.Context, method, path string, in, out any) error {
	req := Request{Method: method, Path: path}
	if in != nil {
		var err error
		if req.Body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	return c.Do(ctx, req, out)
}

// Do makes a call and reads its JSON reply into out, which may be nil.
func (c *Client) Do(ctx context.Context, req Request, out any) error {
	var reply []byte
	err := c.retry(ctx, func(key string) error {
		body, err := c.try(ctx, req, key)
		if err != nil {
			return err
		}
		defer body.Close()
		if reply, err = io.ReadAll(io.LimitReader(body, maxReply)); err != nil {
			return c.lost(err)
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

// Open makes a call and returns the body of its reply, which the caller closes.
func (c *Client) Open(ctx context.Context, req Request) (body io.ReadCloser, err error) {
	err = c.retry(ctx, func(key string) error {
		body, err = c.try(ctx, req, key)
		return err
	})
	return body, err
}

func (c *Client) retry(ctx context.Context, try func(idempotencyKey string) error) error {
	key, backoff := rand.Text(), 100*time.Millisecond
	for waited := time.Duration(0); ; backoff = min(2*backoff, 5*time.Second) {
		err := try(key)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var passing *temporary
		if !errors.As(err, &passing) {
			return err
		}
		wait := max(backoff, passing.after)
		if waited += wait; waited > c.Patience {
			return passing.error
		}
		if c.OnRetry != nil {
			c.OnRetry(passing.error, wait)
		}
		if err := c.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (c *Client) try(ctx context.Context, req Request, idempotencyKey string) (io.ReadCloser, error) {
	r, err := http.NewRequestWithContext(ctx, req.Method, c.base+req.Path, bytes.NewReader(req.Body))
	if err != nil {
		return nil, err
	}
	r.URL.RawQuery = req.Query.Encode()
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	if req.ContentType != "" {
		r.Header.Set("Content-Type", req.ContentType)
	} else if req.Body != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	if req.Method == http.MethodPost {
		r.Header.Set("Idempotency-Key", idempotencyKey)
	}
	resp, err := c.http.Do(r)
	if err != nil {
		return nil, c.lost(err)
	}
	c.answered.Store(true)
	if resp.StatusCode >= 300 {
		defer resp.Body.Close()
		return nil, c.refusal(resp)
	}
	return resp.Body, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
