package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/platform/wire"
)

// maxMentions is the server's limit.
const maxMentions = 50

// writeAudience writes a tweet's visibility and group. It refuses the visibility "private", which means followers
// in some apps and the author alone in others.
func (c *converter) writeAudience() {
	switch visibility := c.readOneOf("visibility", "public", "everyone", "unlisted", "followers", "followers_only", "direct"); {
	case visibility == "direct":
		c.err = LeftOut("direct messages")
	case !strings.HasPrefix(visibility, "followers") && c.flaggedPrivate("private"):
		c.err = cmp.Or(c.err, errors.New("the row is marked as private; to store it for followers, give it the visibility followers"))
	case strings.HasPrefix(visibility, "followers") || c.readFlag("protected"):
		c.putText("visibility", "followers")
	}
	c.putText("group", c.readID("group", optional))
}

// isTrusted reports whether a field's column surely means that field, because --map names it or the file is an
// export. A column that merely has a name like reply_to, mentions or edited_at may mean something else. In
// such a column, a value that the server would refuse is ignored, and does not make the row bad.
func (c *converter) isTrusted(name string) bool {
	return c.has("trendline_id") || c.schema.mapped[name] != ""
}

// writeConversation writes the tweets that a tweet answers or quotes, the users that it mentions, and its
// ancestors. It allows the server to store a reply whose parent is absent, unless the table has columns about
// privacy. In such a table, a reply may be private only because its parent is.
func (c *converter) writeConversation() {
	strict := !c.adapted && slices.ContainsFunc([]string{"trendline_id", "visibility", "private", "public", "group"}, c.has)
	for _, name := range []string{"reply_to", "quote_of"} {
		before := c.err
		if parent := c.readReference(name); !strict && !c.isTrusted(name) && (c.err != before || wire.CheckUserID(parent) != nil) { //nolint:errorlint // This asks whether an error was added.
			c.err = before
		} else if parent != "" && parent != c.self { // Some apps make a tweet that has no parent its own.
			c.parents = append(c.parents, parent)
			c.putText(name, parent)
		}
		strict = strict && (len(c.parents) > 0 || c.has("trendline_id")) // A quote has an audience of its own.
	}
	if len(c.parents) > 0 && !strict {
		c.putRaw("may_stand_alone", "true")
	}
	c.writeMentions()
	c.putRaw("ancestors", gjson.Get(unlessNull(c.value("ancestors")), "@ugly").Raw)
}

// writeMentions writes the mentioned users. The value may be a JSON array of ids or of objects with an id, or a
// list of ids with any usual separator. A lone number is ignored unless the column is trusted, since it may
// be a count of mentions.
func (c *converter) writeMentions() {
	text := unlessNull(c.value("mentions"))
	users := strings.Fields(strings.ReplaceAll(" "+listMarks.Replace(text), " @", " "))
	if strings.HasPrefix(text, "[") && gjson.Valid(text) {
		users = users[:0]
		for _, m := range gjson.Parse(text).Array() {
			users = append(users, cmp.Or(m.Get("id").String(), m.String()))
		}
	}
	refused := allDigits(text) || len(users) > maxMentions || slices.ContainsFunc(users, func(id string) bool { return wire.CheckUserID(id) != nil })
	if len(users) > 0 && (c.isTrusted("mentions") || !refused) {
		list, _ := json.Marshal(users) // Strings always encode.
		c.putRaw("mentions", string(list))
	}
}

var listMarks = strings.NewReplacer(",", " ", ";", " ", "|", " ", "{", " ", "}", " ", "[", " ", "]", " ", "'", " ", `"`, " ")

// writeEditedAt writes the time of a tweet's last edit. Unless the column is trusted, it ignores a value that is
// not a time between the tweet's creation and now.
func (c *converter) writeEditedAt(created time.Time) {
	text, parser := unlessNull(c.value("edited_at")), c.dates // The parser is copied, so that this column does not affect how created_at is read.
	if text == "" {
		return
	}
	if at, err := parser.Parse(text); err != nil && c.isTrusted("edited_at") {
		c.fail("edited_at", errors.New(err.Error())) // Without its type, the error marks a bad row and is not fatal.
	} else if err == nil && ((c.isTrusted("edited_at") && c.AsOf.IsZero()) || (!created.IsZero() && !at.Before(created) && !at.After(cmp.Or(c.AsOf, c.Now())))) {
		c.putTime("edited_at", at)
	}
}
