package timeline

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Edit is a change to a tweet. What is nil stays as it is.
type Edit struct {
	Text *string
	// Media that is empty, and Metadata that is {}, remove what the tweet had.
	Media    []Media
	Metadata json.RawMessage
	// Mentions replaces the mentioned users. When it is nil and Text changes, they are found in the new text,
	// as for a Draft.
	Mentions []string
}

// Edit changes a tweet, and returns it. A tweet can be edited up to 100 times, and an edit that changes
// nothing does not count. The tweet keeps its id, its place in timelines, its likes and its retweets. Search,
// mentions and trends follow the new content. A viewer may edit only the viewer's own tweets.
func (s *Service) Edit(ctx context.Context, ref string, e Edit) (Tweet, error) {
	change, err := e.change(s.opts.MaxTweetLength)
	if err = cmp.Or(s.viewerErr, err); err != nil {
		return Tweet{}, err
	}
	if err := s.writer.CheckActive(ctx, s.viewer); err != nil {
		return Tweet{}, err
	}
	it, err := s.feeds.Find(ctx, s.viewer, "id", ref)
	if err != nil {
		return Tweet{}, err
	}
	change.ID, change.Actor = it.ID, s.viewer
	if err := s.writer.Edit(ctx, ref, change); err != nil {
		return Tweet{}, err
	}
	return s.Get(ctx, ID(it.ID).String())
}

func (e Edit) change(maxLength int) (write.Edit, error) {
	media, mediaErr := encodeMedia(e.Media)
	metadata, metadataErr := check.Metadata(e.Metadata)
	mentions, mentionsErr := checkMentions(e.Mentions)
	change, text := write.Edit{Text: e.Text, Mentions: mentions}, *cmp.Or(e.Text, new(""))
	if e.Media != nil {
		change.Media = &media
	}
	if e.Metadata != nil {
		change.Metadata = &metadata
	}
	if err := cmp.Or(check.Text("text", text, check.MaxTextBytes), mediaErr, metadataErr, mentionsErr); err != nil {
		return change, err
	}
	return change, checkLength(text, maxLength)
}
