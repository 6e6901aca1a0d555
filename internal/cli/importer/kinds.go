package importer

// kindRules say how files of one kind are read.
type kindRules struct {
	fields []field
	// write appends the current row's fields to its line. These methods are in writers.go, tweet.go and
	// lists.go.
	write func(*converter)
	// batchRows is how many rows go in one request.
	batchRows int
	// exportColumns are the columns of an export of this kind, by which one is recognized. An export of
	// tweets is recognized by its trendline_id instead.
	exportColumns string
	// foreign lists the normalized names of the columns that show a file to be of another kind.
	foreign string
}

const (
	tweetColumns = "trendlineid text fulltext body content "
	likeColumns  = "user_id tweet emoji created_at"
)

var kinds = map[string]kindRules{
	"users":    {userFields, (*converter).writeUser, 5000, "user_id name avatar_url metadata protected suspended", tweetColumns + "owner ownerid"},
	"groups":   {groupFields, (*converter).writeGroup, 5000, "group name owner metadata private", tweetColumns + "userid memberid username protected"},
	"members":  {memberFields, (*converter).writeMember, 10000, "user_id member_of", tweetColumns},
	"follows":  relationKind("follows", "hidenotifications", relationFields("follower followedby subscriber fan", "followee followed following follows followedto friend leader subscribedto")),
	"requests": relationKind("requests", "showboosts hidenotifications", append(relationFields("requester requestor requestedby follower", "requested requestee requests followee"), statusField)),
	"mutes":    relationKind("mutes", "showboosts", relationFields("muter mutedby", "muted mutee mutes muting")),
	"blocks":   relationKind("blocks", "showboosts hidenotifications", relationFields("blocker blockedby", "blocked blockee blocks blocking")),
	"tweets":   {tweetFields, (*converter).writeTweet, 5000, "", ""},
	"likes": {append(markFields("likedtweetid likedpostid", "likedat reactedat favoritedat"), field{"emoji", "emoji|reaction", optional}),
		func(c *converter) { c.writeMark("tweet") }, 10000, likeColumns, tweetColumns + "bookmarks bookmarkid bookmarkedat savedat"},
	"bookmarks": {markFields("bookmarks bookmarkedtweetid bookmarkedpostid", "bookmarkedat savedat"),
		func(c *converter) { c.writeMark("bookmarks") }, 10000, "user_id bookmarks created_at", tweetColumns + "emoji reaction likeid likedat"},
	"lists":  {listFields, (*converter).writeListEntry, 5000, "user_id list member", tweetColumns},
	"tags":   {tagFields, (*converter).writeFollowedTag, 5000, "user_id tag", tweetColumns + "tweetid postid statusid"},
	"events": {eventFields, (*converter).writeEvent, 50000, "", ""},
}

func relationKind(name, foreign string, fields []field) kindRules {
	return kindRules{fields, func(c *converter) { c.writeRelation(name, "target_id", "pending") }, 10000, "user_id " + name, foreign}
}
