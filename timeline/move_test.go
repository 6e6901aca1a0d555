package timeline

import (
	"context"
	"encoding/json"
	"iter"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/trendline/trendline/internal/testserver"
)

// move imports an export of n rows, and again to find them all duplicates.
func move[Row any](to *world, export iter.Seq2[Row, error], importer func(context.Context, []Row, bool) (ImportResult, error), n int) {
	to.t.Helper()
	rows := throughJSON(to, export)
	for _, stored := range []int{n, 0} {
		result, err := importer(to.ctx, rows, false)
		to.must(err)
		to.wantResult(result, stored, n-stored)
	}
}

// view returns, as JSON, what a viewer can read of some users and of all their tweets and groups.
func (w *world) view(viewer string, users []string) string {
	w.t.Helper()
	s := w.As(viewer)
	profiles, err := s.Profiles(w.ctx, users)
	w.must(err)
	seen := []any{profiles}
	if viewer != "" {
		requests, err := s.List(w.ctx, Requests, viewer, Query{})
		w.must(err)
		seen = append(seen, requests, w.all(s.Home, viewer, Query{}), w.all(s.Bookmarks, viewer, Query{}))
	}
	for _, user := range users {
		tweets := w.all(s.UserTweets, user, Query{})
		seen = append(seen, tweets, w.all(s.Likes, user, Query{}))
		for _, tweet := range tweets {
			seen = append(seen, w.people(s.Likers, tweet.ID.String()), w.all(s.Replies, tweet.ID.String(), Query{}))
		}
		groups, err := s.GroupsOf(w.ctx, user, Query{})
		w.must(err)
		for _, id := range groups.Names {
			group, err := s.Group(w.ctx, id)
			w.must(err)
			seen = append(seen, group, w.people(s.Members, id), w.all(s.GroupTweets, id, Query{}))
		}
	}
	text, err := json.MarshalIndent(seen, "", " ")
	w.must(err)
	return string(text)
}

func TestEveryKindMovesToTheOtherStore(t *testing.T) {
	eachStore(t, Options{Hook: tallyHook}, func(from *world) {
		from.createTally()
		from.follow("bob", "ann", "cy", "leaver")
		from.follow("cy", "ann")
		public := from.say("ann", "helo #run")
		from.clock.Advance(time.Minute)
		from.edit(public, "hello #run @bob")
		from.reply("cy", from.reply("bob", public, "reply #run"), "deeper")
		from.retweet("bob", from.say("cy", "before #protection"))
		_, err := from.SetProfile(from.ctx, "cy", ProfileChange{Name: new("Cy"), AvatarURL: new("https://example.com/cy"), Metadata: []byte(`{"a":1}`), Protected: new(true)})
		from.must(err)
		from.follow("dee", "cy")
		secret, quoted := from.publish(Draft{UserID: "ann", Text: "secret", Visibility: FollowersOnly}), from.say("dee", "quoted")
		from.reply("bob", secret, "under a deleted #secret")
		from.reply("bob", from.publish(Draft{UserID: "leaver", Text: "bye", Visibility: FollowersOnly}), "under an erased #secret")
		from.publish(Draft{UserID: "ann", Text: "of a deleted one", QuoteOf: quoted.ID.String()})
		from.publish(Draft{UserID: "dee", Text: "of a live one", QuoteOf: public.ID.String(), Mentions: []string{"cy"}})
		from.found("open", "leaver", false, "dee")
		from.found("closed", "ann", true, "bob", "dee")
		from.publish(Draft{UserID: "dee", Text: "all welcome #run", Group: "open"})
		inside := from.publish(Draft{UserID: "dee", Text: "members only #secret", Group: "closed"})
		from.reply("bob", inside, "agreed")
		from.must(from.RemoveMember(from.ctx, "closed", "dee"))
		from.say("spammer", "#spam")
		for _, like := range []struct {
			user, emoji string
			tweet       Tweet
		}{{"dee", "🔥", public}, {"bob", "", inside}, {"bob", "", public}, {"bob", "", secret}, {"spammer", "🔥", public}} {
			from.clock.Advance(time.Second)
			from.like(like.user, like.tweet, like.emoji)
		}
		from.must(from.Bookmark(from.ctx, "cy", public.ID.String()))
		from.must(from.Suspend(from.ctx, "spammer"))
		from.must(from.Mute(from.ctx, "ann", "dee"))
		from.must(from.Block(from.ctx, "dee", "bob"))
		from.remove(secret)
		from.remove(quoted)
		from.must(from.Erase(from.ctx, "leaver"))

		url := testserver.SQLiteURL(from.t)
		if !from.sql.Postgres {
			url = testserver.PostgresURL(from.t)
		}
		to := newWorld(from.t, url, Options{Hook: tallyHook})
		to.createTally()
		to.clock.Set(from.clock.Now())
		move(to, from.ExportUsers(from.ctx), to.ImportUsers, 2)
		move(to, from.ExportGroups(from.ctx), to.ImportGroups, 2)
		members, err := to.ImportMembers(to.ctx, throughJSON(from, from.ExportMembers(from.ctx)), false)
		to.must(err)
		to.wantResult(members, 2, 1) // An owner came with the group.
		for rel, n := range map[Relation]int{Follows: 3, Mutes: 1, Blocks: 1, Requests: 1} {
			move(to, from.ExportRelations(from.ctx, rel), func(ctx context.Context, rows []RelationRow, dryRun bool) (ImportResult, error) {
				return to.ImportRelations(ctx, rel, rows, dryRun)
			}, n)
		}
		move(to, from.ExportTweets(from.ctx), to.ImportTweets, 13)
		move(to, from.ExportLikes(from.ctx), to.ImportLikes, 4)
		move(to, from.ExportBookmarks(from.ctx), to.ImportBookmarks, 1)

		users := []string{"ann", "bob", "cy", "dee", "spammer", "leaver"}
		for _, viewer := range append(users, "") {
			if diff := cmp.Diff(from.view(viewer, users), to.view(viewer, users)); diff != "" {
				from.t.Errorf("as %q (-before +after):\n%s", viewer, diff)
			}
		}
		const counts = `SELECT item || '=' || sum(n) FROM tally GROUP BY item HAVING sum(n) <> 0`
		from.wantStrings(from.column(counts), "hashtag:run=3")
		to.wantStrings(to.column(counts), "hashtag:run=3")
		to.wantRows("tally", 3)
		to.wantInbox("ann")
	})
}

func TestAnImportSaysWhenItLeavesAUserInSight(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		importAll(w, w.ImportUsers, []UserRow{{UserID: "ann"}, {UserID: "bob", Suspended: true}})
		result, err := w.ImportUsers(w.ctx, []UserRow{{UserID: "ann", Protected: true}, {UserID: "ann", Suspended: true}, {UserID: "bob", Suspended: true}}, false)
		if w.must(err); len(result.Errors) != 2 || result.Duplicates != 1 {
			w.t.Fatalf("got %+v, want two refusals and a duplicate", result)
		}
		for _, refusal := range result.Errors {
			w.refused(refusal.Err, ErrConflict)
		}
	})
}
