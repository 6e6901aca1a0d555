package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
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
