package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/testserver"
)

func TestURLs(t *testing.T) {
	for url, want := range map[string]string{
		"/a/b c":                    "/a/b c/f",
		"file:///a/b%20c/":          "/a/b c/f",
		"s3://k:hunter2@bucket":     "s3://bucket/f",
		"s3://k:hunter2@bucket/a/b": "s3://bucket/a/b/f",
	} {
		s, err := openStore(url)
		must(t, err)
		same(t, want, s.locate("f"))
	}
	for url, word := range map[string]string{
		"":                                      "no folder",
		"file://data/archive":                   "three slashes",
		"gs://k:hunter2@bucket":                 "s3://",
		"s3://k:hunter2%@bucket":                "does not parse",
		"s3://k:hunter2@127.0.0.1:9000/bucket":  "must name a bucket",
		"s3://k:hunter2@bucket?regoin=x":        `"regoin"`,
		"s3://k:hunter2@bucket?endpoint=:9000":  "http://",
		"s3://hunter2/the-rest-of-a-key@bucket": "percent-encode",
	} {
		_, err := Open(nil, Options{URL: url})
		mentions(t, err, word)
		same(t, false, strings.Contains(err.Error(), "hunter2"))
	}
	_, err := Open(nil, Options{URL: "/a", Retention: 7 * 24 * time.Hour})
	mentions(t, err, "at least 8d")
}

func TestBadFileIsNamed(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	w.log(0, count("a", now, "some item", 1), count("a", now+60, "x", 1))
	w.pass()
	path := w.manifest()[0]
	name := filepath.Join(w.dir, path)
	good, err := os.ReadFile(name)
	must(t, err)
	for _, damage := range []struct {
		word string
		do   func() error
	}{
		{"damaged", func() error { return os.WriteFile(name, good[:len(good)-1], 0o600) }},
		{"damaged", func() error {
			return os.WriteFile(name, []byte(strings.Replace(string(good), "some", "same", 1)), 0o600)
		}},
		{"missing", func() error { return os.Remove(name) }},
		{"unreadable", func() error { return os.Mkdir(name, 0o700) }},
	} {
		must(t, damage.do())
		_, _, err := w.scan("a", now, now+120)
		mentions(t, err, path, damage.word)
		_, err = w.Fetch(t.Context(), "a", now, now+120, 0)
		mentions(t, err, path, damage.word)
		same(t, true, errors.Is(err, fault.Unavailable))
	}
	_, _, err = w.scan("a", now+60, now+120)
	must(t, err)
	left, _ := os.ReadDir(w.opts.TempDir)
	same(t, 0, len(left))
}

func TestAnotherFolderIsRefused(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		w := newWorld(t, url)
		stray := w.twin()
		stray.store = folder(t.TempDir())
		must(t, stray.Pass(t.Context())) // No harm while there are no files.
		w.log(0, count("a", now, "x", 1))
		w.pass()
		w.log(0, count("a", now, "x", 1))
		mentions(t, stray.Pass(t.Context()), "same archive URL")
		same(t, 1, w.number(`SELECT count(*) FROM tl_log`))
	})
}

func TestOnlyOwnLeftoversAreDeleted(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	must(t, w.store.put(t.Context(), "v1/category=a/hour=mixed/theirs.parquet", nil))
	must(t, w.store.put(t.Context(), "v1/category=a/hour=mixed/ours.parquet"+partial, nil))
	w.exec(`INSERT INTO tl_archive_trash VALUES ('v1/category=a/hour=mixed/ours.parquet', 1)`)
	w.pass()
	same(t, []string{"v1/category=a/hour=mixed/theirs.parquet"}, w.onDisk())

	for name, age := range map[string]time.Duration{scratchPrefix + "dead": 2 * scratchLife, scratchPrefix + "live": 0, "theirs": 2 * scratchLife} {
		dir := filepath.Join(w.opts.TempDir, name)
		must(t, errors.Join(os.Mkdir(dir, 0o700), os.Chtimes(dir, time.Time{}, time.Now().Add(-age))))
	}
	view, err := w.Fetch(t.Context(), "a", now, now+1, 0)
	must(t, errors.Join(err, view.Close()))
	left, _ := os.ReadDir(w.opts.TempDir)
	same(t, "theirs "+scratchPrefix+"live", left[0].Name()+" "+left[len(left)-1].Name())
	same(t, 2, len(left))
}
