package trending

import (
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// evergreen is the tags that these accounts use day after day. The list is model-labelled.
var evergreen = []string{"covid19", "covid", "coronavirus", "heroesact", "vote", "whatsatstake", "scotus", "2020census", "icymi", "ppp", "aca", "hispanicheritagemonth"}

// BenchmarkRising replays the real tweets, and looks at the hour's leader and the day's
// first ten every 20 minutes of their last four days.
func BenchmarkRising(b *testing.B) {
	tweets := testserver.Tweets(b)
	debate := time.Date(2020, 10, 8, 1, 0, 0, 0, time.UTC)
	clock := testserver.NewClock(debate)
	r := startRig(b, "", clock)
	rankings := []trending.Ranking{trending.ByCount, trending.ByRising}
	evergreenLeads, leadsSince := map[trending.Ranking]float64{}, map[trending.Ranking]time.Time{}
	dayLeads, dayPlaces := map[trending.Ranking]float64{}, map[trending.Ranking]float64{}
	for end := debate.Add(-73 * time.Hour); end.Before(debate.Add(23 * time.Hour)); end = end.Add(20 * time.Minute) {
		clock.Set(end.Add(-time.Second))
		var events []trending.Event
		for ; tweets[0].Time.Before(end); tweets = tweets[1:] {
			for _, tag := range hashtag.Extract(tweets[0].Text) {
				events = append(events, trending.Event{Category: trending.Hashtag, Item: tag.Spelling, Time: tweets[0].Time, UserID: tweets[0].User})
			}
		}
		must(b, r.Engine.Add(ctx, events...))
		must(b, r.Engine.Sync(ctx))
		for _, by := range rankings {
			top, err := r.Engine.Top(ctx, trending.Query{K: 1, By: by})
			must(b, err)
			leader := append(slices.Clone(top.Items), trending.Item{})[0].Key
			if slices.Contains(evergreen, leader) {
				evergreenLeads[by]++
			}
			if leader != "vpdebate" && !end.After(debate.Add(time.Hour)) {
				leadsSince[by] = end.Add(20 * time.Minute)
			}
			top, err = r.Engine.Top(ctx, trending.Query{K: 10, Window: 24 * time.Hour, By: by})
			must(b, err)
			for i, item := range top.Items {
				if slices.Contains(evergreen, item.Key) {
					if dayPlaces[by]++; i == 0 {
						dayLeads[by]++
					}
				}
			}
		}
	}
	for _, by := range rankings {
		report.Figure("Lists by "+string(by)+" that an evergreen tag leads", evergreenLeads[by], "of 288")
		report.Figure("Lists of 24 hours by "+string(by)+" that an evergreen tag leads", dayLeads[by], "of 288")
		report.Figure("Evergreen tags in the first ten of 24 hours by "+string(by), dayPlaces[by], "of 2880")
		report.Figure("#VPDebate leads by "+string(by)+" without a break from", debate.Sub(leadsSince[by]).Minutes(), "minutes before the debate")
	}
}
