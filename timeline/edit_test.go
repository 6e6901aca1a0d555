package timeline

import (
	"context"
	"database/sql"
	"testing"
	"time"
)

func TestSearchFollowsEditsBeforeAndAfterTheIndex(t *testing.T) {
	eachStore(t, Options{NoWorker: true}, func(w *world) {
		wantFound := func(text string, terms int, found, lost string) {
			w.t.Helper()
			for range 2 {
				w.want(w.all(w.Search, found, Query{}), text)
				w.want(w.all(w.Search, lost, Query{}))
				w.sync()
			}
			w.wantRows("tl_terms", terms)
			w.wantRows("tl_revisions", 0)
		}
		tweet := w.say("ann", "kettle on")
		w.edit(tweet, "teapot on") // The index has not seen the first text.
		w.wantRows("tl_terms", 0)
		wantFound("teapot on", 2, "teapot", "kettle")

		w.edit(tweet, "urn off")
		w.edit(tweet, "big samovar on")
		w.wantRows("tl_terms", 2)
		w.wantRows("tl_revisions", 2)
		wantFound("big samovar on", 3, "samovar on", "teapot")

		w.edit(tweet, "gone soon")
		w.remove(tweet)
		w.sync()
		w.wantRows("tl_terms", 0)
		w.wantRows("tl_revisions", 0)

		importAll(w, w.ImportTweets, []TweetRow{{UserID: "ann", Text: "old news", CreatedAt: noon.AddDate(-1, 0, 0)}})
		w.edit(w.home("ann", Query{}).Tweets[0], "old story")
		wantFound("old story", 2, "story", "news")
	})
}

func TestAnEditKeepsPlaceLikesAndRetweets(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		other := w.another(Options{})
		w.follow("cy", "ann", "bob")
		tweet := w.publish(Draft{UserID: "ann", Text: "helo", Media: []Media{{URL: "https://example.com/"}}, Metadata: []byte(`{"a":1}`)})
		retweet := w.retweet("bob", tweet)
		w.like("bob", tweet, "")
		other.wantHome("cy", "RT helo", "helo")
		if w.edit(tweet, "helo").EditedAt != nil {
			w.t.Fatal("the same text counts as an edit")
		}
		w.clock.Advance(time.Hour)
		got := w.edit(tweet, "hello")
		if got.ID != tweet.ID || !got.EditedAt.Equal(w.clock.Now()) || got.LikeCount != 1 || got.RetweetCount != 1 || len(got.Media) != 1 || string(got.Metadata) != `{"a":1}` {
			w.t.Fatalf("the edit gave %+v", got)
		}
		other.wantHome("cy", "RT hello", "hello")

		_, err := w.As("bob").Edit(w.ctx, tweet.ID.String(), Edit{Text: new("mine")})
		w.refused(err, ErrForbidden)
		_, err = w.As("bob").Edit(w.ctx, retweet.ID.String(), Edit{Text: new("mine")})
		w.pastLimit(err, "retweet")
		_, err = w.Edit(w.ctx, tweet.ID.String(), Edit{Text: new(" "), Media: []Media{}})
		w.pastLimit(err, "blank")
	})
}

func TestMentionsFollowEdits(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.sayMany("bob", "", 1)
		w.sayMany("cy", "", 1)
		tweet := w.say("ann", "hi @bob")
		w.wantInbox("bob", "mention hi @bob: ann of 1*")
		w.must(w.MarkRead(w.ctx, "bob", ""))
		w.wantStrings(w.edit(tweet, "hi @cy").Mentions, "cy")
		w.wantInbox("bob")
		w.wantInbox("cy", "mention hi @cy: ann of 1*")

		got, err := w.Edit(w.ctx, tweet.ID.String(), Edit{Text: new("hi @cy!"), Mentions: []string{"bob"}})
		w.must(err)
		w.wantStrings(got.Mentions, "bob")
		w.wantInbox("bob", "mention hi @cy!: ann of 1")
		w.wantInbox("cy")
		got, err = w.Edit(w.ctx, tweet.ID.String(), Edit{Metadata: []byte(`{"a":1}`)})
		w.must(err)
		w.wantStrings(got.Mentions, "bob")
	})
}

// scopedOptions count each hashtag under its tweet's metadata, as in "hashtag:run{"in":1}".
var scopedOptions = Options{
	Scopes: func(_ context.Context, _ *sql.Tx, _ string, metadata []string) ([]string, error) {
		return metadata, nil
	},
	Hook: func(ctx context.Context, tx *sql.Tx, counts []Count) error {
		for i := range counts {
			counts[i].Item += counts[i].Scopes
		}
		return tallyHook(ctx, tx, counts)
	},
}

// wantCounted compares all that has a count, which must be 1 and at the time noon.
func (w *world) wantCounted(items ...string) {
	w.t.Helper()
	w.wantStrings(w.column(`SELECT item FROM tally GROUP BY item HAVING sum(n) <> 0 ORDER BY item`), items...)
	for _, item := range items {
		w.wantTally(item, 1)
	}
	if n := w.number(`SELECT count(*) FROM tally WHERE at <> $1`, noon.UnixMilli()); n != 0 {
		w.t.Fatalf("%d counts are not at their tweet's time", n)
	}
}

func TestTrendsAndScopesFollowEdits(t *testing.T) {
	eachStore(t, scopedOptions, func(w *world) {
		w.createTally()
		tweet := w.publish(Draft{UserID: "ann", Text: "#run #rain", Metadata: []byte(`{"in":1}`)})
		move := func(metadata string) {
			_, err := w.Edit(w.ctx, tweet.ID.String(), Edit{Metadata: []byte(metadata)})
			w.must(err)
		}
		w.clock.Advance(time.Hour)
		w.edit(tweet, "a #run in the #rain")
		w.wantRows("tally", 2)
		w.edit(tweet, "#run #sun")
		w.wantCounted(`hashtag:run{"in":1}`, `hashtag:sun{"in":1}`)
		move(`{}`)
		w.wantCounted(`hashtag:run`, `hashtag:sun`)
		move(`{"in":2}`)
		w.wantCounted(`hashtag:run{"in":2}`, `hashtag:sun{"in":2}`)

		w.protect("ann", true)
		w.edit(tweet, "#secret")
		w.wantCounted()
		w.wantRows("tally WHERE item LIKE '%secret%'", 0)
		w.protect("ann", false)
		w.wantCounted(`hashtag:secret{"in":2}`)
		w.remove(tweet)
		w.wantCounted()
		w.wantRows("tl_tweet_scopes", 0)
	})
}
