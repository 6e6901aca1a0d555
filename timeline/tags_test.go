package timeline

import (
	"fmt"
	"testing"
	"time"
)

func (w *world) followTags(user string, tags ...string) {
	w.t.Helper()
	for _, tag := range tags {
		w.must(w.FollowTag(w.ctx, user, tag))
	}
}

func TestAFollowedHashtagJoinsTheHomeAtOnce(t *testing.T) {
	eachStore(t, Options{NoWorker: true}, func(w *world) {
		other := w.another(Options{NoWorker: true})
		w.follow("ann", "bob")
		w.found("open", "cy", false)
		w.found("shut", "cy", true)
		w.protect("shy", true)
		indexed := w.say("cy", "indexed #Café")
		w.sync()
		other.warm("ann")
		w.say("bob", "once #café #run")
		w.followTags("ann", "#CAFÉ", "run")
		other.wantHome("ann", "once #café #run", "indexed #Café")

		w.say("cy", "another tag #cafe")
		w.say("shy", "protected #run")
		w.publish(Draft{UserID: "cy", Text: "for followers #run", Visibility: FollowersOnly})
		w.publish(Draft{UserID: "cy", Text: "private #run", Group: "shut"})
		w.publish(Draft{UserID: "cy", Text: "public #run", Group: "open"})
		w.retweet("dee", indexed)
		w.reply("dee", indexed, "a reply #run")
		plain, gone := w.say("dee", "plain"), w.say("dee", "gone #run")
		other.wantHome("ann", "gone #run", "public #run", "once #café #run", "indexed #Café")

		w.edit(plain, "gained #run")
		w.edit(indexed, "lost")
		w.remove(gone)
		w.protect("shy", false)
		other.wantHome("ann", "gained #run", "public #run", "protected #run", "once #café #run")
		w.importTweets(TweetRow{UserID: "eve", Text: "imported #run", CreatedAt: noon.AddDate(-1, 0, 0)})
		w.must(w.Mute(w.ctx, "ann", "cy"))
		w.must(w.Block(w.ctx, "dee", "ann"))
		want := []string{"protected #run", "once #café #run", "imported #run"}
		other.wantHome("ann", want...)
		w.server.Kill()
		other.wantHome("ann", want...)

		w.must(w.UnfollowTag(w.ctx, "ann", "run"))
		other.wantHome("ann", "once #café #run")
	})
}

func TestAHomeWithHashtagsPagesToTheOldestTweet(t *testing.T) {
	eachStore(t, Options{Length: 10, NoWorker: true, tailLength: 64}, func(w *world) {
		w.follow("ann", "bob")
		w.followTags("ann", "often", "seldom")
		w.must(w.Mute(w.ctx, "ann", "bore"))
		var rows []TweetRow
		var want []string
		for i := range 1200 { // These are more than a hashtag's cached list holds.
			row := TweetRow{UserID: []string{"bob", "cy", "bore", "dee"}[i%4], Text: fmt.Sprint(i), CreatedAt: noon.Add(-time.Duration(i+1) * time.Hour)}
			if i%25 == 0 {
				row.Text += " #seldom"
			}
			if i%5 != 0 {
				row.Text += " #often"
			}
			if rows = append(rows, row); row.UserID == "bob" || (row.UserID != "bore" && (i%5 != 0 || i%25 == 0)) {
				want = append(want, row.Text)
			}
		}
		w.importTweets(rows...)
		w.want(w.all(w.Home, "ann", Query{Limit: 37}), want...)

		w.publish(Draft{UserID: "cy", Text: "a backfill #often", CreatedAt: noon.AddDate(-1, 0, 0)})
		want = append(want, "a backfill #often")
		w.want(w.all(w.Home, "ann", Query{Limit: 200}), want...)
		w.sayMany("cy", "the tail moves on #other", 80)
		w.want(w.all(w.Home, "ann", Query{Limit: 200}), want...)
	})
}

