package timeline

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/write"
)

// tablesHolding looks for a text in every column of every table.
func (w *world) tablesHolding(text string) (found []string) {
	w.t.Helper()
	tables := `SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1`
	if w.sql.Postgres {
		tables = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1`
	}
	for _, table := range w.column(tables) {
		w.must(sqldb.Each(w.ctx, w.sql.Read, func(rows *sql.Rows) error {
			columns, err := rows.Columns()
			cells := make([]any, len(columns))
			for i := range cells {
				cells[i] = new(sql.RawBytes)
			}
			err = errors.Join(err, rows.Scan(cells...))
			for _, cell := range cells {
				if bytes.Contains(*cell.(*sql.RawBytes), []byte(text)) && !slices.Contains(found, table) {
					found = append(found, table)
				}
			}
			return err
		}, `SELECT * FROM `+table))
	}
	return found
}

// takePart has a user do one of everything, and have one of everything done in return.
func (w *world) takePart(user, secret string, others Tweet) {
	w.t.Helper()
	own := w.say(user, "first "+secret)
	w.like(user, others, "🔥")
	w.must(w.Bookmark(w.ctx, user, others.ID.String()))
	w.reply("eve", w.reply("dee", w.reply(user, others, secret), "stays"), "stays too")
	w.publish(Draft{UserID: user, Text: secret + " @bob", QuoteOf: others.ID.String()})
	w.like("dee", own, "👍")
	w.must(w.Bookmark(w.ctx, "dee", own.ID.String()))
	w.retweet("eve", w.reply("dee", own, "shared"))
	w.remove(w.reply("dee", own, "deleted"))
	w.publish(Draft{UserID: "dee", Text: "quote", QuoteOf: own.ID.String()})
	w.found("club", user, false, "dee")
	w.publish(Draft{UserID: user, Text: secret, Group: "club"})
	w.protect("shy", true)
	w.follow(user, "shy")
	_, err := w.SetProfile(w.ctx, user, ProfileChange{Name: &secret, Protected: new(true)})
	w.must(err)
	w.follow("eve", user)
	w.sync()
	w.must(w.MarkRead(w.ctx, user, ""))
	w.edit(own, "second "+secret)
	for _, table := range []string{"tl_acts", "tl_dependents", "tl_inboxes", "tl_marks", "tl_marks_by_tweet", "tl_notifications", "tl_profiles"} {
		if !slices.Contains(w.tablesHolding(user), table) {
			w.t.Fatalf("%s has nothing to erase", table)
		}
	}
}

func TestEraseLeavesNothing(t *testing.T) {
	const user, secret = "leaver-9f3", "zanzibar"
	eachStore(t, Options{Hook: tallyHook}, func(w *world) {
		w.createTally()
		w.follow("ann", user, "bob")
		w.follow(user, "ann")
		w.must(w.Mute(w.ctx, "bob", user))
		w.must(w.Block(w.ctx, user, "cy"))
		kept := w.say("ann", "kept")
		w.retweet(user, kept)
		w.retweet("bob", w.publish(Draft{UserID: user, Text: secret + " #gone", ExternalID: secret, IdempotencyKey: secret}))
		w.must(w.Delete(w.ctx, "", w.say(user, secret).ID.String()))
		_, err := w.ImportTweets(w.ctx, slices.Repeat([]TweetRow{{UserID: user, Text: secret}}, write.DeleteStep+1), false)
		w.must(err)
		w.takePart(user, secret, kept)
		w.warm("ann")
		w.warm(user)

		w.must(w.Erase(w.ctx, user))
		w.wantInbox("ann")
		if got := w.seenBy("", kept); got.LikeCount+got.ReplyCount+got.QuoteCount+got.RetweetCount != 0 || got.Reactions != nil {
			w.t.Errorf("another's tweet is left as %+v", got)
		}
		if club, err := w.Group(w.ctx, "club"); err != nil || club.Owner != nil || club.Members != 1 || club.Tweets != 0 {
			w.t.Errorf("the user's group is left as %+v, %v", club, err)
		}
		w.wantHome("ann", "kept")
		w.wantHome(user)
		w.want(w.all(w.Search, secret, Query{}))
		w.wantTally("hashtag:gone", 0)
		w.wantTally("retweet:"+kept.ID.String(), 0)
		w.wantList(Follows, "ann", "bob")
		w.sync()
		if keys := w.rdb.Keys(w.ctx, "*"+user+"*").Val(); len(keys) > 0 {
			w.t.Errorf("Redis has %q", keys)
		}
		if path, ok := strings.CutPrefix(w.url, "sqlite:"); ok {
			files, _ := filepath.Glob(path + "*")
			for _, name := range files {
				if content, err := os.ReadFile(name); err != nil || bytes.Contains(content, []byte(secret)) {
					w.t.Errorf("%s holds the text, or cannot be read: %v", name, err)
				}
			}
		}

		w.clock.Advance(write.LogLifetime + time.Second)
		w.must(w.writer.Sweep(w.ctx))
		for _, text := range []string{
			`tl_tweets WHERE user_id = $1`, `tl_users WHERE id = $1`, `tl_relations WHERE $1 IN (user_id, target_id)`,
			`tl_user_tweets WHERE $1 IN (user_id, cited_user)`, `tl_deleted_tweets WHERE user_id = $1`, `tl_retweets WHERE user_id = $1`,
			`tl_relations_by_target WHERE $1 IN (user_id, target_id)`, `tl_tweet_names WHERE name <> $1`,
			`tl_terms WHERE id NOT IN (SELECT id FROM tl_tweets WHERE user_id <> $1)`, `tl_changes WHERE length(body) >= length(CAST($1 AS text))`,
		} {
			if n := w.number(`SELECT count(*) FROM `+text, user); n != 0 {
				w.t.Errorf("%d rows in %s", n, text)
			}
		}
		for _, table := range []string{"tl_marks", "tl_marks_by_tweet", "tl_mark_counts", "tl_revisions", "tl_inboxes", "tl_jobs"} {
			w.wantRows(table, 0)
		}
		w.wantStrings(w.tablesHolding(user))
		w.wantStrings(w.tablesHolding(secret))
	})
}

func TestRepliesStayAsPrivateWhenAnAuthorAboveIsErased(t *testing.T) {
	eachStore(t, Options{Hook: tallyHook}, func(w *world) {
		w.createTally()
		w.follow("bob", "open", "shy")
		w.follow("cy", "open", "shy", "bob")
		w.protect("shy", true)
		public := w.reply("bob", w.say("open", "for all"), "#public")
		private := []Tweet{w.reply("bob", w.publish(Draft{UserID: "open", Text: "for some", Visibility: FollowersOnly}), "#private"),
			w.reply("bob", w.say("shy", "protected"), "#private")}
		deep := w.reply("cy", private[1], "#private")
		w.seenBy("cy", private[0])

		w.must(w.Erase(w.ctx, "open"))
		w.must(w.Erase(w.ctx, "shy"))
		w.follow("stranger", "open", "shy", "bob") // New users with the old ids open nothing.
		w.seenBy("stranger", public)
		for _, reply := range private {
			w.seenBy("bob", reply)
			w.wantHidden(reply, "stranger", "cy", "open", "shy")
		}
		w.seenBy("cy", deep)
		w.wantHidden(deep, "stranger", "bob")
		w.want(w.all(w.As("stranger").UserTweets, "bob", Query{}), "#public")
		w.wantTally("hashtag:public", 1)
		w.wantRows("tally WHERE item = 'hashtag:private'", 0)
	})
}

func TestAReplyPostedDuringAnErasureStaysAsPrivate(t *testing.T) {
	const user = "leaver-9f3"
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{})
	w.follow("bob", user)
	w.follow("cy", user)
	w.protect(user, true)
	parent := w.reply("bob", w.say(user, "protected"), "parent")

	// The eraser reads its clock before it locks the replies that it has listed, which is when
	// one more arrives. By then the user's own tweets are gone.
	var late atomic.Pointer[Tweet]
	eraser := w.another(Options{Now: func() time.Time {
		if late.Load() == nil && w.number(`SELECT count(*) FROM tl_tweets WHERE user_id = $1`, user) == 0 {
			late.Store(new(w.reply("cy", parent, "late")))
		}
		return w.clock.Now()
	}})
	w.must(eraser.Erase(w.ctx, user))
	w.wantHidden(*late.Load(), "stranger")
	w.wantRows("tl_tweets WHERE ancestry LIKE '%"+user+"%'", 0)
}

func TestAGroupHandedToAUserDuringTheErasureHasNoOwner(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{})
	w.found("club", "ann", false, "leaver")
	// The eraser's first transaction is the one that ends the membership.
	handOver := sync.OnceFunc(func() {
		_, _, err := w.As("ann").SetGroup(w.ctx, "club", GroupChange{Owner: new("leaver")})
		w.must(err)
	})
	w.must(w.another(Options{Now: func() time.Time { handOver(); return w.clock.Now() }}).Erase(w.ctx, "leaver"))
	if club, err := w.Group(w.ctx, "club"); err != nil || club.Owner != nil || club.Members != 1 {
		t.Fatalf("the group is left as %+v, %v", club, err)
	}
}
