package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

const (
	// maxUnread is where the count of unread notifications stops.
	maxUnread = 100
	// shownActors is how many actors a notification names. It looks for them among its newest scannedActors.
	shownActors   = 3
	scannedActors = 100
)

// Notification is a notification as its user sees it.
type Notification struct {
	store.Notification
	// Item is nil if it is about no tweet.
	Item *tweetcache.Item
	// Names are its newest actors.
	Names []string
	// seenSeq is the number of its newest act that the user sees. An act by someone hidden does not make it unread.
	seenSeq int64
	Read    bool
}

// actorQuery says how many actors to find for each notification.
type actorQuery struct {
	actors int
	// optional says that the user hides nobody, so a notification is known to be visible without looking up
	// its actors.
	optional bool
}

var allShownActors = actorQuery{actors: shownActors}

// Inbox is a page of notifications.
type Inbox struct {
	Notifications []*Notification
	Unread        int
	NextCursor    string
}

// Notifications returns a page of a user's notifications, the one with the newest act first.
func (f *Feeds) Notifications(ctx context.Context, user string, q Query) (in Inbox, err error) {
	limit, limitErr := q.listSize()
	before, cursorErr := cursor.ParseOrder(q.Cursor, span.Top)
	if err := cmp.Or(check.User(user), limitErr, cursorErr); err != nil {
		return in, err
	}
	if _, err := f.Log.Refresh(ctx); err != nil {
		return in, err
	}
	v := Viewer{ID: user, Mutes: true}
	page, resume, err := f.notifications(ctx, v, before, 0, allShownActors).gather(limit)
	if err != nil {
		return in, err
	}
	if in.Notifications = page; resume != nil {
		in.NextCursor = cursor.AfterOrder(resume.Seq)
	}
	readSeq, err := f.completeNotifications(ctx, v, page)
	if err != nil {
		return in, err
	}
	if q.Cursor == "" { // The page holds the first of the unread.
		for _, n := range page {
			if !n.Read {
				in.Unread++
			}
		}
		if in.Unread = min(in.Unread, maxUnread); resume == nil || resume.Seq <= readSeq || in.Unread == maxUnread {
			return in, nil
		}
		before = resume.Seq
	} else {
		before = span.Top
	}
	rest, err := f.countUnread(ctx, v, before, readSeq, maxUnread-in.Unread)
	in.Unread += rest
	return in, err
}

// countUnread counts, up to limit, the notifications that are numbered below before and have an act after
// readSeq that their user sees.
func (f *Feeds) countUnread(ctx context.Context, v Viewer, before, readSeq int64, limit int) (int, error) {
	hides, err := f.DB.HidesAnyone(ctx, v.ID)
	if err != nil {
		return 0, err
	}
	found, _, err := f.notifications(ctx, v, before, readSeq, actorQuery{actors: 1, optional: !hides}).gather(limit)
	return len(found), err
}

// NotificationsByID returns those of some notifications that their user sees, by id.
func (f *Feeds) NotificationsByID(ctx context.Context, v Viewer, ids []int64) (map[int64]*Notification, error) {
	keys := make([]store.NotificationKey, len(ids))
	for i, id := range ids {
		keys[i] = store.NotificationKey{User: v.ID, ID: id}
	}
	rows, err := f.DB.NotificationsByKey(ctx, keys)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	shown, err := f.filterNotifications(ctx, v, rows, allShownActors)
	if err != nil {
		return nil, err
	}
	shown = slices.DeleteFunc(shown, func(n *Notification) bool { return n == nil })
	found := map[int64]*Notification{}
	for _, n := range shown {
		found[n.ID] = n
	}
	_, err = f.completeNotifications(ctx, v, shown)
	return found, err
}

func (f *Feeds) notifications(ctx context.Context, v Viewer, before, after int64, names actorQuery) list[store.Notification, Notification] {
	return list[store.Notification, Notification]{
		next: func(last *store.Notification, n int) ([]store.Notification, error) {
			if last != nil {
				before = last.Seq
			}
			return f.DB.Notifications(ctx, v.ID, before, after, n)
		},
		filter: func(rows []store.Notification) ([]*Notification, error) {
			shown, err := f.filterNotifications(ctx, v, rows, names)
			for i, n := range shown {
				if n != nil && n.seenSeq <= after {
					shown[i] = nil
				}
			}
			return shown, err
		},
	}
}

