package importer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/cli/importer/dates"
)

func (c *converter) writeTweet() {
	keptID, need := c.readID("trendline_id", optional), required
	if keptID != "" {
		if need = optional; !c.AsOf.IsZero() {
			c.err = fatalError{errors.New("--as-of cannot move an export's tweets, since their ids hold their times; add --map trendline_id= to give them new ids")}
		}
	}
	at := c.readTime("created_at", need)
	c.putText("user_id", c.readID("user_id", required))
	var media, unsized []byte
	original := c.readReference("retweet_of")
	if c.putText("retweet_of", original); original != "" {
		c.parents, c.ifAbsent = []string{original}, "retweets whose original is absent"
	} else {
		media, unsized = c.writeContent()
	}
	// In a table, any spelling of null counts as no id. If it were taken for an id, all the tweets that have
	// it would be dropped as repeats of the first.
	var externalID string
	if v := c.value("external_id"); v.Exact || unlessNull(v) != "" {
		externalID = c.readID("external_id", optional)
	}
	if keptID == "" && externalID == "" && c.err == nil && c.repeats != nil {
		c.putText("key", c.contentKey(bytes.Replace(c.json, media, unsized, 1), at))
	}
	c.putText("trendline_id", keptID)
	c.putText("external_id", externalID)
	c.putTime("created_at", at)
	c.self = cmp.Or(keptID, externalRef(externalID), c.self)
	if c.writeAudience(); original == "" {
		c.writeConversation()
		c.writeEditedAt(at)
	}
}

// readReference returns the reference to the tweet that a field names, or "" for none. In an export the ids are
// Trendline's own. In any other file they are external ids, and get the prefix "ext:".
func (c *converter) readReference(name string) string {
	if text := unlessNull(c.value(name)); text == "" || text == "0" || text == "0.0" || strings.EqualFold(text, "false") {
		return ""
	} else if trimmed(c.value("trendline_id")) != "" {
		return c.readID(name, optional)
	}
	return externalRef(c.readID(name, optional))
}

func externalRef(id string) string {
	if id == "" || strings.HasPrefix(id, "ext:") {
		return id
	}
	return "ext:" + id
}

// writeContent writes the text, media and metadata. It returns the media's JSON as it was written, and also
// without widths and heights, for contentKey.
func (c *converter) writeContent() (media, unsized []byte) {
	before := len(c.json)
	if text := c.value("text"); text.Exact || text.Text != `\N` {
		c.putText("text", text.Text)
	}
	media, unsized, err := mediaJSON(unlessNull(c.value("media")))
	c.fail("media", err)
	if c.putRaw("media", string(media)); len(c.json) == before {
		c.require("text", "")
	}
	c.writeMetadata()
	return media, unsized
}

func (c *converter) writeMetadata() {
	if text := cmp.Or(c.value("metadata").Object, unlessNull(c.value("metadata"))); text != "" {
		var compact bytes.Buffer
		if text[0] != '{' || json.Compact(&compact, []byte(text)) != nil {
			c.fail("metadata", errors.New("is not a JSON object; --map metadata= leaves the column out"))
		}
		c.putRaw("metadata", compact.String())
	}
}

// contentKey returns the key that identifies a tweet without an id. It is a digest of start, the line as
// written so far, and of the tweet's time before --as-of shifts it. So the tweet is recognized again in a
// file that was corrected, extended or saved in another format. Identical rows are told apart by the number
// of those before them.
//
// Servers store these keys, so what goes into one must never change: the user; the text, media without sizes
// and metadata, or else retweet_of; and the time as it reads without a column of time zones.
func (c *converter) contentKey(start []byte, at time.Time) string {
	if c.has("timezone") {
		if t, err := (&dates.Parser{Zone: c.Zone, Order: c.dates.Order}).Parse(c.timeText("created_at")); err == nil {
			at = t
		}
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s%d", start, at.UnixMilli()))
	occurrence, err := c.repeats.update(string(digest[:]), func(n uint32) uint32 { return n + 1 })
	if err != nil {
		c.err = fatalError{err}
	}
	return fmt.Sprintf("%x.%d", digest[:16], occurrence)
}
