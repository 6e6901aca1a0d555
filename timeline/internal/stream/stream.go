package stream

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// step is the most tweets that a stream holds for its client.
const step = 100

// Stream is for one goroutine.
type Stream struct {
	parts  *feed.Parts
	closed <-chan struct{}
	user   string
	sub    *changelog.Subscription
	view   *homecache.View // nil until it is loaded, and when it may have changed

	// at is how far the stream has looked, and goal is how far it is to look before it
	// next asks its subscription, or zero.
	at     cursor.Since
	goal   store.Head
	replay *replay
	// caughtUp says that at is the head that the subscription last gave.
	caughtUp bool

	ready []Event
	last  string // the poll id of the last event given out
}

// Event is a new tweet, and the poll id that resumes after it.
type Event struct {
	tweetcache.Item
	PollID string
}

// posted is a tweet's place in the log.
type posted struct{ seq, id int64 }

func bySeq(a, b posted) int { return cmp.Compare(a.seq, b.seq) }

// Open starts a stream after a poll id or a tweet id, or with "" from now. The stream
// ends when closed does.
func Open(ctx context.Context, parts *feed.Parts, closed <-chan struct{}, user, pollID string) (*Stream, error) {
	from, err := cursor.ParseSince("the poll id", pollID)
	if err = cmp.Or(check.User(user), err); err != nil {
		return nil, err
	}
	head, err := parts.Log.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if pollID == "" {
		from.Moment = cursor.MomentOf(head)
	}
	return &Stream{parts: parts, closed: closed, user: user, sub: parts.Log.Subscribe(user), at: from.Checked(head), last: pollID}, nil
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

// Next waits for the next tweet. If ctx ends first it returns ctx.Err(), and the
// stream can still be used.
func (s *Stream) Next(ctx context.Context) (Event, error) {
	for len(s.ready) == 0 {
		if s.goal.Seq != 0 || s.takeNews() {
			if err := s.advance(ctx); err != nil {
				return Event{}, cmp.Or(ctx.Err(), err)
			}
			continue
		}
		select {
		case <-s.sub.Woken:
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
		s.view = nil
	}
	if news.Any {
		s.goal, s.caughtUp = head, false
	}
	return news.Any
}

// advance looks at the next stretch of the log, towards the goal.
func (s *Stream) advance(ctx context.Context) error {
	// A long replay must not go on showing those whom the reader has since hidden.
	if s.view != nil && s.sub.Related() {
		s.goal, s.replay = store.Head{}, nil
		return nil
	}
	if s.view == nil {
		r, err := feed.LoadReader(ctx, s.parts.DB, s.user)
		if err != nil {
			return err
		}
		s.view = new(r.View)
		s.sub.Watch(r.Authors, s.goal)
	}
	next, done, err := s.nextPosted(ctx)
	if err != nil {
		return err
	}
	ids := make([]int64, len(next))
	for i, p := range next {
		ids[i] = p.id
	}
	items, err := s.parts.Tweets.Items(ctx, ids)
	if err != nil {
		return err
	}
	// Until the stream has caught up, its clock stays where it was: that is what
	// bounds the ids still to come.
	at := s.at.In(s.goal)
	for _, it := range items {
		if it.Seq != 0 && feed.Shows(s.view, it) {
			s.ready = append(s.ready, Event{it, cursor.Moment{Epoch: at.Epoch, Seq: it.Seq, Clock: at.Clock}.String()})
		}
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

// nextPosted returns the next tweets by the reader's authors, in order, and whether
// they are the last before the goal.
func (s *Stream) nextPosted(ctx context.Context) (next []posted, done bool, err error) {
	if s.replay == nil {
		inTail := s.at.ID == 0 && s.parts.Log.Since(s.at.Epoch, s.at.Seq, func(tail *changelog.Tail) {
			for c := range tail.By(s.view.Authors, s.at.Seq) {
				if c.Kind == changelog.Posted && c.Seq <= s.goal.Seq && !s.view.Hidden.Has(c.Retweeted) {
					next = append(next, posted{c.Seq, c.Tweet})
				}
			}
		})
		if slices.SortFunc(next, bySeq); inTail && len(next) <= step {
			return next, true, nil
		}
		if inTail {
			s.replay = &replay{found: next}
		} else if s.replay, err = newReplay(ctx, s.parts.DB, s.user, s.at, s.goal); err != nil {
			return nil, false, err
		}
	}
	return s.replay.next(ctx)
}
