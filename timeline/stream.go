package timeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// streamStep is the most tweets that a stream holds for its client.
const streamStep = 100

// Stream gives the tweets that reach a home timeline, in the order they were
// committed. It pulls them from the change log as its client asks, so a slow
// client takes up no memory, and Redis plays no part. It is for one goroutine.
type Stream struct {
	s    *Service
	user string
	// at is how far the stream has looked, and ready is what it found.
	at    since
	ready []Event
	last  string // the poll id of the last event given out
}

// Event is a new tweet, and the poll id that resumes after it.
type Event struct {
	Tweet  Tweet
	PollID string
}

// Stream starts a stream after a poll id or a tweet id, or with "" from now.
func (s *Service) Stream(ctx context.Context, userID, pollID string) (*Stream, error) {
	from, err := parseSince("the poll id", pollID)
	if err = cmp.Or(checkUser(userID), err); err != nil {
		return nil, err
	}
	head, err := s.feed.refresh(ctx)
	if err != nil {
		return nil, err
	}
	if pollID == "" {
		from.moment = momentOf(head)
	}
	return &Stream{s: s, user: userID, at: from.checked(head)}, nil
}

// PollID returns the poll id that resumes the stream where it stands. Give it to
// a client that may lose its connection before the next tweet.
func (st *Stream) PollID() string {
	if len(st.ready) > 0 {
		return st.last
	}
	if st.at.epoch == 0 {
		return ID(st.at.id).String()
	}
	return st.at.String()
}

// Next waits for the next tweet. If ctx ends first it returns ctx.Err(), and the
// stream can still be used.
func (st *Stream) Next(ctx context.Context) (Event, error) {
	for len(st.ready) == 0 {
		changed := st.s.feed.changed()
		caughtUp, err := st.advance(ctx)
		if err != nil {
			return Event{}, cmp.Or(ctx.Err(), err)
		}
		if caughtUp && len(st.ready) == 0 {
			select {
			case <-changed:
			case <-ctx.Done():
				return Event{}, ctx.Err()
			case <-st.s.life.Done():
				return Event{}, errClosed
			}
		}
	}
	event := st.ready[0]
	st.ready, st.last = st.ready[1:], event.PollID
	return event, nil
}

// Close releases the stream.
func (st *Stream) Close() { st.ready = nil }

// advance looks at the next stretch of the log.
func (st *Stream) advance(ctx context.Context) (caughtUp bool, err error) {
	head := st.s.mirror.position()
	if head.Seq == 0 || (st.at.epoch == head.Epoch && st.at.seq >= head.Seq) {
		return true, nil
	}
	view, err := st.s.reader(ctx, st.user)
	if err != nil {
		return false, err
	}
	posted, err := st.posted(ctx, view, head)
	if err != nil {
		return false, err
	}
	ids := make([]int64, len(posted))
	for i, p := range posted {
		ids[i] = p.tweet
	}
	items, err := st.s.items(ctx, ids)
	if err != nil {
		return false, err
	}
	// Until the stream has caught up, its clock stays where it was: that is what
	// bounds the ids still to come.
	at := st.at.in(head)
	for _, it := range items {
		if it.seq != 0 && view.shows(it) {
			st.ready = append(st.ready, Event{it.public(), moment{at.epoch, it.seq, at.clock}.String()})
		}
	}
	if caughtUp = len(posted) < streamStep; caughtUp {
		st.at = since{moment: momentOf(head)}
	} else {
		st.at.moment = moment{at.epoch, posted[len(posted)-1].seq, at.clock}
	}
	return caughtUp, nil
}

// posted returns the next tweets by the reader's authors, up to head, in order.
func (st *Stream) posted(ctx context.Context, view *reader, head changelog.Head) ([]news, error) {
	if posted, ok := st.s.mirror.postedAfter(st.at.epoch, st.at.seq, view.authors); ok && st.at.id == 0 {
		posted = slices.DeleteFunc(posted, func(p news) bool { return p.seq > head.Seq })
		slices.SortFunc(posted, func(a, b news) int { return cmp.Compare(a.seq, b.seq) })
		return posted[:min(len(posted), streamStep)], nil
	}
	after, afterSeq := st.at.bounds(head)
	var posted []news
	var p news
	err := st.s.read.each(ctx, probe("t.seq, t.id", "tl_tweets",
		`t.user_id = v.author AND t.deleted_at = 0 AND t.id > $1 AND t.seq > $2 AND t.seq <= $3`,
		max(after, st.at.id), afterSeq, head.Seq, streamStep).then(`ORDER BY t.seq LIMIT $4`).over("author", view.authors),
		func() { posted = append(posted, p) }, &p.seq, &p.tweet)
	return posted, err
}
