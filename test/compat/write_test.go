package compat

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

var write = flag.String("write", "", "write fixtures to this folder under testdata")

var fixtureTime = time.Date(2026, 3, 19, 18, 30, 0, 0, time.UTC)

func post(path, key, body string) exchange {
	return exchange{Method: "POST", Path: path, Key: key, Body: body}
}

// archived is written before the log is moved into Parquet, and logged after.
var (
	archived = []exchange{
		{Method: "PUT", Path: "/v1/users/ada/following/bo"},
		{Method: "PUT", Path: "/v1/users/ada/following/cy"},
		{Method: "PUT", Path: "/v1/users/ada/following/007"},
		{Method: "PUT", Path: "/v1/users/bo/following/ada"},
		{Method: "PUT", Path: "/v1/users/ada/mutes/007"},
		{Method: "PUT", Path: "/v1/users/bo/blocks/cy"},
		{Method: "PUT", Path: "/v1/blocklist?category=video&item=spam"},
		post("/v1/tweets", "k1", `{"user_id": "bo", "text": "Moon sighted #Eid", "external_id": "moon", "metadata": {"lang": "en"},
			"media": [{"url": "https://example.com/moon.jpg", "type": "image", "alt": "A crescent"}]}`),
		post("/v1/tweets", "k2", `{"user_id": "cy", "text": "今日は東京へ行く #東京 #eid", "created_at": "2026-03-18T09:00:00Z"}`),
		post("/v1/tweets", "k3", `{"user_id": "cy", "text": "Years ago #History", "created_at": "2019-05-01T12:00:00Z"}`),
		post("/v1/tweets", "", `{"user_id": "007", "text": "Muted #Eid"}`),
		post("/v1/tweets", "", `{"user_id": "bo", "text": "A mistake #Oops", "external_id": "oops"}`),
		post("/v1/events", "k4", `[{"type": "video", "item_id": "v1", "count": 5, "user_id": "ada"}, {"type": "video", "item_id": "spam", "count": 99},
			{"type": "video", "item_id": "v2", "count": 3, "timestamp": "2026-03-17T10:15:00Z"}, {"type": "video", "item_id": "v3", "timestamp": "2025-01-01T00:00:00Z"}]`),
	}
	logged = []exchange{
		{Method: "DELETE", Path: "/v1/tweets/ext:oops"},
		post("/v1/tweets/ext:moon/retweets", "k5", `{"user_id": "ada"}`),
		post("/v1/tweets", "k6", `{"user_id": "ada", "text": "বিজ্ঞান #বিজ্ঞান #Eid"}`),
		post("/v1/events", "k7", `[{"type": "video", "item_id": "v1", "count": 2, "user_id": "bo"}, {"type": "video", "item_id": "a}:b"}]`),
		post("/v1/import/events?source=views&first_row=0", "", `{"type": "video", "item_id": "v2"}`),
	}
)

const (
	lastMinutes = "start=2026-03-19T18:00:00Z&end=2026-03-19T18:31:00Z"
	lastDays    = "start=2026-03-16T00:00:00Z&end=2026-03-19T18:31:00Z"
	allTime     = "start=2019-01-01T00:00:00Z&end=2026-03-19T18:31:00Z&exact=true"
)

// counts are worked out by hand from the writes, so that no wrong reply is kept.
var counts = [][2]string{
	{"category=video&" + lastMinutes, "v1=7 a}:b=1 v2=1"},
	{"category=video&" + lastDays, "v1=7 v2=4 a}:b=1"},
	{"category=video&" + allTime, "v1=7 v2=4 a}:b=1 v3=1"},
	{"category=hashtag&" + lastMinutes, "eid=3 বিজ্ঞান=1"},
	{"category=hashtag&" + lastDays, "eid=4 বিজ্ঞান=1 東京=1"},
	{"category=hashtag&" + allTime, "eid=4 history=1 বিজ্ঞান=1 東京=1"},
}

