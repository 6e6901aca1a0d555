package timeline

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/cursor"
)

func (w *world) forYou(user string, q Query) Page {
	w.t.Helper()
	page, err := w.ForYou(w.ctx, user, q)
	w.must(err)
	return page
}

// wantForYou takes each tweet as its text, a colon and its reason.
func (w *world) wantForYou(user string, want ...string) {
	w.t.Helper()
	w.sync()
	var got []string
	for _, t := range w.all(w.ForYou, user, Query{Limit: 2}) {
		got = append(got, t.Text+":"+t.Reason)
	}
	w.wantStrings(got, want...)
}

func (w *world) wantSuggestions(user string, want ...string) {
	w.t.Helper()
	suggestions, err := w.Suggestions(w.ctx, user, 0)
	w.must(err)
	var got []string
	for _, s := range suggestions {
		got = append(got, s.ID+":"+s.Reason)
	}
	w.wantStrings(got, want...)
}

func (w *world) likedBy(t Tweet, users ...string) Tweet {
	w.t.Helper()
	for _, user := range users {
		w.like(user, t, "")
	}
	return t
}

func TestForYouSourcesAndReasons(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.wantForYou("new")
		w.likedBy(w.publish(Draft{UserID: "old", Text: "stale", CreatedAt: noon.AddDate(0, 0, -8)}), "twin", "friend")
		w.follow("me", "friend")
		w.likedBy(w.say("a", "liked"), "me", "twin")
		w.retweet("twin", w.say("b", "twin's"))
		hit := w.likedBy(w.say("c", "hit"), "x", "y", "z")
		w.say("friend", "friend's")
		w.likedBy(w.say("d", "passed on"), "friend")
		w.say("me", "own")
		w.reply("stranger", hit, "reply")
		w.wantForYou("new", "hit:popular", "liked:popular", "passed on:popular", "twin's:popular", "own:popular", "friend's:popular")
		w.wantForYou("me", "passed on:network", "friend's:following", "twin's:similar", "hit:popular")
		w.another(Options{ForYou: &ForYouWeights{Similar: 1}}).wantForYou("me", "twin's:similar")

		page := w.forYou("me", Query{})
		marshalled, err := json.Marshal(page)
		w.must(err)
		w.wantJSON(json.RawMessage(page.AppendJSON(nil)), string(marshalled))
		if home := w.home("me", Query{}); home.Tweets[0].Reason != "" {
			w.t.Errorf("a home's tweet has the reason %q", home.Tweets[0].Reason)
		}

		w.retweet("me", hit)
		w.clock.Advance(7*24*time.Hour - time.Minute)
		if got := w.forYou("me", Query{}).Tweets; len(got) != 3 {
			w.t.Errorf("after a retweet, near the end of the week: %q", textsOf(got))
		}
		w.clock.Advance(2 * time.Minute)
		w.wantForYou("me")
	})
}

func TestForYouDrawsOnFollowedHashtags(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("me", "friend")
		w.followTags("me", "run")
		w.protect("shy", true)
		w.must(w.Mute(w.ctx, "me", "bore"))
		hit := w.likedBy(w.say("a", "hit"), "x", "y", "z")
		tagged := w.say("b", "tagged #Run")
		w.say("friend", "friend's #run")
		w.say("shy", "protected #run")
		w.say("bore", "muted #run")
		w.say("me", "own #run")
		w.reply("c", hit, "reply #run")
		w.wantForYou("me", "friend's #run:following", "tagged #Run:hashtag", "hit:popular")
		w.wantSuggestions("me", "b:hashtag", "a:popular")
		w.another(Options{ForYou: &ForYouWeights{Popular: 1}}).wantForYou("me", "hit:popular", "friend's #run:popular", "tagged #Run:popular")

		w.edit(tagged, "lost")
		w.edit(hit, "gained #run")
		w.wantForYou("me", "friend's #run:following", "gained #run:hashtag", "lost:popular")
		w.must(w.UnfollowTag(w.ctx, "me", "run"))
		w.wantForYou("me", "friend's #run:following", "gained #run:popular", "lost:popular")
	})
}

func TestForYouFindsABusyHashtagsBestAndAQuietOnesOnlyTweet(t *testing.T) {
	w := sqliteWorld(t, Options{ForYou: &ForYouWeights{Hashtag: 1}})
	w.followTags("me", "busy", "quiet")
	w.publish(Draft{UserID: "a", Text: "only #quiet", CreatedAt: noon.AddDate(0, 0, -3)})
	w.likedBy(w.publish(Draft{UserID: "b", Text: "best #busy", CreatedAt: noon.Add(-time.Hour)}), "x", "y")
	importAll(w, w.ImportTweets, numbered("noise", 300, func(name string) TweetRow { return TweetRow{UserID: name, Text: "#busy"} }))
	got := textsOf(w.all(w.ForYou, "me", Query{}))
	if len(got) == 0 || got[0] != "best #busy" || got[len(got)-1] != "only #quiet" {
		t.Fatalf("the feed is %q", got)
	}
}

