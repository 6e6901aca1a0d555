package foryou

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
)

var cut = flag.Float64("cut", 0.7, "the fraction of each log that is imported; the next 0.1 is predicted")

const (
	listed = 10
	// tuningCut is where the baseline's half-life is chosen, as the ranking's constants were.
	tuningCut = 0.6
)

// BenchmarkForYouQuality does not depend on the machine's speed.
func BenchmarkForYouQuality(b *testing.B) {
	for _, d := range []dataset{
		{name: "Twitter", file: "twitter.csv.gz", part: 0.8, target: 4},
		{name: "Android", file: "android.csv.gz", part: 1, squeezed: true, target: 1},
	} {
		s, tuned := d.splitAt(b, *cut), d.splitAt(b, tuningCut).bestHalfLife()
		row := report.Row{Measure: fmt.Sprintf("%s, %d users: ten For-you tweets hold a later share", d.name, len(s.future)), Unit: "%", Ours: s.forYou(b)}
		row.Baseline, row.Theirs = "newest", s.newest()
		row.Print()
		for _, halfLife := range halfLives {
			row.Baseline, row.Theirs, row.Target = fmt.Sprintf("popularity, half-life %v h", halfLife.Hours()), s.popularity(halfLife), 0
			if halfLife == tuned {
				row.Baseline, row.Target = row.Baseline+" (the best when tuning)", d.target
			}
			row.Print()
		}
	}
}

// forYou imports the past into a new service with the default weights, and asks it for each user's first page.
func (s split) forYou(b *testing.B) float64 {
	ctx, now := b.Context(), time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)
	service, err := timeline.Open(ctx, testserver.SQLiteURL(b), testserver.StartRedis(b).Client(), timeline.Options{Now: func() time.Time { return now }})
	testserver.Must(b, err)
	defer service.Close()

	rows, exists := make([]timeline.TweetRow, len(s.past)), map[string]bool{}
	for i, share := range s.past {
		if rows[i] = (timeline.TweetRow{UserID: share.user, CreatedAt: now.Add(-share.age)}); exists[share.item] {
			rows[i].RetweetOf = "ext:" + share.item
		} else {
			rows[i].Text, rows[i].ExternalID, exists[share.item] = "A link", share.item, true
		}
	}
	for batch := range slices.Chunk(rows, timeline.MaxImportBatch) {
		if result, err := service.ImportTweets(ctx, batch, false); err != nil || result.Stored != len(batch) {
			b.Fatalf("the import stored %d of %d rows: %v", result.Stored, len(batch), err)
		}
	}

	return s.hitRate(func(user string) (list []string) {
		page, err := service.ForYou(ctx, user, timeline.Query{Limit: listed})
		testserver.Must(b, err)
		for _, t := range page.Tweets {
			if list = append(list, *t.ExternalID); s.shared[user][*t.ExternalID] {
				b.Fatalf("%s was given %s, having shared it", user, *t.ExternalID)
			}
		}
		if len(list) != listed {
			b.Fatalf("%s was given %d tweets", user, len(list))
		}
		return list
	})
}
