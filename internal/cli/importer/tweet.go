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
)

func (c *converter) tweet() {
	keptID := c.id(roleKeptID, false)
	if keptID != "" && !c.opts.AsOf.IsZero() {
		c.err = fatalError{errors.New("--as-of cannot move an export's tweets, since their ids hold their times; add --map trendline_id= to give them new ids")}
	}
	at := c.when(keptID == "")
	c.text("user_id", c.id(roleUser, true))
	if original := c.original(); original != "" {
		// The file's own ids are external ones; an export's are Trendline's.
		if keptID == "" && !strings.HasPrefix(original, "ext:") {
			original = "ext:" + original
		}
		c.retweet = true
		c.text("retweet_of", original)
	} else {
		c.content()
	}
	externalID := c.externalID()
	if keptID == "" && externalID == "" && c.err == nil && c.duplicates != nil {
		c.text("key", c.contentKey(at))
	}
	c.text("trendline_id", keptID)
	c.text("external_id", externalID)
	c.time("created_at", at)
}

// externalID believes every mark of none in a table: taken for an id, one would
// make all the tweets that have it pass for the first.
func (c *converter) externalID() string {
	if v := c.value(roleExternalID); !v.Exact && optional(v) == "" {
		return ""
	}
	return c.id(roleExternalID, false)
}

// original returns the id of what the row retweets, if anything.
func (c *converter) original() string {
	if text := optional(c.value(roleRetweetOf)); text == "" || text == "0" || text == "0.0" || strings.EqualFold(text, "false") {
		return ""
	}
	return c.id(roleRetweetOf, false)
}

func (c *converter) content() {
	before := len(c.line)
	if text := c.value(roleText); text.Exact || text.Text != `\N` {
		c.text("text", text.Text)
	}
	if text := optional(c.value(roleMedia)); text != "" {
		media, err := mediaJSON(text)
		c.fail(roleMedia, err)
		c.raw("media", media)
	}
	if len(c.line) == before {
		c.needed(roleText, "")
	}
	if text := cmp.Or(c.value(roleMetadata).Object, optional(c.value(roleMetadata))); text != "" {
		var compact bytes.Buffer
		if text[0] != '{' || json.Compact(&compact, []byte(text)) != nil {
			c.fail(roleMetadata, errors.New("is not a JSON object; --map metadata= leaves the column out"))
		}
		c.raw("metadata", compact.Bytes())
	}
}

// contentKey names a row that has no id by its line so far and its time before
// any shift, so that it is known again in a file that was mended, extended or
// saved another way. Identical rows are told apart by how many came before.
func (c *converter) contentKey(at time.Time) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s%d", c.line, at.UnixMilli()))
	content := [16]byte(digest[:16])
	occurrence, err := c.duplicates.next(content)
	if err != nil {
		c.err = fatalError{err}
	}
	return fmt.Sprintf("%x.%d", content, occurrence)
}
