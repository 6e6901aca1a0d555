package stream

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
)

// step is the most tweets that a stream holds for its client.
const step = 100

// Stream is one reader's live stream. It is not safe for concurrent use.
type Stream struct {
	feeds  *feed.Feeds
	closed <-chan struct{}
	types  Type
	kinds  []changelog.Kind
	sub    *changelog.Subscription
	// viewer's Circle is nil until it is loaded, and again whenever the reader's relations may have changed.
	// keys are the hashes under which the log's tail indexes the changes that concern the reader.
	viewer feed.Viewer
	keys   changelog.UserSet

	// at is how far the stream has read the log. goal is how far it must read before it next asks its
	// subscription for news, or zero if it has no goal.
	at     cursor.Since
	goal   store.Head
	replay *replay
	// caughtUp says that at is the head that the subscription last gave.
	caughtUp bool
	// touched are the watched tweets whose changes are being turned into events. nextTouch is the earliest
	// time at which the next ones may be.
	touched   []int64
	nextTouch time.Time

	ready []Event
	last  string // the poll id of the last event given out
}

// change is a place in the log, with the id of its tweet or its notification.
type change struct {
	kind    changelog.Kind
	seq, id int64
}

func bySeq(a, b change) int { return cmp.Compare(a.seq, b.seq) }

// Open starts a stream after a poll id or a tweet id, or with "" from now. The stream
// ends when closed does.
func Open(ctx context.Context, feeds *feed.Feeds, closed <-chan struct{}, user, pollID string, types Type) (*Stream, error) {
	from, err := cursor.ParseSince("the poll id", pollID)
	if err = cmp.Or(check.User(user), err); err != nil {
		return nil, err
	}
	head, err := feeds.Log.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if pollID == "" {
		from.Moment = cursor.MomentOf(head)
	}
	kinds := types.kinds()
	return &Stream{feeds: feeds, closed: closed, types: types, kinds: kinds, viewer: feed.Viewer{ID: user, Mutes: true},
		sub: feeds.Log.Subscribe(user, kinds...), at: from.Checked(head), last: pollID}, nil
}

// Close releases the stream. Any goroutine may call it, and more than once.
func (s *Stream) Close() { s.sub.Close() }

// PollID returns the poll id that resumes the stream where it stands.
func (s *Stream) PollID() string {
	switch {
	case len(s.ready) > 0:
		return s.last
	case s.at.Epoch == 0:
		return strconv.FormatInt(s.at.ID, 10)
	}
	return s.at.String()
}

// Next waits for the next event. If ctx ends first it returns ctx.Err(), and the
// stream can still be used.
func (s *Stream) Next(ctx context.Context) (Event, error) {
	for len(s.ready) == 0 {
		if s.goal.Seq != 0 || s.takeNews() {
			if err := s.advance(ctx); err != nil {
				return Event{}, cmp.Or(ctx.Err(), err)
			}
			continue
		}
		var due <-chan time.Time
		if s.watches() && (len(s.touched) > 0 || s.sub.Touched()) {
			if time.Now().After(s.nextTouch) {
				if err := s.emitTouched(ctx); err != nil {
					return Event{}, cmp.Or(ctx.Err(), err)
				}
				continue
			}
			due = time.After(time.Until(s.nextTouch))
		}
		select {
		case <-s.sub.Woken:
		case <-due:
		case <-ctx.Done():
			s.takeNews() // It brings the poll id up to date.
			return Event{}, ctx.Err()
		case <-s.closed:
			return Event{}, batch.ErrClosed
		}
	}
	event := s.ready[0]
	s.ready, s.last = s.ready[1:], event.PollID
	return event, nil
}

// takeNews skips the part of the log in which nothing happened, and reports whether
// there is more to look at.
func (s *Stream) takeNews() bool {
	head, news := s.sub.Take()
	if !news.Any {
		news.Quiet = head
	}
	if s.caughtUp && news.Quiet.Seq != 0 {
		s.at = cursor.Since{Moment: cursor.MomentOf(news.Quiet)}
	}
	if news.Related {
		s.viewer.Circle = nil
	}
	if news.Any {
		s.goal, s.caughtUp = head, false
	}
	return news.Any
}

// advance looks at the next stretch of the log, towards the goal.
func (s *Stream) advance(ctx context.Context) error {
	// A long replay must not go on showing those whom the reader has since hidden.
	if s.viewer.Circle != nil && s.sub.Related() {
		s.goal, s.replay = store.Head{}, nil
		return nil
	}
	if s.viewer.Circle == nil {
		if err := s.loadCircle(ctx); err != nil {
			return err
		}
	}
	next, done, err := s.nextChanges(ctx)
	if err != nil {
		return err
	}
	// Until the stream has caught up, its clock stays where it was: that is what
	// bounds the ids still to come.
	at := s.at.In(s.goal)
	if err := s.emit(ctx, next, at); err != nil {
		return err
	}
	if done {
		s.at, s.goal, s.replay, s.caughtUp = cursor.Since{Moment: cursor.MomentOf(s.goal)}, store.Head{}, nil, true
		return nil
	}
	at.Seq = next[len(next)-1].seq
	s.at.Moment = at
	s.replay.drop(len(next))
	return nil
}

func (s *Stream) loadCircle(ctx context.Context) error {
	others, err := s.feeds.DB.Circle(ctx, s.viewer.ID)
	if err == nil {
		err = s.watchHome(ctx)
	}
	if err != nil {
		return err
	}
	s.viewer.Circle = new(privacy.NewCircle(s.viewer.ID, others))
	if s.keys = s.viewer.Circle.Followed.With(changelog.HashTags(s.viewer.Circle.Tags)...); s.types&Notification != 0 {
		s.keys = s.keys.With(changelog.InboxOf(s.viewer.ID))
	}
	s.sub.Watch(s.keys, s.goal)
	return nil
}

// nextChanges returns the next changes that concern the reader, in order, and whether
// they are the last before the goal.
func (s *Stream) nextChanges(ctx context.Context) (next []change, done bool, err error) {
	if s.replay == nil {
		inTail := s.at.ID == 0 && s.feeds.Log.Since(s.at.Epoch, s.at.Seq, func(tail *changelog.Tail) {
			for e := range tail.By(s.keys, s.at.Seq) {
				if c := s.concerning(tail, e); c != nil && c.Seq <= s.goal.Seq && slices.Contains(s.kinds, c.Kind) {
					next = append(next, change{c.Kind, c.Seq, c.Tweet})
				}
			}
		})
		if next = inOrder(next); inTail && len(next) <= step {
			return next, true, nil
		}
		if inTail {
			s.replay = &replay{found: next}
		} else if s.replay, err = newReplay(ctx, s.feeds, s.viewer.ID, s.at, s.goal); err != nil {
			return nil, false, err
		}
	}
	return s.replay.next(ctx)
}

// inOrder sorts changes as the log has them, and keeps one of those that were found by several keys.
func inOrder(changes []change) []change {
	slices.SortFunc(changes, bySeq)
	return slices.Compact(changes)
}
