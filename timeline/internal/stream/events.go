package stream

import (
	"context"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

const (
	// A stream that carries updates or deletes watches the newest firstWatched tweets of its home
	// and those that it sends, with the tweets that they embed, up to maxWatched in all.
	firstWatched = 100
	maxWatched   = 300
	// touchInterval is the least time between two looks at the watched tweets.
	touchInterval = time.Second
)

// Type is a kind of event, or a set of them.
type Type int

// The types of event.
const (
	Tweet Type = 1 << iota
	Update
	Delete
	Notification
)

// Event is something that happened, and the poll id that resumes after it.
type Event struct {
	Type Type
	// Item is set for Tweet and Update, and Deleted for Delete.
	Item         *tweetcache.Item
	Deleted      int64
	Notification *feed.Notification
	PollID       string
}

// kinds returns the kinds of change that events of some types come from.
func (t Type) kinds() (kinds []changelog.Kind) {
	for kind, types := range map[changelog.Kind]Type{
		changelog.Posted: Tweet | Update | Delete, changelog.Edited: Update, changelog.Removed: Delete, changelog.Notified: Notification,
		changelog.Tagged: Tweet | Update | Delete,
	} {
		if t&types != 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (s *Stream) watches() bool { return s.types&(Update|Delete) != 0 }

// emit makes the events for changes, leaving out what the reader does not see now.
func (s *Stream) emit(ctx context.Context, changes []change, at cursor.Moment) error {
	var tweets, notified []int64
	for _, c := range changes {
		if c.kind == changelog.Notified {
			notified = append(notified, c.id)
		} else if tweets = append(tweets, c.id); c.kind == changelog.Edited {
			s.sub.Untouch(c.id)
		}
	}
	items, err := s.inHome(ctx, tweets)
	if err != nil {
		return err
	}
	notifications, err := s.feeds.NotificationsByID(ctx, s.viewer, notified)
	if err != nil {
		return err
	}
	var posted []*tweetcache.Item
	for _, c := range changes {
		var e Event
		switch it := items[c.id]; {
		case c.kind == changelog.Notified && notifications[c.id].IsNews():
			e = Event{Type: Notification, Notification: notifications[c.id]}
			delete(notifications, c.id)
		case c.kind == changelog.Notified || it == nil:
		case c.kind == changelog.Removed:
			e = Event{Type: Delete, Deleted: c.id}
			s.sub.Untouch(c.id)
		case !live(it):
		case c.kind == changelog.Edited:
			e = Event{Type: Update, Item: it}
		case it.Seq != 0:
			e, posted = Event{Type: Tweet, Item: it}, append(posted, it)
		}
		if at.Seq = c.seq; e.Type&s.types != 0 {
			e.PollID = at.String()
			s.ready = append(s.ready, e)
		}
	}
	s.watch(posted, s.goal.Seq)
	return nil
}

func live(it *tweetcache.Item) bool { return it.Live() && it.Shown().Live() }

// inHome returns those of ids that are in the reader's home, or were until they were deleted.
func (s *Stream) inHome(ctx context.Context, ids []int64) (map[int64]*tweetcache.Item, error) {
	items, err := s.feeds.Tweets.Stored(ctx, ids)
	if err != nil {
		return nil, err
	}
	return s.shown(ctx, slices.DeleteFunc(items, func(it *tweetcache.Item) bool { return !s.belongs(it) }))
}

// shown returns those of items that the reader sees, by id.
func (s *Stream) shown(ctx context.Context, items []*tweetcache.Item) (map[int64]*tweetcache.Item, error) {
	items, err := s.feeds.Filter(ctx, s.viewer, items)
	if err != nil {
		return nil, err
	}
	return tweetcache.ByID(items), s.feeds.Complete(ctx, s.viewer, items)
}

// watch adds tweets, and those that they embed, to the watched ones. items must be oldest first.
func (s *Stream) watch(items []*tweetcache.Item, after int64) {
	if !s.watches() || len(items) == 0 {
		return
	}
	var ids []int64
	for _, it := range items {
		if ids = append(ids, it.ID); it.Of != nil {
			ids = append(ids, it.Of.ID)
		}
		if quote := it.Shown().Quote; quote != nil {
			ids = append(ids, quote.ID)
		}
	}
	s.sub.WatchTweets(ids, after, maxWatched)
}

// watchHome watches the top of the home, which the client has most likely loaded.
func (s *Stream) watchHome(ctx context.Context) error {
	if !s.watches() {
		return nil
	}
	page, err := s.feeds.Home(ctx, s.viewer.ID, feed.Query{Limit: firstWatched})
	slices.Reverse(page.Items)
	after := s.goal.Seq
	if s.at.Epoch == s.goal.Epoch {
		after = s.at.Seq
	}
	s.watch(page.Items, after)
	return err
}

// emitTouched makes the events for the watched tweets that have changed.
func (s *Stream) emitTouched(ctx context.Context) error {
	if len(s.touched) == 0 { // If some are left, the last attempt failed, and this one repeats it.
		s.touched = s.sub.TakeTouched()
	}
	items, err := s.feeds.Tweets.Stored(ctx, s.touched)
	if err != nil {
		return err
	}
	stored := map[int64]bool{}
	for _, it := range items {
		stored[it.ID] = true
	}
	shown, err := s.shown(ctx, items)
	if err != nil {
		return err
	}
	s.last = s.PollID()
	for _, id := range s.touched {
		it, e := shown[id], Event{Type: Delete, Deleted: id, PollID: s.last}
		if it != nil && live(it) {
			e = Event{Type: Update, Item: it, PollID: s.last}
		}
		if e.Type&s.types != 0 && (it != nil || !stored[id]) { // An erased tweet has no gates left to ask.
			s.ready = append(s.ready, e)
		}
	}
	s.touched, s.nextTouch = nil, time.Now().Add(touchInterval)
	return nil
}
