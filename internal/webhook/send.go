package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	// requestTimeout covers a request from its dial to the end of its reply.
	requestTimeout = 15 * time.Second
	// maxReply bounds a reply's headers, and also what is read of its body.
	maxReply = 64 << 10
)

func newClient(timeout time.Duration) *http.Client {
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSHandshakeTimeout: timeout, DisableCompression: true, MaxResponseHeaderBytes: maxReply,
			MaxIdleConnsPerHost: requestsAtOnce, IdleConnTimeout: time.Minute,
		},
	}
}

// failure is why a receiver did not take a message.
type failure struct {
	// reason holds neither the URL, which may have a token in it, nor the reply's body.
	reason string
	// status is 0 if there was no reply.
	status     int
	retryAfter time.Duration
}

// needsCooldown reports whether the receiver as a whole is failing, and not just refusing one message. It is
// false for nil.
func (f *failure) needsCooldown() bool {
	if f == nil {
		return false
	}
	switch f.status {
	case 0, http.StatusGone, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return f.retryAfter > 0
}

// isWorseThan reports whether f should replace other, which may be nil, as a round's worst failure. A 410 is the
// worst, then the longest Retry-After, then any other failure that needs a cooldown.
func (f *failure) isWorseThan(other *failure) bool {
	if !other.needsCooldown() {
		return true
	}
	return other.status != http.StatusGone && (f.status == http.StatusGone || f.retryAfter > max(other.retryAfter, 0))
}

// send makes one attempt at a message. It returns nil if the receiver took it.
func send(ctx context.Context, client *http.Client, address string, secrets []string, id string, body []byte) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err == nil {
		err = sign(request.Header, secrets, id, body)
	}
	if err != nil {
		return noReply(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Trendline")
	// With this entry, which is not sent, net/http tries again when the receiver has just closed an idle connection.
	request.Header["Idempotency-Key"] = nil
	reply, err := client.Do(request)
	if err != nil {
		return noReply(err)
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReply) // The status decides. Reading only lets the connection be used again.
	if reply.StatusCode/100 == 2 {
		return nil
	}
	f := &failure{reason: fmt.Sprint("status ", reply.StatusCode), status: reply.StatusCode, retryAfter: retryAfter(reply.Header.Get("Retry-After"))}
	if reply.StatusCode/100 == 3 {
		f.reason += ": redirects are not followed, so give the final URL"
	}
	return f
}

// sign stamps a request with the real time, since the receiver compares it with its own clock.
func sign(header http.Header, secrets []string, id string, body []byte) error {
	now, signatures := time.Now(), make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err == nil {
			signatures[i], err = signer.Sign(id, now, body)
		}
		if err != nil {
			return err
		}
	}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}

func noReply(err error) *failure {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		if withURL.Timeout() {
			return &failure{reason: "no reply in time"}
		}
		err = withURL.Err
	}
	// The error may quote bytes of the receiver's, which PostgreSQL would refuse as text.
	return &failure{reason: strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.200s", err), "\x00", ""), "")}
}

// retryAfter reads that header, which holds seconds or a date. It returns 0 or less for anything else.
func retryAfter(value string) time.Duration {
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32)
	return time.Duration(seconds) * time.Second
}
