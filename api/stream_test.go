package api_test

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/platform/config"
)

type eventStream struct {
	t      *testing.T
	body   io.ReadCloser
	lines  *bufio.Scanner
	lastID string
}

// listen opens a stream and reads its opening frame.
func listen(t *testing.T, c caller, path string) *eventStream {
	t.Helper()
	resp := c.open("GET "+path, "") //nolint:bodyclose // closed with the test
	t.Cleanup(func() { resp.Body.Close() })
	if resp.StatusCode != 200 {
		t.Fatalf("%s: got %d", path, resp.StatusCode)
	}
	s := &eventStream{t: t, body: resp.Body, lines: bufio.NewScanner(resp.Body)}
	s.frame()
	return s
}

func (s *eventStream) frame() (data string, ok bool) {
	for s.lines.Scan() {
		switch name, value, _ := strings.Cut(s.lines.Text(), ": "); {
		case s.lines.Text() == "":
			return data, true
		case name == "id":
			s.lastID = value
		case name == "data":
			data += value
		}
	}
	return "", false
}

// await reads until a tweet with this text; a stream may repeat earlier ones.
func (s *eventStream) await(text string) {
	s.t.Helper()
	for {
		data, ok := s.frame()
		if !ok {
			s.t.Fatalf("the stream ended before %q", text)
		}
		var tweet struct{ Text string }
		if json.Unmarshal([]byte(data), &tweet) == nil && tweet.Text == text {
			return
		}
	}
}

func TestAStreamDeliversResumesAndDrains(t *testing.T) {
	t.Parallel()
	c := start(t, locked)
	admin, path := c.bearing(key), "/v1/users/bob/home/stream?access_token="+c.token("bob")
	admin.want(204, "PUT /v1/users/bob/following/ada", "")

	cut := listen(t, c, path)
	cut.body.Close()
	admin.tweet("ada", "missed")
	c.sync()
	stream := listen(t, c.with("Last-Event-ID", cut.lastID), path)
	stream.await("missed")

	const forged = "line\n\nevent: tweet\r\ndata: {}\n\n"
	admin.tweet("ada", forged)
	stream.await(forged)

	if err := c.server.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, stream.body); err != nil {
		t.Fatalf("the stream did not end cleanly: %v", err)
	}
}

func TestStreamsAreLimited(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { locked(s); s.MaxStreams = 17 })
	const path = "/v1/users/bob/home/stream"
	bob := c.bearing(c.token("bob"))
	for range 16 {
		listen(t, bob, path)
	}
	bob.want(429, "GET "+path, "")
	listen(t, c.bearing(key), path)
	c.bearing(key).want(503, "GET "+path, "")
}
