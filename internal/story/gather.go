package story

import (
	"context"
	"errors"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/trending"
)

// These bound the work of one answer.
const (
	sampledTweets = 5000
	risingPhrases = trending.MaxK
	risingOthers  = 200
)

// termPrefixes has, for each category, the prefix that makes a term of an item's key.
var termPrefixes = map[string]string{record.Phrase: "", record.Hashtag: "#", record.Link: ""}

// build gathers the rising terms and a sample of the tweets, and finds the stories in them.
func (f *Finder) build(ctx context.Context, q Query, blocklist *record.Blocklist) (*Result, error) {
	in := input{rising: map[string]level{}, blocked: map[string]bool{}, minUsers: f.pipeline.Config().RisingMinUsers}
	for category, prefix := range termPrefixes {
		for key := range blocklist.Items[category] {
			in.blocked[prefix+key] = true
		}
	}
	phrases, err := f.addRising(ctx, q, record.Phrase, risingPhrases, in.rising)
	if err != nil {
		return nil, err
	}
	for _, category := range []string{record.Hashtag, record.Link} {
		private, err := f.pipeline.Private(ctx, category)
		if err == nil && (!private || !q.Public) {
			_, err = f.addRising(ctx, q, category, risingOthers, in.rising)
		}
		if err != nil && !errors.Is(err, fault.Invalid) { // A category that is not counted by the scope adds nothing.
			return nil, err
		}
	}
	result := &Result{Window: phrases.Window, Start: phrases.Start, End: phrases.End, Scope: phrases.Scope, Stale: phrases.Stale, Rebuilding: phrases.Rebuilding}
	if len(in.rising) > 0 {
		if in.tweets, err = f.timelines.Sample(ctx, q.Scope, phrases.Start, phrases.End, sampledTweets); err != nil {
			return nil, err
		}
	}
	stories := find(in)
	result.Stories = stories[:min(len(stories), MaxStories)]
	return result, nil
}

// addRising adds the first k rising items of a category to terms.
func (f *Finder) addRising(ctx context.Context, q Query, category string, k int, terms map[string]level) (*trending.Result, error) {
	top, err := f.engine.Top(ctx, trending.Query{Category: category, K: k, Window: q.Window, Scope: q.Scope, By: trending.ByRising})
	if err != nil {
		return nil, err
	}
	for _, item := range top.Items {
		if users := float64(item.Users); users > item.Expected { // An item of anonymous events has no users.
			terms[termPrefixes[category]+item.Key] = level{users, item.Expected}
		}
	}
	return top, nil
}
