package trending_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/trending"
)

func (w *world) logEnds() map[int]int64 {
	ends := map[int]int64{}
	w.must(sqldb.Each(w.ctx, w.db.Read, func(rows *sql.Rows) error {
		var part int
		var next int64
		err := rows.Scan(&part, &next)
		ends[part] = next
		return err
	}, `SELECT part, next_pos FROM tl_log_partitions`))
	return ends
}

func TestCorrectionMakesAnHourExactUntilReopened(t *testing.T) {
	eachStore(t, func(w *world) {
		e, m := w.engine(trending.Options{Capacity: 4, SketchWidth: 1}), model{}
		hour := ingest.Hour{Category: "hashtag", Start: w.ago(time.Hour).Truncate(time.Hour)}
		add := func(item string, n int64) {
			m.add(noon, tagAt(item, n, hour.Start))
			w.add(e, tagAt(item, n, hour.Start))
		}
		uncorrected := func() []ingest.Hour {
			w.must(e.Sync(w.ctx))
			hours, err := e.in.Uncorrected(w.ctx)
			w.must(err)
			return hours
		}
		for i := range int64(20) {
			add(fmt.Sprint("i", i%10), 1+i%10)
		}
		w.equal(uncorrected(), []ingest.Hour{hour})

		add("i9", 5) // The recount may be ahead of the fold.
		c := ingest.Correction{Hour: hour, MaxUnlisted: 12, Positions: w.logEnds(),
			Items: []ingest.ExactCount{{Key: "i6", Count: 14}, {Key: "i7", Count: 16}, {Key: "i8", Count: 18}, {Key: "i9", Spelling: "I9", Count: 25}}}
		w.must(e.in.Correct(w.ctx, c))
		w.must(w.rdb.FlushAll(w.ctx).Err())
		got := w.top(e, trending.Query{K: 4, Start: hour.Start, End: hour.Start.Add(time.Hour)})
		if !got.Exact || got.Items[0].Item != "#I9" || len(uncorrected()) != 0 {
			w.Fatalf("after the correction, got %+v", got)
		}
		w.verify(e, m)

		add("i0", 30)
		w.equal(uncorrected(), []ingest.Hour{hour})
		if err := e.in.Correct(w.ctx, c); !errors.Is(err, fault.Conflict) {
			w.Fatalf("an old correction gave %v", err)
		}
		w.verify(e, m)
	})
}
