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
}

// Tweet is a post or a retweet. Its slices are shared with a cache: do not
// change what they hold.
type Tweet struct {
	ID     ID     `json:"id"`
	UserID string `json:"user_id"`
	Text   string `json:"text"`
	// Hashtags lists each different tag once, folded, in order.
	Hashtags   []string        `json:"hashtags"`
	Media      []Media         `json:"media"`
	Metadata   json.RawMessage `json:"metadata"`
	ExternalID *string         `json:"external_id"`
	CreatedAt  time.Time       `json:"created_at"`
	// RetweetOf is the original. A retweet has no text or count of its own.
	RetweetOf    *Tweet `json:"retweet_of"`
	RetweetCount int64  `json:"retweet_count"`
}
