package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAReplyIsBounded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer  http.HandlerFunc
		timeout time.Duration
		reason  string
	}{
		"a redirect": {timeout: time.Hour, reason: "status 307", answer: func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/moved" {
				http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
			}
		}},
		"an endless body": {timeout: time.Hour, answer: func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		}},
		"huge headers": {timeout: time.Hour, reason: "headers exceeded", answer: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Padding", strings.Repeat("x", 2*maxReply))
		}},
		"silence": {timeout: 50 * time.Millisecond, reason: "no reply in time", answer: func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}},
		"a dropped connection": {timeout: time.Hour, reason: "EOF", answer: func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			receiver := httptest.NewServer(c.answer)
			defer receiver.Close()
			f := send(t.Context(), newClient(c.timeout), receiver.URL+"/a-token", []string{strings.Repeat("A", 32)}, "msg_1", []byte("{}"))
			if (f == nil) != (c.reason == "") || (f != nil && (!strings.Contains(f.reason, c.reason) || strings.Contains(f.reason, "a-token"))) {
				t.Errorf("got %+v, want %q", f, c.reason)
			}
		})
	}
}

func TestAConnectionThatTheReceiverClosedIsNoFailure(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); calls.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	}))
	defer receiver.Close()
	client := newClient(time.Hour)
	for range 2 {
		if f := send(t.Context(), client, receiver.URL, []string{testKey}, "msg_1", []byte("{}")); f != nil {
			t.Fatalf("got %+v", f)
		}
	}
}

// The specification's library both signs and verifies in the other tests, so this one follows its text instead.
func TestTheSignatureIsTheSpecifications(t *testing.T) {
	header := http.Header{}
	if err := sign(header, []string{"whsec_" + testKey, "whsec_" + testKey}, "msg_1", []byte("{}")); err != nil {
		t.Fatal(err)
	}
	mac := hmac.New(sha256.New, []byte("a key of thirty-two bytes, here."))
	mac.Write([]byte(header.Get("webhook-id") + "." + header.Get("webhook-timestamp") + ".{}"))
	if one := "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)); header.Get("webhook-signature") != one+" "+one {
		t.Errorf("got %v, want %s twice", header, one)
	}
}

func TestARoundObeysItsGravestReply(t *testing.T) {
	refused, silent, wait, gone := &failure{status: 500}, &failure{}, &failure{status: 429, retryAfter: time.Hour}, &failure{status: 410}
	for want, failures := range map[*failure][]*failure{silent: {refused, silent, refused}, wait: {silent, wait, silent}, gone: {wait, gone, wait}} {
		r := &round{}
		for _, f := range failures {
			r.recordOutcome(message{}, f)
		}
		if r.worst != want {
			t.Errorf("got %+v, want %+v", r.worst, want)
		}
	}
}

func TestARetryThatFailsAgainDelaysNoOtherMessage(t *testing.T) {
	r, h := &round{Service: &Service{opts: Options{Logger: slog.New(slog.DiscardHandler)}}}, &hook{}
	r.recordOutcome(message{attempts: 3}, &failure{status: 400})
	if r.recordFailure(h, time.Now()); h.retryAt != 0 {
		t.Error("the whole webhook rests")
	}
}
