package timeline

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

// ID names a tweet. Ids sort by time, and are strings in JSON.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText writes the id's digits.
func (id ID) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(id), 10), nil }

// UnmarshalText reads the id's digits.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 63)
	if err != nil {
		return fault.Invalid.New("%.40q is not a tweet id", text)
	}
	*id = ID(n)
	return nil
}

// Media is a link to a picture or the like. It is never fetched.
type Media struct {
	URL  string `json:"url"`
	Type string `json:"type,omitempty"`
	Alt  string `json:"alt,omitempty"`
	// Width and Height are in pixels, or 0 if they are not known.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// Visibility says whom an author meant a tweet for. A protected account, a private
// group or the tweets above a reply can narrow that further.
type Visibility string

// The visibilities.
const (
	Public        Visibility = "public"
	FollowersOnly Visibility = "followers"
)

// Tweet is a post or a retweet. Its slices and maps are shared with a cache: do not
// change what they hold.
type Tweet struct {
	ID     ID     `json:"id"`
	UserID string `json:"user_id"`
	Text   string `json:"text"`
	// Hashtags lists each different tag once, folded, in order.
	Hashtags []string `json:"hashtags"`
	// Entities are the tags, links and mentions in Text, in order. They do not overlap.
	Entities   []Entity        `json:"entities"`
	Media      []Media         `json:"media"`
	Metadata   json.RawMessage `json:"metadata"`
	ExternalID *string         `json:"external_id"`
	CreatedAt  time.Time       `json:"created_at"`
	EditedAt   *time.Time      `json:"edited_at"`
	Visibility Visibility      `json:"visibility"`
	Group      *string         `json:"group"`
	Mentions   []string        `json:"mentions"`
	ReplyTo    *ID             `json:"reply_to"`
	// IsQuote is true even when QuoteOf cannot be shown.
	IsQuote bool `json:"is_quote"`
	// The counts are the same for every viewer.
	RetweetCount int64  `json:"retweet_count"`
	ReplyCount   int64  `json:"reply_count"`
	QuoteCount   int64  `json:"quote_count"`
	Author       Author `json:"author"`
	// RetweetOf is the original. A retweet has no text or count of its own.
	RetweetOf *Tweet `json:"retweet_of"`
	// QuoteOf is nil when the quoted tweet is deleted or hidden from the viewer, and inside another QuoteOf.
	QuoteOf   *Tweet `json:"quote_of"`
	LikeCount int64  `json:"like_count"`
	// Reactions counts the likes that have an emoji. It is nil if none has.
	Reactions Reactions `json:"reactions"`
	// Viewer is nil without a viewer. On a retweet it describes the original.
	Viewer *TweetState `json:"viewer,omitempty"`
	// Reason is why ForYou shows the tweet: "following", "network", "similar", "hashtag" or "popular". Elsewhere it is "".
	Reason string `json:"reason,omitempty"`
}

// Reactions counts likes by their emoji.
type Reactions map[string]int64

// MarshalJSON writes nil as {}.
func (r Reactions) MarshalJSON() ([]byte, error) {
	if r == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]int64(r))
}

// TweetState is what a viewer has done with a tweet.
type TweetState struct {
	Liked      bool    `json:"liked"`
	Reaction   *string `json:"reaction"`
	RetweetID  *ID     `json:"retweet_id"`
	Bookmarked bool    `json:"bookmarked"`
}
