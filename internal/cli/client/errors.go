package client

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/trendline/trendline/internal/platform/printable"
)

// Problem is a server's refusal.
type Problem struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (p *Problem) Error() string {
	text := fmt.Sprintf("%s (HTTP %d)", printable.String(p.Detail), p.Status)
	if p.Status == http.StatusUnauthorized {
		text += ": give a server key in TRENDLINE_API_KEY or --api-key"
	}
	return text
}

func (c *Client) responseError(resp *http.Response) error {
	p := new(Problem)
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(p) != nil || p.Detail == "" {
		p.Detail = fmt.Sprintf("%s answered %q, and not as Trendline does; check --url", c.base, http.StatusText(resp.StatusCode))
		if to := resp.Header.Get("Location"); to != "" {
			p.Detail = fmt.Sprintf("%s redirects to %s; give that server as --url", c.base, to)
		}
	}
	p.Status = resp.StatusCode
	switch p.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &temporary{p, retryAfter(resp.Header)}
	}
	return p
}

// transportError explains a try that got no whole reply.
func (c *Client) transportError(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("cannot talk to %s: %w", c.base, err)
	}
	op, ok := errors.AsType[*net.OpError](err)
	if ok && op.Op == "dial" && !c.answered.Load() {
		return fmt.Errorf("no server answers at %s (%w): start one with `trendline serve`, or name yours with --url", c.base, op.Err)
	}
	if ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || c.answered.Load() {
		return &temporary{error: fmt.Errorf("no reply from %s: %w", c.base, err)}
	}
	return fmt.Errorf("cannot talk to %s (check --url): %w", c.base, err)
}
