package timeline

import (
	"context"
	"runtime"

	"github.com/trendline/trendline/timeline/internal/stream"
)

// Stream gives the tweets that reach a home timeline, in the order they were
// committed. It costs nothing until one of the reader's authors posts, and a slow
// client costs only the ids of what it has yet to get. It is for one goroutine.
type Stream struct{ inner *stream.Stream }

// Event is a new tweet, and the poll id that resumes after it.
type Event struct {
	Tweet  Tweet
	PollID string
}

// Stream starts a stream after a poll id or a tweet id, or with "" from now.
func (s *Service) Stream(ctx context.Context, userID, pollID string) (*Stream, error) {
	inner, err := stream.Open(ctx, &s.feeds.Parts, s.closed, userID, pollID)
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

// Next waits for the next tweet. If ctx ends first it returns ctx.Err(), and the
// stream can still be used.
func (st *Stream) Next(ctx context.Context) (Event, error) {
	defer runtime.KeepAlive(st)
	event, err := st.inner.Next(ctx)
	if err != nil {
		return Event{}, err
	}
	return Event{publicItem(event.Item), event.PollID}, nil
}

// Close releases the stream.
func (st *Stream) Close() { st.inner.Close() }
