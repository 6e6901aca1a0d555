package timeline

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/write"
)

func (w *world) enlist(user, name string, members ...string) {
	w.t.Helper()
	for _, member := range members {
		w.must(w.AddToList(w.ctx, user, name, member))
	}
}

func (w *world) wantListed(user, name string, texts ...string) {
	w.t.Helper()
	w.want(w.all(func(ctx context.Context, user string, q Query) (Page, error) { return w.ListTweets(ctx, user, name, q) }, user, Query{Limit: 2}), texts...)
}

func (w *world) wantListMembers(user, name string, members ...string) {
	w.t.Helper()
	w.wantStrings(w.people(func(ctx context.Context, user string, q Query) (Users, error) {
		return w.ListMembers(ctx, user, name, q)
	}, user), members...)
}

func TestAListShowsWhatItsOwnerSees(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.protect("shy", true)
		w.found("club", "bob", false)
		w.enlist("ann", "a", "bob", "cy", "shy")
		w.enlist("ann", "a b", "stranger") // Its rows are next to the first list's.
		outside := w.say("stranger", "outside")
		w.reply("cy", w.say("bob", "plain"), "to a member")
		w.reply("bob", w.say("ann", "own"), "to the owner")
		w.reply("cy", outside, "to a stranger")
		w.retweet("bob", outside)
		w.say("shy", "protected")
		w.publish(Draft{UserID: "bob", Text: "for followers", Visibility: FollowersOnly})
		w.publish(Draft{UserID: "bob", Text: "in a group", Group: "club"})
		w.wantListed("ann", "a", "RT outside", "to the owner", "to a member", "plain")
		w.wantListMembers("ann", "a", "bob", "cy", "shy")
		w.wantHome("ann", "own")

		w.follow("ann", "bob")
		w.must(w.Mute(w.ctx, "ann", "stranger"))
		w.must(w.Block(w.ctx, "cy", "ann"))
		w.wantListed("ann", "a", "for followers", "to the owner", "plain")
		w.wantListMembers("ann", "a", "bob", "shy")

		_, err := w.As("bob").ListTweets(w.ctx, "ann", "a", Query{})
		w.refused(err, ErrForbidden)
		w.refused(w.RemoveFromList(w.ctx, "ann", "a", ""), ErrInvalid)
		w.must(w.DeleteList(w.ctx, "ann", "a"))
		_, err = w.ListTweets(w.ctx, "ann", "a", Query{})
		w.refused(err, ErrNotFound)
		w.must(w.CreateList(w.ctx, "ann", "a"))
		w.wantListMembers("ann", "a")
		w.wantListMembers("ann", "a b", "stranger")
	})
}

func TestLimitsOfListsAndTags(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		importAll(w, w.ImportLists, numbered("list", check.MaxLists-1, func(name string) ListRow { return ListRow{"ann", name, ""} }))
		importAll(w, w.ImportLists, numbered("user", check.MaxListMembers, func(id string) ListRow { return ListRow{"ann", "full", id} }))
		w.pastLimit(w.AddToList(w.ctx, "ann", "one more", "bob"), "100 lists")
		w.pastLimit(w.AddToList(w.ctx, "ann", "full", "bob"), "1000 members")
		w.enlist("ann", "full", "user1")
		w.must(w.DeleteList(w.ctx, "ann", "full"))
		w.wantRows("tl_relations", check.MaxLists-1)
		w.wantRows("tl_relations_by_target", 0)

		importAll(w, w.ImportTags, numbered("tag", check.MaxFollowedTags-1, func(tag string) TagRow { return TagRow{"ann", tag} }))
		var followed atomic.Int64
		instances := []*world{w, w.another(Options{})}
		w.atOnce(8, func(i int) error {
			err := instances[i%2].FollowTag(w.ctx, "ann", fmt.Sprint("last", i))
			if err == nil {
				followed.Add(1)
			}
			return unless(err, ErrInvalid)
		})
		if followed.Load() != 1 {
			w.t.Fatalf("%d hashtags took the last place", followed.Load())
		}
		w.pastLimit(w.FollowTag(w.ctx, "ann", "more"), "100 hashtags")
		w.must(w.FollowTag(w.ctx, "ann", "TAG1"))
	})
}

func TestListsAndTagsAreExportedInStepsAndErased(t *testing.T) {
	const user = "leaver-9f3"
	eachStore(t, Options{}, func(w *world) {
		var rows []ListRow
		for i := range 2*write.DeleteStep + 1 {
			rows = append(rows, ListRow{fmt.Sprint("owner", i/50), fmt.Sprint("list", i%50), user})
		}
		importAll(w, w.ImportLists, rows)
		if exported := throughJSON(w, w.ExportLists(w.ctx)); len(exported) != 2*len(rows) || len(exported) <= exportStep {
			w.t.Fatalf("%d lists of one member gave %d rows", len(rows), len(exported))
		}
		w.enlist(user, "own", "bob", user)
		w.must(w.FollowTag(w.ctx, user, "run"))
		w.warm(user)

		w.must(w.Erase(w.ctx, user))
		w.wantStrings(w.tablesHolding(user), "tl_changes")
		w.wantRows("tl_relations", len(rows))
		w.wantRows("tl_relations_by_target", 0)
		w.say("bob", "#run")
		w.wantHome(user)
	})
}
