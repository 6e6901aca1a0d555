package timeline

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func (w *world) wantJSON(value any, want string) {
	w.t.Helper()
	encoded, err := json.Marshal(value)
	w.must(err)
	var got, wanted any
	w.must(errors.Join(json.Unmarshal(encoded, &got), json.Unmarshal([]byte(want), &wanted)))
	if !reflect.DeepEqual(got, wanted) {
		w.t.Fatalf("got %s\nwant %s", encoded, want)
	}
}

func TestTweetComesBackAsGiven(t *testing.T) {
	const user, text = `a}b:{"c'\`, "Moon <b>\"sighted\"\\\r\n\u2028\x01 #Eid ＃EID 🌙 '); --"
	eachStore(t, Options{}, func(w *world) {
		tweet := w.publish(Draft{UserID: user, Text: text, ExternalID: "post/17", CreatedAt: noon.Add(-time.Hour).In(time.FixedZone("", 3600)),
			Media: []Media{{URL: "https://example.com/moon.jpg", Type: "image", Alt: "A crescent", Width: 640, Height: 480}}, Metadata: json.RawMessage(`{"nul": "\u0000", "n": 1}`)})
		name, _ := json.Marshal(user)
		quoted, _ := json.Marshal(text)
		common := `"user_id": ` + string(name) + `, "edited_at": null, "visibility": "public", "group": null, "mentions": [], "reply_to": null,
			"is_quote": false, "quote_of": null, "reply_count": 0, "quote_count": 0, "like_count": 0, "reactions": {},
			"author": {"id": ` + string(name) + `, "name": "", "avatar_url": "", "metadata": {}, "protected": false}, `
		original := `{"id": "` + tweet.ID.String() + `", ` + common + `"text": ` + string(quoted) + `,
			"entities": [{"type": "hashtag", "start": 23, "end": 27, "value": "eid"}, {"type": "hashtag", "start": 28, "end": 32, "value": "eid"}],
			"hashtags": ["eid"], "media": [{"url": "https://example.com/moon.jpg", "type": "image", "alt": "A crescent", "width": 640, "height": 480}],
			"metadata": {"nul": "\u0000", "n": 1}, "external_id": "post/17", "created_at": "2026-03-19T11:00:00Z", "retweet_of": null, "retweet_count": `
		w.wantJSON(tweet, original+`0, "viewer": {"liked": false, "reaction": null, "retweet_id": null, "bookmarked": false}}`)
		got, err := w.Get(w.ctx, "ext:post/17")
		w.must(err)
		w.wantJSON(got, original+"0}")

		retweet := w.retweet(user, tweet)
		page := w.home(user, Query{})
		viewer := `"viewer": {"liked": false, "reaction": null, "retweet_id": "` + retweet.ID.String() + `", "bookmarked": false}`
		original += "1, " + viewer + "}"
		tweets := `[{"id": "` + retweet.ID.String() + `", ` + common + `"text": "", "hashtags": [], "entities": [], "media": [], "metadata": {}, ` + viewer + `,
			"external_id": null, "created_at": "2026-03-19T12:00:00Z", "retweet_count": 0, "retweet_of": ` + original + `}, ` + original + `]`
		w.wantJSON(page.Tweets, tweets)
		w.wantJSON(json.RawMessage(page.AppendJSON(nil)), `{"tweets": `+tweets+`, "next_cursor": null, "poll_id": "`+page.PollID+`"}`)
		page.Tweets = page.Tweets[1:] // A caller's filter holds when the page is marshalled.
		w.wantJSON(page, `{"tweets": [`+original+`], "next_cursor": null, "poll_id": "`+page.PollID+`"}`)
		page, err = w.UserTweets(w.ctx, "stranger", Query{})
		w.must(err)
		w.wantJSON(json.RawMessage(page.AppendJSON(nil)), `{"tweets": [], "next_cursor": null}`)
	})
}

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	link := []Media{{URL: "https://example.com/a"}}
	drafts := map[string][]Draft{
		"user_id": {{Text: "x"}, {UserID: "a\nb", Text: "x"}, {UserID: "\xff", Text: "x"}, {UserID: strings.Repeat("u", 129), Text: "x"}},
		"text": {{UserID: "u"}, {UserID: "u", Text: " \n\u200b\u3000"}, {UserID: "u", Text: "a\x00"}, {UserID: "u", Text: "a\xc3"},
			{UserID: "u", Text: strings.Repeat("x", 281)}, {UserID: "u", Text: "e" + strings.Repeat("\u0301", 9000)}},
		"media":        {{UserID: "u", Media: append(link, link[0], link[0], link[0], link[0])}},
		"media[0].url": {{UserID: "u", Media: []Media{{}}}, {UserID: "u", Media: []Media{{URL: "javascript:alert(1)"}}}, {UserID: "u", Media: []Media{{URL: "https://"}}}},
		"metadata": {{UserID: "u", Text: "x", Metadata: []byte(`[1]`)}, {UserID: "u", Text: "x", Metadata: []byte(`{"a":`)},
			{UserID: "u", Text: "x", Metadata: []byte(`{"a":"` + strings.Repeat("x", 4096) + `"}`)}, {UserID: "u", Text: "x", Metadata: []byte("{\"a\":\"\xff\"}")},
			{UserID: "u", Text: "x", Metadata: []byte(`{"a":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`)}},
		"external_id":     {{UserID: "u", Text: "x", ExternalID: "a\x00"}},
		"created_at":      {{UserID: "u", Text: "x", CreatedAt: noon.AddDate(-21, 0, 0)}, {UserID: "u", Text: "x", CreatedAt: noon.Add(time.Hour)}},
		"Idempotency-Key": {{UserID: "u", Text: "x", IdempotencyKey: strings.Repeat("k", 513)}},
	}
	eachStore(t, Options{}, func(w *world) {
		check := func(field string, err error) {
			w.t.Helper()
			if !errors.Is(err, ErrInvalid) || !strings.HasPrefix(err.Error(), field) {
				w.t.Errorf("got %v, want a refusal of %s", err, field)
			}
		}
		for field, bad := range drafts {
			for _, d := range bad {
				_, _, err := w.Publish(w.ctx, d)
				check(field, err)
			}
		}
		for field, q := range map[string]Query{"limit": {Limit: 201}, "cursor": {Cursor: "cAAAAAAAA"}, "since_id": {SinceID: "-1"}} {
			_, err := w.Home(w.ctx, "u", q)
			check(field, err)
			_, err = w.List(w.ctx, Followers, "u", q)
			check(field, err)
		}
		_, err := w.Get(w.ctx, "12x")
		check("id", err)
		_, err = w.GetMany(w.ctx, make([]string, 201))
		check("ids", err)
		check("target_id", w.Follow(w.ctx, "u", "u"))
		check("target_id", w.Unblock(w.ctx, "u", ""))
		if n := w.number(`SELECT max(seq) FROM tl_changes`); n != 1 {
			w.t.Errorf("the log has reached %d", n)
		}
		w.publish(Draft{UserID: "u", Media: link}) // Media alone will do.
	})
}

func TestIdempotencyKeyLastsADay(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		d := Draft{UserID: "ann", Text: "hello", IdempotencyKey: "k"}
		first := w.publish(d)
		w.retweet("bob", first)
		w.must(w.Delete(w.ctx, "", first.ID.String()))
		w.clock.Advance(23 * time.Hour)
		w.must(w.writer.Sweep(w.ctx))
		if again, created, err := w.Publish(w.ctx, d); err != nil || !created || !reflect.DeepEqual(again, first) {
			w.t.Fatalf("the retry gave %+v, %v, %v", again, created, err)
		}
		w.wantHome("ann")

		d.Text = "another"
		_, _, err := w.Publish(w.ctx, d)
		w.refused(err, ErrConflict)
		w.clock.Advance(2 * time.Hour)
		w.publish(d)
		w.wantHome("ann", "another")

		w.clock.Advance(25 * time.Hour)
		w.must(w.writer.Sweep(w.ctx))
		if keys, changes := w.number(`SELECT count(*) FROM tl_tweet_keys`), w.number(`SELECT count(*) FROM tl_changes`); keys != 0 || changes != 1 {
			w.t.Fatalf("the sweep left %d keys and %d changes", keys, changes)
		}
	})
}

func TestExternalIDNamesOneLiveTweet(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		first := w.publish(Draft{UserID: "ann", Text: "first", ExternalID: "e"})
		edit := Draft{UserID: "ann", Text: "second", ExternalID: "e"}
		if again, created, err := w.Publish(w.ctx, edit); err != nil || created || again.ID != first.ID {
			w.t.Fatalf("got %+v, %v, %v", again, created, err)
		}
		other := w.say("bob", "other")
		many, err := w.GetMany(w.ctx, []string{other.ID.String(), "0", "ext:none", "99999999999999999999", "ext:e"})
		w.must(err)
		w.want(many, "other", "first")

		w.refused(w.Delete(w.ctx, "bob", "ext:e"), ErrForbidden)
		w.must(w.Delete(w.ctx, "ann", "ext:e"))
		w.refused(w.Delete(w.ctx, "", "ext:e"), ErrNotFound)
		w.publish(edit)
		w.wantHome("ann", "second")
	})
}

func TestRetweetsAreCountedAndTakenBack(t *testing.T) {
	eachStore(t, Options{Hook: tallyHook}, func(w *world) {
		w.createTally()
		original := w.say("ann", "#Go #go #redis")
		counted := "retweet:" + original.ID.String()
		first := w.retweet("bob", original)
		if second := w.retweet("cy", first); second.RetweetOf.ID != original.ID || second.RetweetOf.RetweetCount != 2 {
			w.t.Fatalf("a retweet of a retweet holds %+v", second.RetweetOf)
		}
		if again, created, err := w.Retweet(w.ctx, "bob", original.ID.String(), ""); err != nil || created || again.ID != first.ID {
			w.t.Fatalf("the repeat gave %+v, %v, %v", again, created, err)
		}
		w.wantTally(counted, 2)
		w.wantTally("hashtag:go", 1)

		w.clock.Advance(time.Hour)
		w.must(w.Delete(w.ctx, "bob", first.ID.String()))
		w.wantTally(counted, 1)
		w.retweet("bob", original)
		w.must(w.Block(w.ctx, "ann", "dee"))
		_, _, err := w.Retweet(w.ctx, "dee", original.ID.String(), "")
		w.refused(err, ErrForbidden)

		w.must(w.Delete(w.ctx, "", original.ID.String()))
		_, _, err = w.Retweet(w.ctx, "eve", original.ID.String(), "")
		w.refused(err, ErrNotFound)
		if n := w.number(`SELECT count(*) FROM (SELECT 1 FROM tally GROUP BY item, at HAVING sum(n) <> 0) x`); n != 0 {
			w.t.Fatalf("%d counts were not taken back at their own time", n)
		}
	})
}

func TestFailedHookUndoesTheTweet(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		var broken atomic.Bool
		w = w.another(Options{Hook: func(context.Context, *sql.Tx, []Count) error {
			if broken.Load() {
				return errors.New("no room")
			}
			return nil
		}})
		broken.Store(true)
		_, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: "#lost"})
		w.refused(err, ErrUnavailable)
		broken.Store(false)
		w.say("ann", "#kept")
		w.wantHome("ann", "#kept")
	})
}

func TestIDsWhenTheClockStepsBack(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.say("ann", "first")
		w.clock.Advance(-10 * time.Second)
		w.say("ann", "second")
		w.wantHome("ann", "second", "first")

		// A clock that was far ahead does not stamp the tweets that follow.
		w.clock.Set(noon.AddDate(10, 0, 0))
		w.say("bob", "from the future")
		w.clock.Set(noon.Add(time.Second))
		if tweet := w.say("ann", "third"); !tweet.CreatedAt.Equal(w.clock.Now()) {
			w.t.Fatalf("created at %v", tweet.CreatedAt)
		}
		w.clock.Set(time.Unix(0, 0))
		_, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: "1970"})
		w.refused(err, ErrUnavailable)
	})
}
