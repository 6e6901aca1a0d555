package timeline

import (
	"encoding/json"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Query selects a page of a list.
type Query struct {
	// Limit is from 1 to 200. Zero means 20.
	Limit int
	// Cursor is the NextCursor of the page before. It remembers SinceID.
	Cursor string
	// SinceID keeps only tweets that are newer than a tweet id, or that were
	// published after a poll id was given out.
	SinceID string
	// Collapse, on a home timeline, leaves out a retweet when the same tweet is in that home
	// within the 24 hours before it. Give it on every page.
	Collapse bool
	// JSONOnly leaves a Page's Tweets empty, which saves work for a caller who only calls AppendJSON.
	JSONOnly bool
}

func (q Query) inner() feed.Query {
	return feed.Query{Limit: q.Limit, Cursor: q.Cursor, SinceID: q.SinceID, Collapse: q.Collapse}
}

// Page is part of a list of tweets. It has Limit tweets unless the list ends, with two exceptions that still
// have a NextCursor: Search may stop early, and any list but a home stops after it has passed over 10,000
// tweets that are hidden from the viewer.
type Page struct {
	Tweets []Tweet
	// NextCursor is empty at the end.
	NextCursor string
	// PollID, on a home timeline, is the SinceID that gives all that comes later.
	PollID string
	// Stale marks a home page that was made while SQL was down. See Options.StaleHomes.
	Stale bool

	items []*tweetcache.Item
}

// page converts a page of the package feed into the Page that callers see.
func (q Query) page(p feed.Page, err error) (Page, error) {
	if err != nil {
		return Page{}, err
	}
	page := Page{NextCursor: p.NextCursor, PollID: p.PollID, Stale: p.Stale, items: p.Items}
	if !q.JSONOnly {
		page.Tweets = publicItems(p.Items)
	}
	return page, nil
}

// AppendJSON appends the page as the HTTP API sends it, far faster than
// encoding/json. It copies encodings made when the tweets were loaded, so it
// ignores any change to p.Tweets: marshal a page that you have changed.
func (p Page) AppendJSON(dst []byte) []byte {
	dst = append(dst, `{"tweets":[`...)
	for i, it := range p.items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, it)
	}
	return p.appendEnd(append(dst, ']'))
}

// MarshalJSON gives the form of AppendJSON, for the tweets that p holds now.
func (p Page) MarshalJSON() ([]byte, error) {
	tweets, err := json.Marshal(append([]Tweet{}, p.Tweets...))
	if err != nil {
		return nil, err
	}
	return p.appendEnd(append([]byte(`{"tweets":`), tweets...)), nil
}

func (p Page) appendEnd(dst []byte) []byte {
	dst = appendOptional(append(dst, `,"next_cursor":`...), p.NextCursor)
	if p.PollID != "" {
		dst = wire.AppendString(append(dst, `,"poll_id":`...), p.PollID)
	}
	if p.Stale {
		dst = append(dst, `,"stale":true`...)
	}
	return append(dst, '}')
}
