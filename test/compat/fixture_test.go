package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// record is a fixture's replies.json.
type record struct {
	// Now is when the replies were given.
	Now time.Time `json:"now"`
	// Unfinished says that the database was left with work to do, which the replies take as done.
	Unfinished bool `json:"unfinished"`
	// Retries are writes that were already made, and Reads what is stored.
	Retries []exchange `json:"retries"`
	Reads   []exchange `json:"reads"`
	// Messages are what the webhook sends once it is resumed.
	Messages []message `json:"messages"`
	// TakenBack are new writes that undo stored ones, and the reads that follow them.
	TakenBack []exchange `json:"taken_back"`
}

type exchange struct {
	Method   string `json:"method"`
	Path     string `json:"path"`
	Key      string `json:"key,omitempty"`
	Body     string `json:"body,omitempty"`
	Exact    bool   `json:"exact,omitempty"`    // needs the exact path
	Exported bool   `json:"exported,omitempty"` // needs only what the exports hold
	Status   int    `json:"status"`
	Reply    any    `json:"reply"`
}

func (e exchange) send(i instance) exchange {
	reply := i.Do(rig.Request{Method: e.Method, Path: e.Path, Key: e.Key, Body: e.Body})
	e.Status, e.Reply = reply.Status, nil
	if json.Unmarshal(reply.Body, &e.Reply) != nil {
		e.Reply = string(reply.Body) // JSON Lines, or nothing
	}
	return e
}

func TestFixtures(t *testing.T) {
	if *write != "" {
		writeFixtures(t, filepath.Join("testdata", *write))
	}
	eachFixture(t, "replies.json", func(t *testing.T, dir string, want record) {
		site := load(t, dir)
		i := want.start(t, site)
		replay(t, i, want.Reads)
		wantExports(t, i, dir)

		replay(t, i, want.Retries)
		site.Archive() // The old log rows and files must also move and merge.
		replay(t, i, want.Reads)
		replay(t, i, []exchange{{Method: "POST", Path: "/v1/tweets", Body: `{"user_id": "ada", "text": "Still here #Later"}`,
			Status: 201, Reply: map[string]any{"hashtags": []any{"later"}}}})
	})
}

func TestAFixtureSendsWhatWaitsAndTakesBackWhatItCounted(t *testing.T) {
	eachFixture(t, "replies.json", func(t *testing.T, dir string, want record) {
		if len(want.TakenBack) == 0 {
			t.Skip("format 1 has no webhook, and community_test.go takes back what it counted")
		}
		i := want.start(t, load(t, dir))
		wantMessages(t, i, want.Messages)
		replay(t, i, want.TakenBack)
	})
}

// eachFixture runs a test on each fixture that has a file or folder of some name.
func eachFixture(t *testing.T, having string, test func(t *testing.T, dir string, want record)) {
	found, _ := filepath.Glob(filepath.Join("testdata", "*", "*", having))
	if len(found) == 0 {
		t.Fatalf("no fixture has %s", having)
	}
	for _, path := range found {
		dir := filepath.Dir(path)
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			var want record
			text, err := os.ReadFile(filepath.Join(dir, "replies.json"))
			testserver.Must(t, err)
			testserver.Must(t, json.Unmarshal(text, &want))
			test(t, dir, want)
		})
	}
}

// start starts an instance on a site that holds the record's fixture, at the record's time.
func (r record) start(t *testing.T, site *rig.Site) *rig.Instance {
	site.Now = startingAt(r.Now)
	i := site.StartWithClock(site.Now)
	if r.Unfinished { // A worker would look for jobs only after half a minute.
		settle(t, i)
	}
	return i
}

// otherSite returns an empty site on the store that a fixture is not of.
func otherSite(t *testing.T, dir string) *rig.Site {
	return rig.NewSite(t, stores[otherStore[filepath.Base(dir)]].create(t), testserver.StartRedis(t).URL())
}

// load returns a site, with an empty Redis, on a copy of a fixture.
func load(t *testing.T, dir string) *rig.Site {
	site := rig.NewSite(t, stores[filepath.Base(dir)].create(t), testserver.StartRedis(t).URL())
	if site.Storage.DatabaseURL == "" {
		run(t, "cp", filepath.Join(dir, "trendline.db"), sqliteFile(site))
	} else {
		run(t, postgresTool(t, "psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file="+filepath.Join(dir, "dump.sql"), site.Storage.DatabaseURL)
	}
	testserver.Must(t, os.CopyFS(archiveDir(site), os.DirFS(filepath.Join(dir, "archive"))))
	return site
}

// startingAt returns a clock that runs, so that caches expire.
func startingAt(start time.Time) func() time.Time {
	began := time.Now()
	return func() time.Time { return start.Add(time.Since(began)) }
}

func replay(t *testing.T, i instance, exchanges []exchange) {
	t.Helper()
	for _, want := range exchanges {
		if want.Exact && !exact.Available {
			continue
		}
		testserver.Eventually(t, func() error {
			got := want.send(i)
			if got.Status != want.Status || !covers(got.Reply, want.Reply) {
				return fmt.Errorf("%s %s:\n got %d %v\nwant %d %v", want.Method, want.Path, got.Status, got.Reply, want.Status, want.Reply)
			}
			return nil
		})
	}
}

// covers reports whether got equals want, but for fields that a later version has added.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			member, present := object[name]
			ok = ok && present && covers(member, value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && covers(list[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(got, want)
}
