package archive

import (
	"context"
	"database/sql"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/testserver"
)

// remove removes a category from the archive, the log and the model.
func (w *world) remove(category string) {
	w.t.Helper()
	must(w.t, w.db.Tx(w.t.Context(), func(tx *sql.Tx) error {
		if err := w.Drop(w.t.Context(), tx, category); err != nil {
			return err
		}
		for part := range w.ends {
			if err := w.append(tx, part, record.Removal(category)); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT INTO tl_removed_categories (name, marks) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET marks = $2`, category, w.ends.String())
		return err
	}))
	maps.DeleteFunc(w.model, func(key string, _ int64) bool {
		return strings.HasPrefix(key, category+" ") || strings.HasPrefix(key, category+"?")
	})
}

func TestRemovedCategoryStartsAfresh(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		w, r := newWorld(t, url), rand.New(rand.NewPCG(9, 10))
		fill := func() {
			for part := range 3 {
				w.log(part, append(randomCounts(r, 30), count("videos", now, "x", 1), count("videos?a=b", now, "x", 1))...)
			}
		}
		for range 2 {
			fill()
			w.pass()
			fill()
			w.remove("video")
			w.check()
			fill()
			w.check()
			w.pass()
			w.check()
		}
		w.remove("video")
		w.settle()
		w.check()
		same(t, false, strings.Contains(strings.Join(w.onDisk(), " "), "category=video/"))
	})
}

func TestReaderOutlivesARemoval(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t))
	w.log(0, count("a", now, "x", 1), count("a", now+60, "x", 1))
	w.pass()
	want, got := maps.Clone(w.model), totals{}
	_, err := w.Scan(t.Context(), "a", now, now+120, func(c *record.Count) error {
		w.remove("a")
		w.pass()
		return got.add(c)
	})
	must(t, err)
	same(t, want, got)
}

// The pass moves rows of c, and compacts files of b.
func TestRemovalAtEveryStep(t *testing.T) {
	testserver.Long(t)
	atEveryStep(t, func(w *world, _ context.CancelFunc) error {
		w.remove("b")
		w.remove("c")
		return nil
	})
}
