package write

import (
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// logAct logs that a user did something that notifies another, or took it back.
func (t *txn) logAct(actor string, s store.Subject, done bool) {
	if s.User == actor || s.User == store.Nobody || s.User == "" {
		return
	}
	c := changelog.Change{Kind: changelog.Undone, User: actor, Other: s.User, Act: s.Type, Tweet: s.Tweet}
	if done {
		c.Kind = changelog.Acted
	}
	t.log(c)
}

// logLike logs that a like was made or has ended. notified is whom it notifies, or "".
func (t *txn) logLike(m store.Mark, notified string, done bool) {
	c := changelog.Change{Kind: changelog.Undone, User: m.User, Act: store.ActLike, Tweet: m.Tweet, Minute: snowflake.Time(m.Stamp).Unix() / 60}
	if done {
		c.Kind = changelog.Acted
	}
	if notified != m.User {
		c.Other = notified
	}
	t.log(c)
}

// subjectsOf returns whom a tweet notifies, each user once. known holds its original or the tweet
// that it quotes, unless that has been erased.
func subjectsOf(tweet *store.Tweet, known map[int64]*store.Tweet) (subjects []store.Subject) {
	add := func(user string, what store.ActType, id int64) {
		if user != "" && !slices.ContainsFunc(subjects, func(s store.Subject) bool { return s.User == user }) {
			subjects = append(subjects, store.Subject{User: user, Type: what, Tweet: id})
		}
	}
	if original := known[tweet.Original]; original != nil {
		add(original.User, store.ActRetweet, original.ID)
	}
	add(tweet.Replied(), store.ActReply, tweet.ID)
	if quoted := known[tweet.QuoteOf]; quoted != nil {
		add(quoted.User, store.ActQuote, tweet.ID)
	}
	for _, user := range tweet.Mentioned() {
		add(user, store.ActMention, tweet.ID)
	}
	return subjects
}