func TestHashtagsNeedNoSQLForACachedPage(t *testing.T) {
	eachStore(t, Options{NoWorker: true, Length: 4}, func(w *world) {
		w.follow("plain", "bob")
		w.followTags("ann", "run")
		w.say("bob", "old #run")
		w.warm("ann")
		w.warm("plain")
		w.say("bob", "new #run")
		w.protect("shy", true)
		w.sayMany("shy", "#run ", 30)
		w.takeAway(append(relationTables, "tl_terms", "tl_consumers", "tl_user_tweets")...)
		w.wantHome("plain", "new #run", "old #run")
		w.wantHome("ann", "new #run", "old #run") // A rebuild for the hidden tweets would fail.
	})
}

func TestPollsAndStreamsMissNoTweetOfAHashtag(t *testing.T) {
	for name, opts := range map[string]Options{"from the tail": {}, "from SQL": {tailLength: 4}} {
		t.Run(name, func(t *testing.T) {
			eachStore(t, opts, func(w *world) {
				w.follow("ann", "bob")
				w.followTags("ann", "run", "swim")
				w.say("cy", "seen #run")
				pollID := w.home("ann", Query{}).PollID
				live := w.another(opts).stream("ann", "")
				want := []string{"both ways #run", "two tags #run #swim", "an older id #swim", "by an author"}
				w.say("bob", want[0])
				w.say("cy", "not followed #ride")
				w.say("cy", want[1])
				w.publish(Draft{UserID: "cy", Text: "a backfill #run", CreatedAt: noon.AddDate(-1, 0, 0)})
				w.publish(Draft{UserID: "cy", Text: want[2], CreatedAt: noon.Add(-30 * time.Second)})
				w.say("bob", want[3])
				w.want(w.all(w.Home, "ann", Query{SinceID: pollID, Limit: 1}), want[3], want[1], want[0], want[2])
				w.wantEvents(live, want...)
				for from := range want { // A stream that resumes after each event repeats none.
					resumed := w.stream("ann", pollID)
					w.wantEvents(resumed, want[from])
					pollID = resumed.PollID()
				}
			})
		})
	}
}

func TestAStreamCarriesAHashtagsEditsAndDeletes(t *testing.T) {
	w := sqliteWorld(t, Options{})
	w.followTags("ann", "run")
	w.found("shut", "cy", true)
	w.publish(Draft{UserID: "cy", Text: "private #run", Group: "shut"})
	edited, deleted := w.say("cy", "one #run"), w.say("cy", "two #run")
	pollID := w.home("ann", Query{}).PollID
	w.must(w.DeleteGroup(w.ctx, "shut"))
	w.remove(deleted)
	w.edit(edited, "won #run")
	w.wantNext(w.events("ann", pollID, allEvents...), "delete "+deleted.ID.String(), "update won #run")
}

func TestCollapseKnowsOfAHashtagsTweets(t *testing.T) {
	w := sqliteWorld(t, Options{})
	w.follow("ann", "bob")
	w.followTags("ann", "run")
	w.retweet("bob", w.say("cy", "#run"))
	w.want(w.all(w.Home, "ann", Query{Collapse: true}), "#run")
}

func TestOnlyHashtagsThatCanReachAHomeAreLogged(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	w.found("open", "cy", false)
	w.found("shut", "cy", true)
	logged := func(d Draft) int64 {
		before, err := w.log.Refresh(w.ctx)
		w.must(err)
		w.publish(d)
		after, err := w.log.Refresh(w.ctx)
		w.must(err)
		return after.Seq - before.Seq
	}
	for want, drafts := range map[int64][]Draft{1: {{Group: "shut"}, {Visibility: FollowersOnly}}, 3: {{}, {Group: "open"}}} {
		for _, d := range drafts {
			d.UserID, d.Text = "cy", "#run #swim #RUN"
			if got := logged(d); got != want {
				t.Errorf("%+v logged %d changes, want %d", d, got, want)
			}
		}
	}
}
