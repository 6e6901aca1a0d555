package timeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

const (
	maxMedia          = 4
	maxMediaURLBytes  = 4 << 10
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
}

// post checks what every tweet must meet, and returns its stored form.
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
		err = fault.Invalid.New("text is blank and there is no media")
	}
	return &write.Post{Content: store.Tweet{User: d.UserID, Text: d.Text, Media: media, Metadata: metadata, External: d.ExternalID}, At: d.CreatedAt}, err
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
		if err := cmp.Or(check.Name(field+"url", m.URL, maxMediaURLBytes),
			check.Text(field+"type", m.Type, maxMediaTypeBytes), check.Text(field+"alt", m.Alt, maxMediaAltBytes)); err != nil {
			return "", err
		}
		if u, err := url.Parse(m.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
			return "", fault.Invalid.New("%surl must be an http or https URL", field)
		}
	}
	encoded, err := json.Marshal(media)
	return string(encoded), err
}
