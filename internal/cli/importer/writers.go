package importer

import (
	"slices"
	"strconv"
	"strings"
)

func (c *converter) writeUser() {
	c.putText("user_id", c.readID("user_id", required))
	c.putText("avatar_url", unlessNull(c.value("avatar_url")))
	c.putRaw("suspended", strconv.FormatBool(c.readFlag("suspended")))
	c.writeProfile("protected")
}

func (c *converter) writeGroup() {
	c.putText("group", c.readID("group", required))
	c.putText("owner", c.readID("owner", optional))
	c.writeProfile("private")
}

// writeProfile writes the fields that users and groups share. private names the kind's flag for privacy, which is
// set if any column says that the user or group is not public.
func (c *converter) writeProfile(private string) {
	c.putText("name", trimmed(c.value("name")))
	c.writeMetadata()
	closed := c.readOneOf("visibility", "public", "open", "private", "protected", "followers", "closed", "secret")
	c.putRaw(private, strconv.FormatBool(c.flaggedPrivate(private) || !slices.Contains([]string{"", "public", "open"}, closed)))
}

// writeMember writes a membership. It refuses a row whose status is not that of a full member, such as invited or
// banned, because a member can read a private group.
func (c *converter) writeMember() {
	c.writeRelation("member_of", "group", "active", "member", "accepted", "approved", "joined")
}

// writeRelation writes the row's user, and its field target as the JSON member name. If the row has a status, that
// must be one of statuses.
func (c *converter) writeRelation(name, target string, statuses ...string) {
	c.user = c.readID("user_id", required)
	c.putText("user_id", c.user)
	c.putText(name, c.readID(target, required))
	c.readOneOf("status", statuses...)
}

// writeMark writes a like or a bookmark, with its tweet in the JSON member name. An export has the same columns as
// an adopter's own file, so an id that could be Trendline's is sent without the prefix "ext:", and the server
// tries it as both.
func (c *converter) writeMark(name string) {
	c.putText("user_id", c.readID("user_id", required))
	tweet := c.readID("tweet", required)
	if c.adapted {
		c.ifAbsent = LeftOut(c.Kind + " of tweets that are absent")
	}
	if c.adapted || !trendlineID.MatchString(tweet) {
		tweet = externalRef(tweet)
	}
	c.putText(name, tweet)
	c.putText("emoji", trimmed(c.value("emoji")))
	c.putTime("created_at", c.readTime("created_at", optional))
}

func (c *converter) writeEvent() {
	c.putTime("timestamp", c.readTime("timestamp", optional))
	id, err := itemText(c.value("item_id"))
	if c.fail("item_id", err); id == "" && c.accessLog {
		c.err = LeftOut("lines without that field")
	}
	c.putText("item_id", c.checkID("item_id", id, required))
	category := c.category
	if v := c.value("type"); category == "" {
		if category = unlessNull(v); v.Exact {
			category = strings.TrimSpace(v.Text)
		}
		if c.require("type", category); c.err == nil {
			c.note(c.in, c.categories.add(category, c.columnOf("type")))
		}
	}
	c.putText("type", category)
	c.putText("user_id", c.readID("user_id", optional))
	if text := trimmed(c.value("count")); text != "" {
		n, err := wholeNumber(text)
		c.fail("count", err)
		c.putRaw("count", strconv.FormatInt(n, 10))
	}
	for _, name := range c.schema.scopeFields {
		if c.has(name) && c.columns[c.binding[name]].Nested { // The server refuses it, if the row's own category is counted by it.
			c.putRaw(name, "{}")
		} else {
			c.putText(name, trimmed(c.value(name)))
		}
	}
}