// The spam is enough to fill the places of the popular tweets.
func TestHiddenSpamLeavesANewUserAFeed(t *testing.T) {
	const spammers, each = 11, 40
	ring := numbered("spammer", spammers, func(name string) string { return name })
	for name, hide := range map[string]func(w *world){
		"suspended": func(w *world) {
			for _, user := range ring {
				w.must(w.Suspend(w.ctx, user))
			}
		},
		"in a group that is made private": func(w *world) { w.found("den", "owner", true) },
	} {
		t.Run(name, func(t *testing.T) {
			w := sqliteWorld(t, Options{})
			w.found("den", "owner", false)
			w.publish(Draft{UserID: "ann", Text: "honest", CreatedAt: noon.Add(-time.Hour)})
			for _, user := range ring {
				w.must(w.AddMember(w.ctx, "den", user))
				importAll(w, w.ImportTweets, numbered("spam", each, func(text string) TweetRow { return TweetRow{UserID: user, Text: text, Group: "den"} }))
			}
			w.forYou("new", Query{})
			hide(w)
			w.wantForYou("new", "honest:popular")
		})
	}
}

func TestForYouCountsImportsAndForgetsWhatIsUndone(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.wantForYou("new") // From here on, the instance learns only from the log.
		for i, text := range []string{"first", "second", "third"} {
			w.importTweets(TweetRow{UserID: text, Text: text, ExternalID: text, CreatedAt: noon.Add(time.Duration(i-3) * time.Minute)})
		}
		w.wantForYou("new", "third:popular", "second:popular", "first:popular")
		importAll(w, w.ImportLikes, []MarkRow{{UserID: "leaver", Tweet: "ext:first"}, {UserID: "fan", Tweet: "ext:first"}})
		w.wantForYou("new", "first:popular", "third:popular", "second:popular")
		w.importTweets(TweetRow{UserID: "leaver", RetweetOf: "ext:second"})
		importAll(w, w.ImportBookmarks, numbered("keeper", 5, func(name string) MarkRow { return MarkRow{UserID: name, Tweet: "ext:third"} }))
		for _, instance := range []*world{w, w.another(Options{})} {
			instance.wantForYou("new", "first:popular", "second:popular", "third:popular")
			instance.wantForYou("fan", "second:similar", "third:popular")
			instance.wantForYou("keeper0", "first:popular", "second:popular", "third:popular")
		}

		w.must(w.Erase(w.ctx, "leaver"))
		w.wantForYou("fan", "third:popular", "second:popular")
		w.must(w.Unlike(w.ctx, "fan", "ext:first"))
		w.wantForYou("fan", "third:popular", "second:popular", "first:popular")
		graph, err := w.discovery.Engagement.Graph(w.ctx)
		if w.must(err); graph.Size() != 3 {
			w.t.Errorf("the graph has %d edges, want only those of the three authors", graph.Size())
		}
	})
}

func TestForYouKeepsItsOrderAndFiltersEachPage(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		for i := range 14 {
			w.say(fmt.Sprint("author", i), fmt.Sprint(i))
		}
		w.follow("me", "nobody") // Only a reader with relations is cached in Redis.
		w.sync()
		whole, first := w.forYou("me", Query{}).Tweets, w.forYou("me", Query{Limit: 2})
		other := w.another(Options{})
		wantRest := func(want []Tweet) {
			w.t.Helper()
			for _, instance := range []*world{w, other} {
				w.want(w.all(instance.ForYou, "me", Query{Limit: 2, Cursor: first.NextCursor}), textsOf(want)...)
			}
		}
		w.likedBy(whole[13], "x", "y", "z")
		w.say("late", "late")
		w.sync()
		wantRest(whole[2:])

		w.remove(whole[2])
		w.must(w.Block(w.ctx, whole[3].UserID, "me"))
		w.must(w.Mute(w.ctx, "me", whole[4].UserID))
		w.protect(whole[5].UserID, true)
		w.must(w.Suspend(w.ctx, whole[6].UserID))
		w.like("me", whole[7], "")
		w.retweet("me", whole[8])
		wantRest(whole[9:])
		w.must(w.rdb.FlushAll(w.ctx).Err())
		wantRest(whole[9:])
		w.server.Kill()
		wantRest(whole[9:])
		if got := w.forYou("me", Query{}).Tweets; len(got) != 8 {
			w.t.Errorf("without Redis, a first page has %q", textsOf(got))
		}
		w.clock.Advance(8 * 24 * time.Hour)
		w.want(w.forYou("me", Query{Cursor: first.NextCursor}).Tweets)
	})
}

