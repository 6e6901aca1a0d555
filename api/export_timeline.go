package api

import (
	"encoding/json"
	"time"

	"github.com/trendline/trendline/timeline"
)

// exportedTweet is a line of an export of tweets. Its id is named trendline_id, because an import takes a
// column named id for the adopter's own id.
type exportedTweet struct {
	ID         timeline.ID         `json:"trendline_id"`
	UserID     string              `json:"user_id"`
	Text       string              `json:"text,omitempty"`
	Media      []timeline.Media    `json:"media,omitempty"`
	Metadata   json.RawMessage     `json:"metadata,omitempty"`
	ExternalID string              `json:"external_id,omitempty"`
	CreatedAt  time.Time           `json:"created_at,omitzero"`
	RetweetOf  string              `json:"retweet_of,omitempty"`
	ReplyTo    string              `json:"reply_to,omitempty"`
	QuoteOf    string              `json:"quote_of,omitempty"`
	Visibility timeline.Visibility `json:"visibility,omitempty"`
	Group      string              `json:"group,omitempty"`
	Mentions   []string            `json:"mentions,omitempty"`
	EditedAt   time.Time           `json:"edited_at,omitzero"`
	Ancestors  []timeline.Ancestor `json:"ancestors,omitempty"`
}

func exportTweets(c *call) error {
	return streamRows(c, c.h.Timelines.ExportTweets(c.ctx), func(r timeline.TweetRow) any {
		return exportedTweet{r.ID, r.UserID, r.Text, r.Media, r.Metadata, r.ExternalID, r.CreatedAt.UTC(), r.RetweetOf,
			r.ReplyTo, r.QuoteOf, r.Visibility, r.Group, r.Mentions, r.EditedAt, r.Ancestors}
	})
}

type exportedRelation struct {
	UserID   string `json:"user_id"`
	Follows  string `json:"follows,omitempty"`
	Mutes    string `json:"mutes,omitempty"`
	Blocks   string `json:"blocks,omitempty"`
	Requests string `json:"requests,omitempty"`
	MemberOf string `json:"member_of,omitempty"`
}

func exportRelations(c *call) error {
	relation := timeline.Relation(c.param("kind"))
	return streamRows(c, c.h.Timelines.ExportRelations(c.ctx, relation), func(r timeline.RelationRow) any {
		switch relation {
		case timeline.Mutes:
			return exportedRelation{UserID: r.UserID, Mutes: r.TargetID}
		case timeline.Blocks:
			return exportedRelation{UserID: r.UserID, Blocks: r.TargetID}
		case timeline.Requests:
			return exportedRelation{UserID: r.UserID, Requests: r.TargetID}
		}
		return exportedRelation{UserID: r.UserID, Follows: r.TargetID}
	})
}

func exportMembers(c *call) error {
	return streamRows(c, c.h.Timelines.ExportMembers(c.ctx), func(r timeline.MemberRow) any { return exportedRelation{UserID: r.UserID, MemberOf: r.GroupID} })
}

type exportedUser struct {
	UserID    string          `json:"user_id"`
	Name      string          `json:"name,omitempty"`
	AvatarURL string          `json:"avatar_url,omitempty"`
	Metadata  json.RawMessage `json:"metadata,omitempty"`
	Protected bool            `json:"protected"`
	Suspended bool            `json:"suspended,omitempty"`
}

func exportUsers(c *call) error {
	return streamRows(c, c.h.Timelines.ExportUsers(c.ctx), func(r timeline.UserRow) any { return exportedUser(r) })
}

type exportedGroup struct {
	GroupID  string          `json:"group"`
	Name     string          `json:"name,omitempty"`
	Owner    string          `json:"owner,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
	Private  bool            `json:"private"`
}

func exportGroups(c *call) error {
	return streamRows(c, c.h.Timelines.ExportGroups(c.ctx), func(r timeline.GroupRow) any { return exportedGroup(r) })
}

// exportedMark is a line of an export of likes or bookmarks. A like names its tweet in "tweet" and a bookmark
// in "bookmarks", so that a file of bookmarks can never be imported as likes.
type exportedMark struct {
	UserID    string    `json:"user_id"`
	Tweet     string    `json:"tweet,omitempty"`
	Bookmarks string    `json:"bookmarks,omitempty"`
	Emoji     string    `json:"emoji,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

func exportLikes(c *call) error {
	return streamRows(c, c.h.Timelines.ExportLikes(c.ctx), func(r timeline.MarkRow) any {
		return exportedMark{UserID: r.UserID, Tweet: r.Tweet, Emoji: r.Emoji, CreatedAt: r.CreatedAt}
	})
}

func exportBookmarks(c *call) error {
	return streamRows(c, c.h.Timelines.ExportBookmarks(c.ctx), func(r timeline.MarkRow) any {
		return exportedMark{UserID: r.UserID, Bookmarks: r.Tweet, CreatedAt: r.CreatedAt}
	})
}

// exportedList is a line of an export of lists. It has "member" even when that is empty, because the import
// command refuses a file of lists without that column.
type exportedList struct {
	UserID   string `json:"user_id"`
	List     string `json:"list"`
	MemberID string `json:"member"`
}

func exportLists(c *call) error {
	return streamRows(c, c.h.Timelines.ExportLists(c.ctx), func(r timeline.ListRow) any { return exportedList(r) })
}

type exportedTag struct {
	UserID string `json:"user_id"`
	Tag    string `json:"tag"`
}

func exportTags(c *call) error {
	return streamRows(c, c.h.Timelines.ExportTags(c.ctx), func(r timeline.TagRow) any { return exportedTag(r) })
}