func (f *Feeds) completeNotifications(ctx context.Context, v Viewer, page []*Notification) (readSeq int64, err error) {
	if readSeq, err = f.DB.ReadSeq(ctx, v.ID); err != nil {
		return 0, err
	}
	var items []*tweetcache.Item
	for _, n := range page {
		if n.Read = n.seenSeq <= readSeq; n.Item != nil {
			items = append(items, n.Item)
		}
	}
	return readSeq, f.Complete(ctx, v, items)
}

// filterNotifications returns, at the index of each row, the row's notification, or nil unless its user sees
// both its tweet and one of its actors.
func (f *Feeds) filterNotifications(ctx context.Context, v Viewer, rows []store.Notification, names actorQuery) ([]*Notification, error) {
	var ids []int64
	for _, row := range rows {
		if row.Tweet != 0 {
			ids = append(ids, row.Tweet)
		}
	}
	items, err := f.visible(ctx, v, ids)
	if err != nil {
		return nil, err
	}
	tweets, shown := tweetcache.ByID(items), make([]*Notification, len(rows))
	var unnamed []*Notification
	places := map[*Notification]int{}
	for i, row := range rows {
		n := &Notification{Notification: row, Item: tweets[row.Tweet], seenSeq: row.Seq}
		switch {
		case row.Actors == 0 || (row.Tweet != 0 && n.Item == nil):
		case row.Type >= store.ActReply:
			n.Names, shown[i] = []string{n.Item.User}, n
		case row.Type != store.ActRetweet && names.optional: // A retweet can be hidden in other ways too.
			shown[i] = n
		default:
			unnamed, places[n] = append(unnamed, n), i
		}
	}
	for _, depth := range []int{names.actors, scannedActors} {
		if err := f.nameActors(ctx, v, unnamed, depth, names.actors); err != nil {
			return nil, err
		}
		unnamed = slices.DeleteFunc(unnamed, func(n *Notification) bool { return len(n.Names) == names.actors || n.Actors <= int64(depth) })
	}
	for n, i := range places {
		if len(n.Names) > 0 {
			shown[i] = n
		}
	}
	return shown, nil
}

// nameActors sets the Names of each notification to at most actors users whom the viewer sees. It looks only
// at the newest depth acts of each.
func (f *Feeds) nameActors(ctx context.Context, v Viewer, notifications []*Notification, depth, actors int) error {
	keys, owners := make([]store.NotificationKey, len(notifications)), map[int64]*Notification{}
	for i, n := range notifications {
		keys[i], owners[n.ID], n.Names = n.Key(), n, nil
	}
	acts, err := f.DB.NewestActs(ctx, keys, depth)
	if err != nil || len(acts) == 0 {
		return err
	}
	asked := accountsToAsk{}
	var retweeters []string
	for _, act := range acts {
		if asked.add(act.Actor, nil); act.Type == store.ActRetweet {
			retweeters = append(retweeters, act.Actor)
		}
	}
	accounts, err := f.Accounts.Get(ctx, retweeters)
	if err != nil {
		return err
	}
	gates := map[string][]privacy.Gate{}
	for _, a := range accounts {
		gates[a.Key] = a.Gate()
		asked.add(a.Key, gates[a.Key])
	}
	circle, err := f.circle(ctx, v, asked)
	for _, act := range acts {
		n, actor := owners[act.Notification], changelog.UserHash(act.ActorHash)
		seen := circle.Knows(actor) && !circle.Mutes(actor) && (act.Type != store.ActRetweet || circle.Sees(gates[act.Actor], n.Item.Gates))
		if seen && len(n.Names) == 0 {
			n.seenSeq = act.Seq
		}
		if seen && len(n.Names) < actors {
			n.Names = append(n.Names, act.Actor)
		}
	}
	return err
}
