package archive

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/testserver"
)

func TestSmallFilesAreMerged(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	var files []int
	for range compactAtFiles + 2 {
		w.log(0, count("a", now, "x", 1))
		w.pass()
		files = append(files, len(w.manifest()))
	}
	same(t, []int{compactAtFiles - 1, 1, 2, 3}, files[compactAtFiles-2:])
	w.clock.Advance(quietTime)
	w.pass()
	same(t, 1, len(w.manifest()))
	rows := 0
	_, err := w.Scan(t.Context(), "a", now, now+1, func(*record.Count) error { rows++; return nil })
	must(t, err)
	same(t, 1, rows)
	w.settle()
	w.check()
}

func TestMergedFilesStayBounded(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	w.tableWeight = 2 << 10
	for i := range 12 {
		for j := range 10 {
			w.log(0, count("a", now, fmt.Sprint(i, "-", j), 1))
		}
		w.pass()
	}
	w.settle()
	same(t, 2, len(w.manifest()))
	same(t, true, w.number(`SELECT max(weight) FROM tl_archive_files`) < int(w.tableWeight+w.smallWeight()))
	w.check()
}

func TestReaderOutlivesACompaction(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	for i := range int64(3) {
		w.log(0, count("a", now+i, "x", 1))
		w.pass()
	}
	got := totals{}
	_, err := w.Scan(t.Context(), "a", now, now+60, func(c *record.Count) error {
		w.clock.Advance(quietTime)
		w.pass()
		return got.add(c)
	})
	must(t, err)
	same(t, 1, len(w.manifest()))
	same(t, w.model, got)
}

func TestDamagedFileHoldsUpNoOtherPartition(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	for range 2 {
		w.log(0, count("a", now, "x", 1), count("b", now, "x", 1))
		w.pass()
	}
	lost := w.manifest()[0]
	must(t, os.Remove(filepath.Join(w.dir, lost)))
	w.clock.Advance(quietTime)
	mentions(t, w.Pass(t.Context()), lost)
	same(t, 2, w.number(`SELECT count(*) FROM tl_archive_files WHERE category = 'a'`))
	same(t, 1, w.number(`SELECT count(*) FROM tl_archive_files WHERE category = 'b'`))
}

func TestRetention(t *testing.T) {
	const day = 24 * 60
	testserver.EachStore(t, func(t *testing.T, url string) {
		w := newWorld(t, url)
		w.log(0, count("a", now-4000*day, "x", 1), count("a", now-11*day, "x", 1), count("a", now-9*day, "x", 1))
		w.settle()
		same(t, 3, len(w.onDisk()))

		w.opts.Retention = 10 * 24 * time.Hour
		w.settle()
		same(t, 1, len(w.onDisk()))
		_, err := w.Fetch(t.Context(), "a", now-11*day, now, 0)
		mentions(t, err, "retention", "2026-03-08T19:00:00Z")
		_, err = w.Locate(t.Context(), "a", now-11*day, now)
		mentions(t, err, "retention", "2026-03-08T19:00:00Z")
		view, err := w.Fetch(t.Context(), "a", now-11*day+60, now, 0)
		must(t, err)
		same(t, 1, len(view.Files))
	})
}