var reads = []string{
	"/v1/users/ada/home", "/v1/users/bo/home", "/v1/users/cy/tweets", "/v1/users/ada", "/v1/users/ada/following", "/v1/users/ada/followers",
	"/v1/users/ada/mutes", "/v1/users/bo/blocks", "/v1/tweets/ext:moon", "/v1/tweets?ids=ext:oops",
	"/v1/search?q=moon", "/v1/search?q=%E4%BA%AC", "/v1/search?q=%23eid", "/v1/search?q=mistake",
	"/v1/categories", "/v1/blocklist?category=video", "/v1/topk?category=retweet&" + lastMinutes,
}

func writeFixtures(t *testing.T, dir string) {
	if !exact.Available {
		t.Fatal("fixtures are written by a build with DuckDB")
	}
	for name, store := range stores {
		t.Run("write/"+name, func(t *testing.T) {
			site := rig.NewSite(t, store.create(t), testserver.StartRedis(t).URL())
			site.Now = startingAt(fixtureTime)
			i := site.StartWithClock(site.Now)
			r := fill(t, site, i)
			i.Close()
			save(t, site, filepath.Join(dir, name), r)
		})
	}
}

func fill(t *testing.T, site *rig.Site, i *rig.Instance) (r record) {
	succeed := func(e exchange) exchange {
		e = e.send(i)
		testserver.Must(t, rig.Want(e.Status/100 == 2, "%s %s: %d %v", e.Method, e.Path, e.Status, e.Reply))
		return e
	}
	writes := append(archived, logged...)
	for n, e := range writes {
		if n == len(archived) {
			site.Archive()
		}
		succeed(e)
	}
	for _, e := range writes {
		if e.Key != "" || strings.Contains(e.Path, "source=") {
			r.Retries = append(r.Retries, succeed(e))
		}
	}
	testserver.Must(t, i.Sync(t.Context()))
	for _, c := range counts {
		e := succeed(exchange{Method: "GET", Path: "/v1/topk?" + c[0], Exact: strings.HasSuffix(c[0], "exact=true")})
		var got []string
		for _, item := range e.Reply.(map[string]any)["items"].([]any) {
			got = append(got, fmt.Sprint(item.(map[string]any)["key"], "=", item.(map[string]any)["approx_count"]))
			delete(item.(map[string]any), "item") // any spelling that people used
		}
		testserver.Must(t, rig.Want(strings.Join(got, " ") == c[1], "%s: got %q, want %q", e.Path, got, c[1]))
		r.Reads = append(r.Reads, e)
	}
	for _, path := range reads {
		e := succeed(exchange{Method: "GET", Path: path})
		delete(e.Reply.(map[string]any), "poll_id") // opaque
		r.Reads = append(r.Reads, e)
	}
	r.Now = fixtureTime.Add(time.Minute)
	return r
}

// dumpNoise is what pg_dump says about the machine and the run.
var dumpNoise = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET transaction_timeout.*)?\n`)

func save(t *testing.T, site *rig.Site, dir string, r record) {
	db, err := sqldb.Open(t.Context(), site.Storage.Database())
	testserver.Must(t, err)
	// Snapshots expire by the database's own clock, which a test cannot set back.
	_, err = db.Write.ExecContext(t.Context(), `UPDATE tl_buckets SET expires_at = $1`, int64(math.MaxInt64/2))
	testserver.Must(t, err)
	testserver.Must(t, db.Close())

	testserver.Must(t, os.RemoveAll(dir))
	testserver.Must(t, os.CopyFS(filepath.Join(dir, "archive"), os.DirFS(archiveDir(site))))
	if site.Storage.DatabaseURL == "" {
		stores["sqlite"].dump(t, site, filepath.Join(dir, "trendline.db"))
	} else {
		dump := run(t, postgresTool(t, "pg_dump"), "--no-owner", "--no-privileges", site.Storage.DatabaseURL)
		testserver.Must(t, os.WriteFile(filepath.Join(dir, "dump.sql"), dumpNoise.ReplaceAll(dump, nil), 0o644))
	}
	text, err := json.MarshalIndent(r, "", " ")
	testserver.Must(t, err)
	testserver.Must(t, os.WriteFile(filepath.Join(dir, "replies.json"), append(text, '\n'), 0o644))
}
