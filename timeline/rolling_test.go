package timeline

import (
	"strings"
	"testing"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

// appendFrame adds one change to the log, as a later release might write it.
func (w *world) appendFrame(frame ...byte) {
	w.t.Helper()
	w.must(w.db.Write(w.ctx, func(tx *store.Tx) error {
		tx.Log(store.Append{Changes: 1, Body: frame})
		return nil
	}))
}

func TestChangeOfAnUnknownKindIsSkipped(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.warm("ann")
		stream, first := w.stream("ann", ""), w.say("bob", "one")
		w.appendFrame(changelog.Encode([]changelog.Change{{Kind: 30, User: "bob", Tweet: int64(first.ID), Audience: 2}})...)
		w.appendFrame(31|1<<5, 0, 0, 3, 'a', 'n', 'n', 4, 'm', 'o', 'r', 'e') // with bytes of its own
		second := w.say("bob", "two")
		w.must(w.Ping(w.ctx))
		w.wantHome("ann", "two", "one")
		w.wantEvents(stream, "one", "two")
		w.sync()
		w.wantCached("ann", second, first)
		w.want(w.all(w.Search, "two", Query{}), "two")
	})
}

func TestChangeThatMustNotBeSkippedMakesAnInstanceUnready(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.say("ann", "one")
		w.warm("ann")
		w.appendFrame(30|1<<6, 0, 0, 0)
		err := w.Ping(w.ctx)
		if w.refused(err, ErrUnavailable); !strings.Contains(err.Error(), "upgrade this instance") {
			w.t.Fatalf("the error does not name its cure: %v", err)
		}
		_, err = w.Home(w.ctx, "ann", Query{})
		w.refused(err, ErrUnavailable)

		w.appendFrame(31, 0, 0, 0)
		w.exec(`DELETE FROM tl_changes WHERE seq < (SELECT max(seq) FROM tl_changes)`) // as the sweep does
		w.refused(w.Ping(w.ctx), ErrUnavailable)
	})
}
