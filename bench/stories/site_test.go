package stories

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
)

// site is a server that is given tweets as its clock reaches them.
type site struct {
	b      *testing.B
	server *server.Server
	client *client.Client
	clock  *testserver.Clock
	tweets []testserver.Tweet // in order of time
	sent   int
}

func newSite(b *testing.B, tweets []testserver.Tweet) *site {
	s := &site{b: b, tweets: tweets, clock: testserver.NewClock(tweets[0].Time)}
	database := testserver.StartPostgres(b).NewDatabase(b)
	s.server = servertest.Start(b, func(settings *config.Settings) { settings.DatabaseURL = database }, s.clock)
	var err error
	s.client, err = client.New(s.server.URL, "")
	testserver.Must(b, err)
	b.Cleanup(s.client.Close)
	return s
}

// playUntil imports the tweets up to a time, an hour's at once.
func (s *site) playUntil(end time.Time) {
	for s.sent < len(s.tweets) && !s.tweets[s.sent].Time.After(end) {
		var rows []timeline.TweetRow
		hourEnd := s.tweets[s.sent].Time.Truncate(time.Hour).Add(time.Hour)
		for ; s.sent < len(s.tweets) && !s.tweets[s.sent].Time.After(end) && s.tweets[s.sent].Time.Before(hourEnd); s.sent++ {
			t := s.tweets[s.sent]
			rows = append(rows, timeline.TweetRow{UserID: t.User, Text: t.Text, CreatedAt: t.Time, ExternalID: strconv.Itoa(s.sent)})
		}
		s.clock.Set(rows[len(rows)-1].CreatedAt)
		result, err := s.server.Timelines.ImportTweets(s.b.Context(), rows, false)
		if testserver.Must(s.b, err); len(result.Errors) > 0 {
			s.b.Fatal(result.Errors[0])
		}
		testserver.Must(s.b, s.server.Sync(s.b.Context()))
	}
	s.clock.Set(end)
}

// since returns the tweets that have been sent, from a time on.
func (s *site) since(start time.Time) []testserver.Tweet {
	return slices.DeleteFunc(slices.Clone(s.tweets[:s.sent]), func(t testserver.Tweet) bool { return t.Time.Before(start) })
}

type story struct {
	Title  string
	Terms  []string
	Tweets []struct{ Text string }
}

func (s *site) stories(window string) []story {
	var reply struct{ Stories []story }
	testserver.Must(s.b, s.client.Get(s.b.Context(), "/v1/stories", url.Values{"window": {window}}, &reply))
	return reply.Stories
}

// rising returns the first k rising items of a category.
func (s *site) rising(category, window string, k int) (keys []string) {
	var reply struct{ Items []struct{ Key string } }
	query := url.Values{"category": {category}, "by": {"rising"}, "window": {window}, "k": {fmt.Sprint(k)}}
	testserver.Must(s.b, s.client.Get(s.b.Context(), "/v1/topk", query, &reply))
	for _, item := range reply.Items {
		keys = append(keys, item.Key)
	}
	return keys
}