func TestForYouGivesAwayNothingHidden(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("me", "friend", "muted", "banned")
		w.must(w.Mute(w.ctx, "me", "muted"))
		w.found("club", "member", true)
		w.likedBy(w.say("a", "seed"), "me", "shy", "foe")
		w.protect("shy", true)
		w.must(w.Block(w.ctx, "foe", "me"))
		passedOn := w.say("b", "passed on")
		for _, user := range []string{"shy", "foe", "muted", "banned"} {
			w.retweet(user, passedOn)
		}
		w.must(w.Suspend(w.ctx, "banned"))
		w.say("shy", "protected")
		w.publish(Draft{UserID: "member", Text: "in the club", Group: "club"})
		w.publish(Draft{UserID: "c", Text: "for others", Visibility: FollowersOnly})
		w.publish(Draft{UserID: "friend", Text: "for me", Visibility: FollowersOnly})
		w.wantForYou("me", "for me:following", "passed on:popular")
		w.wantSuggestions("me", "a:engaged", "b:popular")

		rest, err := cursor.ParseRanked("me", w.forYou("me", Query{Limit: 1}).NextCursor)
		if w.must(err); len(rest) != 1 || rest[0].ID != int64(passedOn.ID) {
			w.t.Errorf("the cursor holds %v", rest)
		}
	})
}

func TestForYouSpreadsAuthorsAndEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.SQLiteURL(t), Options{})
	w.follow("me", "loud")
	importAll(w, w.ImportTweets, numbered("quiet", 250, func(name string) TweetRow { return TweetRow{UserID: name, Text: name, CreatedAt: noon.Add(-time.Hour)} }))
	importAll(w, w.ImportTweets, numbered("noise", 700, func(text string) TweetRow { return TweetRow{UserID: "loud", Text: text} }))
	tweets := w.all(w.ForYou, "me", Query{Limit: 30})
	if ids := slices.Compact(slices.Sorted(slices.Values(idsOf(tweets)))); len(ids) != 200 || len(tweets) != 200 {
		t.Fatalf("the feed has %d tweets, of which %d differ", len(tweets), len(ids))
	}
	for i, tweet := range tweets {
		if (tweet.UserID == "loud") != (i%5 == 0) {
			t.Fatalf("place %d has a tweet by %s", i, tweet.UserID)
		}
	}
}

func TestSuggestions(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.wantSuggestions("me")
		w.follow("me", "ann", "bob")
		w.follow("ann", "both", "me", "bob", "asked", "muted", "blocked", "foe", "banned", "leaver")
		w.follow("bob", "both", "one")
		w.protect("asked", true)
		w.follow("me", "asked")
		w.must(w.Mute(w.ctx, "me", "muted"))
		w.must(w.Block(w.ctx, "me", "blocked"))
		w.must(w.Block(w.ctx, "foe", "me"))
		w.must(w.Suspend(w.ctx, "banned"))
		w.likedBy(w.say("liked", "text"), "me", "twin")
		w.likedBy(w.say("twin's", "text"), "twin")
		w.likedBy(w.say("star", "text"), "x", "y", "z")
		w.likedBy(w.say("leaver", "text"), "me")
		w.must(w.Erase(w.ctx, "leaver"))
		w.sync()
		w.wantSuggestions("me", "liked:engaged", "both:friends_of_friends", "one:friends_of_friends", "twin's:similar", "star:popular")
		w.wantSuggestions("new", "star:popular", "liked:popular", "twin's:popular")
		if got, err := w.Suggestions(w.ctx, "me", 1); err != nil || len(got) != 1 {
			w.t.Errorf("with a limit of 1: %v, %v", got, err)
		}
	})
}

func TestDiscoveryRefusesBadInput(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.SQLiteURL(t), Options{})
	w.sayMany("ann", "text", 2)
	for _, q := range []Query{{Limit: 201}, {SinceID: "1"}, {Cursor: "nonsense"}, {Cursor: w.home("ann", Query{Limit: 1}).NextCursor}} {
		_, err := w.ForYou(w.ctx, "ann", q)
		w.refused(err, ErrInvalid)
	}
	_, err := w.ForYou(w.ctx, "", Query{})
	w.refused(err, ErrInvalid)
	_, err = w.Suggestions(w.ctx, "", 0)
	w.refused(err, ErrInvalid)
	_, err = w.Suggestions(w.ctx, "ann", 201)
	w.refused(err, ErrInvalid)
	for _, weight := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err = Open(w.ctx, w.url, w.rdb, Options{ForYou: &ForYouWeights{Network: weight}})
		w.refused(err, ErrInvalid)
	}
}
