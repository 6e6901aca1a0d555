package compat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
)

// writeRecord opens a copy of a new fixture, and adds its exports and replies to its folder.
func writeRecord(t *testing.T, dir string) {
	r := record{Now: fixtureTime.Add(time.Minute), Unfinished: true}
	site := load(t, dir)
	site.Now = startingAt(r.Now)
	i := startLocal(t, site, "all")
	settle(t, i)

	testserver.Must(t, os.Mkdir(filepath.Join(dir, "exports"), 0o755))
	for n, kind := range exportKinds {
		runCommand(t, "export", kind, "--url", i.URL, "--api-key", localKey, "-o", filepath.Join(dir, "exports", fmt.Sprintf("%02d-%s.jsonl", n+1, kind)))
	}
	for _, e := range slices.Concat(archived, logged, unread) {
		if e.Key != "" || strings.Contains(e.Path, "source=") {
			r.Retries = append(r.Retries, succeed(t, i, e)...)
		}
	}
	rec := newRecorder(t, i)
	for _, s := range exported {
		e := rec.take(s)
		e.Exported = true
		r.Reads = append(r.Reads, e)
	}
	for _, s := range stored {
		r.Reads = append(r.Reads, rec.take(s))
	}
	for _, s := range loose {
		e := rec.take(s)
		r.Reads = append(r.Reads, wanting(t, e, e.Status, s.want))
	}
	for _, m := range deliver(t, i) {
		if m.Body["type"] == "notification.created" { // The consumer's batches decide when these are queued.
			m.ID = ""
			delete(m.Body, "timestamp")
		}
		r.Messages = append(r.Messages, m)
	}
	for _, s := range takenBack {
		r.TakenBack = append(r.TakenBack, rec.take(s))
	}
	testserver.Must(t, os.WriteFile(filepath.Join(dir, "replies.json"), r.encode(t), 0o644))
}

// encode gives each request and each message a line, which takes half the room of indented JSON.
func (r record) encode(t *testing.T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	testserver.Must(t, encoder.Encode(r))
	return []byte(strings.NewReplacer(`{"method":`, "\n"+`{"method":`, `{"webhook_id":`, "\n"+`{"webhook_id":`).Replace(text.String()))
}

// recorder takes the replies of a new fixture, and checks each against its step.
type recorder struct {
	t *testing.T
	i instance
	// names has the external id of each tweet that is a key in the trends.
	names map[string]string
}

func newRecorder(t *testing.T, i instance) recorder {
	r := recorder{t: t, i: i, names: map[string]string{}}
	for _, name := range []string{"moon", "tokyo"} {
		found := succeed(t, i, call("GET /v1/tweets/ext:"+name))[0]
		r.names[fmt.Sprint(found.Reply.(map[string]any)["id"])] = name
	}
	return r
}

func (r recorder) take(s step) exchange {
	e := succeed(r.t, r.i, call(s.route))[0]
	if e.Method != "GET" {
		settle(r.t, r.i)
		return e
	}
	e.Exact = strings.HasSuffix(e.Path, "exact=true")
	reply := e.Reply.(map[string]any)
	if !strings.HasPrefix(s.want, "{") {
		if got := r.outline(reply); got != s.want {
			r.t.Errorf("%s:\n got %q\nwant %q", s.route, got, s.want)
		}
	} else if !covers(reply, wanting(r.t, e, e.Status, s.want).Reply) {
		r.t.Errorf("%s:\n got %v\nwant %s", s.route, reply, s.want)
	}
	// A poll id is opaque, the room follows a default, and the backlog depends on the consumers' batches.
	for _, name := range []string{"poll_id", "room", "backlog"} {
		delete(reply, name)
	}
	items, _ := reply["items"].([]any)
	for _, item := range items {
		if item, ok := item.(map[string]any); ok {
			delete(item, "item") // It may be any spelling that people used.
		}
	}
	return e
}

// outline lists the entries of a reply's only list: a tweet by its external id, and an item with its count.
func (r recorder) outline(reply map[string]any) string {
	var entries []string
	for _, member := range reply {
		list, _ := member.([]any)
		for _, entry := range list {
			entries = append(entries, r.name(entry))
		}
	}
	return strings.Join(entries, " ")
}

func (r recorder) name(entry any) string {
	object, ok := entry.(map[string]any)
	switch {
	case !ok:
		return fmt.Sprint(entry)
	case object["key"] != nil:
		key := fmt.Sprint(object["key"])
		return fmt.Sprint(cmp.Or(r.names[key], key), "=", object["approx_count"])
	case object["retweet_of"] != nil:
		return "retweet:" + r.name(object["retweet_of"])
	}
	return fmt.Sprint(object["external_id"])
}
