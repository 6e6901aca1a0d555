package timeline

import (
	"context"
	"runtime"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/stream"
)

// Stream gives the tweets that reach a home timeline, in the order they were
// committed. It costs nothing until one of the reader's authors posts, and a slow
// client costs only the ids of what it has yet to get. It is for one goroutine.
type Stream struct{ inner *stream.Stream }

// EventType says what an Event tells of.
type EventType string

// The types of event.
const (
	// EventTweet is a new tweet in the home.
	EventTweet EventType = "tweet"
	// EventUpdate is an edit of a tweet in the home; or, at most once a second, new counts for
	// one of its newest hundred or so, or for a tweet that one of those embeds.
	EventUpdate EventType = "update"
	// EventDelete is the deletion of such a tweet. Only its ID is set.
	EventDelete EventType = "delete"
	// EventNotification is a notification that is new, or has a new actor.
	EventNotification EventType = "notification"
)

var eventTypes = map[EventType]stream.Type{EventTweet: stream.Tweet, EventUpdate: stream.Update, EventDelete: stream.Delete, EventNotification: stream.Notification}

// Event is something that happened, and the poll id that resumes after it.
type Event struct {
	Tweet  Tweet
	PollID string
	Type   EventType
	// Notification is set, in place of Tweet, for EventNotification.
	Notification *Notification
}

// Stream starts a stream of new tweets after a poll id or a tweet id, or with "" from now.
func (s *Service) Stream(ctx context.Context, userID, pollID string) (*Stream, error) {
	return s.StreamEvents(ctx, userID, pollID, EventTweet)
}

// StreamEvents is Stream for some types of event. A stream that resumes gets every tweet that
// it missed, and the other events only as far back as the instance holds the change log in memory.
func (s *Service) StreamEvents(ctx context.Context, userID, pollID string, types ...EventType) (*Stream, error) {
	if len(types) == 0 {
		return nil, fault.Invalid.New("events must name at least one type")
	}
	var wanted stream.Type
	for _, t := range types {
		if wanted |= eventTypes[t]; eventTypes[t] == 0 {
			return nil, fault.Invalid.New("events: %.40q is not tweet, update, delete or notification", t)
		}
	}
	inner, err := stream.Open(ctx, s.feeds, s.closed, userID, pollID, wanted)
	if err != nil {
		return nil, err
	}
	st := &Stream{inner}
	runtime.AddCleanup(st, (*stream.Stream).Close, inner) // For a caller who never closes it.
	return st, nil
}

// PollID returns the poll id that resumes the stream where it stands. Give it to
// a client that may lose its connection before the next tweet.
func (st *Stream) PollID() string {
	defer runtime.KeepAlive(st)
	return st.inner.PollID()
}

// Next waits for the next event. If ctx ends first it returns ctx.Err(), and the
// stream can still be used.
func (st *Stream) Next(ctx context.Context) (event Event, err error) {
	defer runtime.KeepAlive(st)
	inner, err := st.inner.Next(ctx)
	if err == nil {
		event.fill(inner)
	}
	return event, err
}

// fill makes e the public form of an event. It is apart from Next so that a waiting stream keeps a small stack.
func (e *Event) fill(inner stream.Event) {
	e.PollID = inner.PollID
	switch inner.Type {
	case stream.Delete:
		e.Type, e.Tweet.ID = EventDelete, ID(inner.Deleted)
	case stream.Notification:
		e.Type, e.Notification = EventNotification, new(publicNotification(inner.Notification))
	case stream.Update:
		e.Type, e.Tweet = EventUpdate, publicItem(inner.Item)
	default:
		e.Type, e.Tweet = EventTweet, publicItem(inner.Item)
	}
}

// Close releases the stream.
func (st *Stream) Close() { st.inner.Close() }
