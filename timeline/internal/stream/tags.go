package stream

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// maxReplayedByTag bounds the tweets of followed hashtags that a replay looks at. The index lists
// them newest first, so all must be found before the oldest can be sent.
const maxReplayedByTag = 10_000

// concerning takes an entry that the tail has under one of the stream's keys, and returns the change to tell
// the reader of, or nil. For a Tagged entry, that is the change to the tweet itself.
func (s *Stream) concerning(tail *changelog.Tail, e *changelog.Entry) *changelog.Entry {
	switch {
	case e.Kind == changelog.Tagged:
		if subject := tail.Subject(e); subject != nil && subject.Seq > s.at.Seq {
			return subject
		}
	case e.Kind == changelog.Notified || s.viewer.Circle.Receives(e.Hash, e.Ties):
		return e
	}
	return nil
}

// belongs reports whether the tweet of a change that concerns the reader is in the home, or was until it was
// deleted. A deleted tweet has no hashtags left to compare, and the log names them only if it was public.
func (s *Stream) belongs(it *tweetcache.Item) bool {
	return s.viewer.InHome(it) || (!it.Live() && it.MayJoinByTag())
}

// readTags adds the tweets above an id that may have one of some hashtags.
func (r *replay) readTags(ctx context.Context, feeds *feed.Feeds, tags []string, after int64) error {
	for before, left := int64(span.Top), maxReplayedByTag; len(tags) > 0 && left > 0 && before-1 > after; {
		candidates, err := feeds.Tags.Newest(ctx, tags, before, after, min(left, replayRows))
		if err != nil {
			return err
		}
		tweets, err := r.db.LocatedTweets(ctx, candidates.IDs)
		if err != nil {
			return err
		}
		for _, t := range tweets {
			if r.afterSeq < t.Offset && t.Offset <= r.lastSeq && t.MayJoinByTag() {
				r.found = append(r.found, change{changelog.Posted, t.Offset, t.ID})
			}
		}
		before, left = candidates.Floor+1, left-len(candidates.IDs)
	}
	r.found = inOrder(r.found)
	return nil
}
