package compat

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// message is what a receiver gets. In a record, one without an ID may have any.
type message struct {
	ID   string         `json:"webhook_id"`
	Body map[string]any `json:"body"`
}

// deliver points a fixture's webhook at a receiver and resumes it. It returns the messages that were waiting.
func deliver(t *testing.T, i instance) []message {
	var mu sync.Mutex
	var got []message
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		m := message{ID: r.Header.Get(standardwebhooks.HeaderWebhookID)}
		body, err := io.ReadAll(r.Body)
		if err := errors.Join(err, verify(oldSecret, body, r.Header), verify(newSecret, body, r.Header), json.Unmarshal(body, &m.Body)); err != nil {
			t.Errorf("the message %s: %v", body, err)
		}
		mu.Lock()
		defer mu.Unlock()
		got = append(got, m)
	}))
	defer receiver.Close()
	succeed(t, i, call("PUT /v1/webhooks/app", `{"url": "`+receiver.URL+`", "paused": false}`))
	replay(t, i, []exchange{wanting(t, call("GET /v1/webhooks/app"), 200, `{"backlog": 0}`)})
	succeed(t, i, call("DELETE /v1/webhooks/app"))
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(got)
}

func verify(secret string, body []byte, header http.Header) error {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify(body, header)
}

// wantMessages checks that the webhook sends a record's messages, and no other event.
func wantMessages(t *testing.T, i instance, want []message) {
	t.Helper()
	if len(want) == 0 {
		return
	}
	got := deliver(t, i)
	matches := func(got, want message) bool {
		return (want.ID == "" || got.ID == want.ID) && covers(got.Body, want.Body)
	}
	for _, w := range want {
		if !slices.ContainsFunc(got, func(g message) bool { return matches(g, w) }) {
			t.Errorf("the webhook did not send %v", w)
		}
	}
	for _, g := range got {
		if !slices.ContainsFunc(want, func(w message) bool { return matches(g, w) }) {
			t.Errorf("the webhook also sent %v", g)
		}
	}
}
