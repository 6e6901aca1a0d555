package timeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

const (
	maxMedia          = 4
	maxMediaPixels    = 1 << 20
	maxMediaTypeBytes = 128
	maxMediaAltBytes  = 8 << 10
)

// Draft is a tweet to publish. It needs UserID, and Text or Media.
type Draft struct {
	UserID string
	Text   string
	Media  []Media
	// Metadata is any JSON object of up to 4 KiB.
	Metadata json.RawMessage
	// ExternalID is the caller's own name for the tweet. One live tweet has it.
	ExternalID string
	// CreatedAt backfills history. Zero means now.
	CreatedAt time.Time
	// IdempotencyKey makes a retry within 24 hours return the first result. All
	// callers share one space of keys.
	IdempotencyKey string
	// ReplyTo names a tweet that the author sees, and QuoteOf one that is also public: by its
	// id, or by "ext:" and its external id. A retweet stands for its original.
	ReplyTo, QuoteOf string
	// Visibility is Public if it is empty.
	Visibility Visibility
	// Group is a group that the author is in. A reply is in the group of its parent.
	Group string
	// Mentions are up to 50 user ids. When it is nil, they are the known users whose ids follow an @ in Text.
	Mentions []string
}

// post checks the rules that published and imported tweets share, and returns the request for the writer.
func (d Draft) post(retweet bool, now time.Time) (*write.Post, error) {
	media, mediaErr := encodeMedia(d.Media)
	metadata, metadataErr := check.Metadata(d.Metadata)
	err := cmp.Or(check.User(d.UserID), check.Text("text", d.Text, check.MaxTextBytes), mediaErr, metadataErr)
	if err == nil && d.ExternalID != "" {
		err = check.ExternalID("external_id", d.ExternalID)
	}
	if err == nil && !d.CreatedAt.IsZero() {
		err = check.Time("created_at", d.CreatedAt, now)
	}
	if retweet {
		d.Text, media = "", ""
	} else if err == nil && media == "" && check.Blank(d.Text) {
		err = check.ErrBlank
	}
	p := &write.Post{Content: store.Tweet{User: d.UserID, Text: d.Text, Media: media, Metadata: metadata, External: d.ExternalID}, At: d.CreatedAt}
	if retweet && (d.ReplyTo+d.QuoteOf+d.Group != "" || len(d.Mentions) > 0) {
		err = cmp.Or(err, fault.Invalid.New("a retweet has no reply_to, quote_of, group or mentions"))
	}
	return p, cmp.Or(err, d.setAudienceAndTargets(p))
}

// setAudienceAndTargets checks and sets a post's visibility, group and mentions, and the tweets that it
// replies to or quotes.
func (d Draft) setAudienceAndTargets(p *write.Post) error {
	mentions, err := checkMentions(d.Mentions)
	p.Content.SetMentioned(mentions)
	p.Content.Group, p.Content.FollowersOnly, p.FindsMentions = d.Group, d.Visibility == FollowersOnly, d.Mentions == nil
	if d.Visibility != "" && d.Visibility != Public && d.Visibility != FollowersOnly {
		err = fault.Invalid.New("visibility must be public or followers, not %.40q", d.Visibility)
	}
	if err == nil && d.Group != "" {
		err = check.Group("group", d.Group)
	}
	if err == nil && d.ReplyTo != "" {
		p.Parent, err = targetOf("reply_to", d.ReplyTo)
	}
	if err == nil && d.QuoteOf != "" {
		p.Quoted, err = targetOf("quote_of", d.QuoteOf)
	}
	return err
}

func targetOf(field, text string) (write.Target, error) {
	ref, err := check.Reference(field, text)
	return write.Target{Reference: ref, Text: text}, err
}

// checkMentions checks a list of mentioned users, and returns it without repeats. A nil list stays nil.
func checkMentions(users []string) ([]string, error) {
	if len(users) > write.MaxMentions {
		return nil, fault.Invalid.New("mentions has %d entries; the limit is %d", len(users), write.MaxMentions)
	}
	distinct := users[:0:0]
	for i, user := range users {
		if err := check.UserIn(fmt.Sprintf("mentions[%d]", i), user); err != nil {
			return nil, err
		}
		if !slices.Contains(distinct, user) {
			distinct = append(distinct, user)
		}
	}
	return distinct, nil
}

func checkLength(text string, limit int) error {
	if n := hashtag.Length(text); n > limit {
		return fault.Invalid.New("text is %d characters long; the limit is %d", n, limit)
	}
	return nil
}

func encodeMedia(media []Media) (string, error) {
	if len(media) == 0 {
		return "", nil
	}
	if len(media) > maxMedia {
		return "", fault.Invalid.New("media has %d entries; the limit is %d", len(media), maxMedia)
	}
	for i, m := range media {
		field := fmt.Sprintf("media[%d].", i)
		if err := cmp.Or(check.URL(field+"url", m.URL),
			check.Text(field+"type", m.Type, maxMediaTypeBytes), check.Text(field+"alt", m.Alt, maxMediaAltBytes)); err != nil {
			return "", err
		}
		if min(m.Width, m.Height) < 0 || max(m.Width, m.Height) > maxMediaPixels {
			return "", fault.Invalid.New("%swidth and height must be from 0 to %d", field, maxMediaPixels)
		}
	}
	encoded, err := json.Marshal(media)
	return string(encoded), err
}
