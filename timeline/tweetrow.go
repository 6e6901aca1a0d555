package timeline

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// TweetRow is a tweet as it is imported and exported. A row is stored once: ID,
// ExternalID and Key each identify it.
type TweetRow struct {
	// ID is an exported id to keep. Another system's id belongs in ExternalID.
	ID         ID
	UserID     string
	Text       string
	Media      []Media
	Metadata   json.RawMessage
	ExternalID string
	// CreatedAt, when zero, is the time in ID, or else now.
	CreatedAt time.Time
	// RetweetOf names a tweet that is stored, or earlier in the batch, by its id
	// or by "ext:" and its external id. A retweet's Text and Media are ignored.
	RetweetOf string
	// Key identifies a row that has no id of either kind. Only its hash is kept.
	Key string
	// ReplyTo and QuoteOf name tweets as RetweetOf does.
	ReplyTo, QuoteOf string
	// Visibility, Group and Mentions are as in a Draft. The author need not be in the group,
	// and a row with an ID mentions only its Mentions.
	Visibility Visibility
	Group      string
	Mentions   []string
	EditedAt   time.Time
	// Ancestors lets a reply be imported without its parent, and keeps it as private as its thread made it.
	// An export fills it in, because the parent may have been deleted.
	Ancestors []Ancestor
	// MayStandAlone stores a reply or quote as a plain tweet if its parent is not stored. Set it
	// only where the row's own Visibility and Group say who may see it.
	MayStandAlone bool
	// Deleted makes the row delete the stored tweet that has its ExternalID. No other field is read.
	Deleted bool
}

// Ancestor is an author of the tweets above a reply in its thread. In a list of them, the parent's author
// comes first.
type Ancestor struct {
	// UserID is "" for users who have been erased.
	UserID string `json:"user_id"`
	// FollowersOnly says that one of those tweets was for followers only.
	FollowersOnly bool `json:"followers_only,omitempty"`
}

func (row TweetRow) post(now time.Time) (*write.Post, error) {
	if row.Deleted {
		target, err := targetOf("external_id", "ext:"+row.ExternalID)
		return &write.Post{Deletes: target}, err
	}
	p, err := Draft{UserID: row.UserID, Text: row.Text, Media: row.Media, Metadata: row.Metadata, ExternalID: row.ExternalID, CreatedAt: row.CreatedAt,
		ReplyTo: row.ReplyTo, QuoteOf: row.QuoteOf, Visibility: row.Visibility, Group: row.Group, Mentions: row.Mentions}.post(row.RetweetOf != "", now)
	if err != nil {
		return nil, err
	}
	switch p.MayStandAlone = row.MayStandAlone; {
	case row.ID != 0:
		p.Content.ID, p.FindsMentions = int64(row.ID), false
		at := snowflake.Time(p.Content.ID)
		if check.Time("id", at, now) != nil || (!p.At.IsZero() && p.At.UnixMilli() != at.UnixMilli()) {
			return nil, fault.Invalid.New("id %d is not a Trendline id for that created_at; give it as external_id", row.ID)
		}
	case row.ExternalID == "" && row.Key != "":
		p.Content.RowKey = write.Digest(row.Key)
	}
	if !row.EditedAt.IsZero() {
		p.Content.EditedAt, err = row.EditedAt.UnixMilli(), check.Time("edited_at", row.EditedAt, now)
	}
	if row.RetweetOf != "" && err == nil {
		p.Retweeted, err = targetOf("retweet_of", row.RetweetOf)
	}
	return p, cmp.Or(err, row.setAncestors(&p.Content))
}

func (row TweetRow) setAncestors(t *store.Tweet) error {
	if len(row.Ancestors) > write.MaxAncestors || (len(row.Ancestors) > 0 && row.ReplyTo == "") {
		return fault.Invalid.New("ancestors needs reply_to, and has at most %d entries", write.MaxAncestors)
	}
	var gates []store.Gate
	for _, a := range row.Ancestors {
		if err := check.UserIn("ancestors: user_id", a.UserID); err != nil && a.UserID != "" {
			return err
		}
		gates = append(gates, store.Gate{Keeper: cmp.Or(a.UserID, store.Nobody), FollowersOnly: a.FollowersOnly})
	}
	t.SetAncestors(gates)
	return nil
}

func exportedRow(t *store.Tweet) TweetRow {
	reference := func(id int64) string { return strings.TrimPrefix(ID(id).String(), "0") }
	row := TweetRow{ID: ID(t.ID), UserID: t.User, Text: t.Text, ExternalID: t.External, CreatedAt: snowflake.Time(t.ID),
		RetweetOf: reference(t.Original), ReplyTo: reference(t.ReplyTo), QuoteOf: reference(t.QuoteOf), Group: t.Group, Metadata: rawMetadata(t.Metadata)}
	if t.Media != "" {
		row.Media = decodeMedia(t.Media)
	}
	if t.FollowersOnly {
		row.Visibility = FollowersOnly
	}
	if t.Mentions != "" {
		row.Mentions = t.Mentioned()
	}
	if t.EditedAt != 0 {
		row.EditedAt = time.UnixMilli(t.EditedAt).UTC()
	}
	for _, g := range t.Ancestors() {
		row.Ancestors = append(row.Ancestors, Ancestor{strings.TrimPrefix(g.Keeper, store.Nobody), g.FollowersOnly})
	}
	return row
}
