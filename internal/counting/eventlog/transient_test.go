package eventlog

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

func TestPhrasesLeaveALogThatHasNoArchive(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		ctx, clock := t.Context(), testserver.NewClock(time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC))
		db, err := sqldb.Open(ctx, url)
		testserver.Must(t, err)
		defer db.Close()
		storage, err := Open(ctx, db, Options{Now: clock.Now})
		testserver.Must(t, err)
		log := storage.Log.(*Log)
		for _, c := range []record.Count{{Series: record.Phrase, Item: []byte("folded")}, {Series: record.Link, Item: []byte("link")}, {Series: record.Phrase, Item: []byte("unfolded")}} {
			r := record.Record{Data: record.Encode(c), Transient: record.Transient(c.Series)}
			testserver.Must(t, db.Tx(ctx, func(tx *sql.Tx) error { return log.AppendTx(ctx, tx, r) }))
		}
		part := int(log.writePartitions[1].Load())
		_, err = db.Write.ExecContext(ctx, `UPDATE tl_log_partitions SET checkpoint_pos = 2 WHERE part = $1`, part)
		testserver.Must(t, err)

		for _, step := range []struct {
			after time.Duration
			want  []string
		}{{time.Minute, []string{"folded", "link", "unfolded"}}, {time.Hour, []string{"link", "unfolded"}}, {10 * time.Hour, []string{"link"}}} {
			clock.Advance(step.after)
			log.swept = time.Time{}
			testserver.Must(t, log.sweep(ctx))
			records, err := log.Read(ctx, part, 0, 3)
			testserver.Must(t, err)
			var got []string
			for _, data := range records {
				testserver.Must(t, record.Each(data, func(c *record.Count) error { got = append(got, string(c.Item)); return nil }))
			}
			if len(records) != 3 || !slices.Equal(got, step.want) {
				t.Errorf("after %v more, %d records hold %q, want %q", step.after, len(records), got, step.want)
			}
		}
	})
}
