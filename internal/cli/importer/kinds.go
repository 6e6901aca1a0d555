package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// kindRules say how files of one kind are read.
type kindRules struct {
	fields []field
	write  func(*converter)
	// batchRows is how many rows go in one request.
	batchRows int
	// exportColumns are the names that an export has, unless it is known by trendline_id.
	exportColumns string
	// foreign are the normal names of columns which show that a file is of another kind.
	foreign string
}

const (
	tweetColumns = "trendlineid text fulltext body content "
	likeColumns  = "user_id tweet emoji created_at"
)

var kinds = map[string]kindRules{
	"users":    {userFields, (*converter).userProfile, 5000, "user_id name avatar_url metadata protected suspended", tweetColumns + "owner ownerid"},
	"groups":   {groupFields, (*converter).groupProfile, 5000, "group name owner metadata private", tweetColumns + "userid memberid username protected"},
	"members":  {memberFields, (*converter).member, 10000, "user_id member_of", tweetColumns},
	"follows":  relationKind("follows", "hidenotifications", relationFields("follower followedby subscriber fan", "followee followed following follows followedto friend leader subscribedto")),
	"requests": relationKind("requests", "showboosts hidenotifications", append(relationFields("requester requestor requestedby follower", "requested requestee requests followee"), statusField)),
	"mutes":    relationKind("mutes", "showboosts", relationFields("muter mutedby", "muted mutee mutes muting")),
	"blocks":   relationKind("blocks", "showboosts hidenotifications", relationFields("blocker blockedby", "blocked blockee blocks blocking")),
	"tweets":   {tweetFields, (*converter).tweet, 5000, "", ""},
	"likes": {append(markFields("likedtweetid likedpostid", "likedat reactedat favoritedat"), field{"emoji", "emoji|reaction", optional}),
		func(c *converter) { c.mark("tweet") }, 10000, likeColumns, tweetColumns + "bookmarks bookmarkid bookmarkedat savedat"},
	"bookmarks": {markFields("bookmarks bookmarkedtweetid bookmarkedpostid", "bookmarkedat savedat"),
		func(c *converter) { c.mark("bookmarks") }, 10000, "user_id bookmarks created_at", tweetColumns + "emoji reaction likeid likedat"},
	"lists":  {listFields, (*converter).listEntry, 5000, "user_id list member", tweetColumns},
	"tags":   {tagFields, (*converter).followedTag, 5000, "user_id tag", tweetColumns + "tweetid postid statusid"},
	"events": {eventFields, (*converter).event, 50000, "", ""},
}

func relationKind(name, foreign string, fields []field) kindRules {
	return kindRules{fields, func(c *converter) { c.relation(name, "target_id", "pending") }, 10000, "user_id " + name, foreign}
}

// Each of these writes the line of one kind. A tweet's is in tweet.go.

func (c *converter) userProfile() {
	c.text("user_id", c.id("user_id", required))
	c.text("avatar_url", unlessNone(c.value("avatar_url")))
	c.raw("suspended", strconv.FormatBool(c.flag("suspended")))
	c.profile("protected")
}

func (c *converter) groupProfile() {
	c.text("group", c.id("group", required))
	c.text("owner", c.id("owner", optional))
	c.profile("private")
}

// profile adds what users and groups share. It is private if any column says so.
func (c *converter) profile(private string) {
	c.text("name", plain(c.value("name")))
	c.metadata()
	closed := c.word("visibility", "public", "open", "private", "protected", "followers", "closed", "secret")
	c.raw(private, strconv.FormatBool(c.flaggedPrivate(private) || !slices.Contains([]string{"", "public", "open"}, closed)))
}

// member refuses one who is only invited, or is banned, since a member reads a private group.
func (c *converter) member() {
	c.relation("member_of", "group", "active", "member", "accepted", "approved", "joined")
}

// relation writes the field target under a name. A row's status, if it has one, must be among statuses.
func (c *converter) relation(name, target string, statuses ...string) {
	c.user = c.id("user_id", required)
	c.text("user_id", c.user)
	c.text(name, c.id(target, required))
	c.word("status", statuses...)
}

// mark writes a like or a bookmark. An export has the same columns as an adopter's
// file, so an id that could be Trendline's is left for the server to try both ways.
func (c *converter) mark(name string) {
	c.text("user_id", c.id("user_id", required))
	tweet := c.id("tweet", required)
	if c.adapted {
		c.ifAbsent = LeftOut(c.Kind + " of tweets that are absent")
	}
	if c.adapted || !trendlineID.MatchString(tweet) {
		tweet = external(tweet)
	}
	c.text(name, tweet)
	c.text("emoji", plain(c.value("emoji")))
	c.time("created_at", c.when("created_at", optional))
}

func (c *converter) event() {
	c.time("timestamp", c.when("timestamp", optional))
	id, err := item(c.value("item_id"))
	if c.fail("item_id", err); id == "" && c.log {
		c.err = LeftOut("lines without that field")
	}
	c.text("item_id", c.checked("item_id", id, required))
	category := c.category
	if v := c.value("type"); category == "" {
		if category = unlessNone(v); v.Exact {
			category = strings.TrimSpace(v.Text)
		}
		if c.needed("type", category); c.err == nil {
			c.note(c.in, c.categories.add(category, c.columnOf("type")))
		}
	}
	c.text("type", category)
	c.text("user_id", c.id("user_id", optional))
	if text := plain(c.value("count")); text != "" {
		n, err := wholeNumber(text)
		c.fail("count", err)
		c.raw("count", strconv.FormatInt(n, 10))
	}
	for _, name := range c.schema.scopeFields {
		if c.has(name) && c.columns[c.at[name]].Nested { // The server refuses it, if the row's own category is counted by it.
			c.raw(name, "{}")
		} else {
			c.text(name, plain(c.value(name)))
		}
	}
}

func (c *converter) flag(name string) bool {
	set, err := isSet(c.value(name))
	c.fail(name, err)
	return set
}

// flaggedPrivate reports whether a column such as is_private is set, or one such as is_public is not.
func (c *converter) flaggedPrivate(private string) bool {
	return c.flag(private) || (c.has("public") && !c.flag("public"))
}

// word returns which of the known words a value is, in any case and punctuation, or "" if it is empty.
func (c *converter) word(name string, known ...string) string {
	text := plain(c.value(name))
	if at := slices.IndexFunc(known, func(word string) bool { return text != "" && sameName(word, text) }); at >= 0 {
		return known[at]
	} else if text != "" {
		c.fail(name, fmt.Errorf("%.40q is not one of %s", text, strings.Join(known, ", ")))
	}
	return ""
}
