package importer

import (
	"strings"
	"unicode"
)

// field is something that a column can hold, such as a tweet's author.
type field struct {
	name string // in --map, in messages and in the code
	// synonyms lists the normalized column names that mean this field, best first. Spaces separate names that
	// are equally good, and bars separate those tiers.
	synonyms string
	need     need
}

type need int

const (
	optional need = iota
	required
	// incidental marks a field whose names do not help to find a header, since a title may have them too.
	incidental
)

const (
	userNames = "authorid accountid posterid ownerid creatorid createdbyid memberid profileid senderid uid useridstr visitorid customerid" +
		"|user author account poster owner creator createdby postedby postauthor member sender visitor" +
		"|username screenname handle login authorusername authorhandle userscreenname userusername accountusername|authorname"
	timeNames = "created createdon createdtime creationtime createtime datecreated insertedat occurredat eventtime eventtimestamp" +
		"|createddate creationdate createdate eventdate" +
		"|publishedat published publishedon postedat posted postedon postdate posttime dateposted datepublished publishdate tweetedat sentat" +
		"|timestamp datetime timestampms ts|time|date day|timeiso8601|timelocal"
	deletedNames = "deletedat|deleted isdeleted|discardedat"
	groupIDNames = "clubid communityid channelid teamid"
	// eitherSide has the column names that mean a person without saying which end of a relation the person
	// is. Beside a column "follower" such a column is the one followed, and beside "followee" it is the
	// follower.
	eitherSide = "userid|user|accountid|account|uid|memberid|profileid|username|screenname|handle|accountaddress"
)

var (
	deletedField  = field{"deleted", deletedNames, optional}
	metadataField = field{"metadata", "metadata", optional}
	statusField   = field{"status", "status|state", optional}
	zoneField     = field{"timezone", "timezone|tz", incidental}
	// profileFields are those that users and groups share.
	profileFields = []field{{"public", "public ispublic", optional}, {"visibility", "visibility privacy", optional}, metadataField, deletedField}
)

var tweetFields = []field{
	{"user_id", "userid|" + userNames, required},
	{"text", "fulltext|text|tweettext posttext postcontent postbody statustext messagetext rawcontent|content body message|tweet post|caption comment", optional},
	{"created_at", "createdat|" + timeNames, optional},
	{"external_id", "externalid|idstr|id|tweetid postid statusid messageid|uuid guid", optional},
	{"retweet_of", "retweetof retweetofid repostof repostofid reblogof reblogofid|retweetedid retweetedtweetid repostedid renoteid", optional},
	{"media", "media|mediaurl mediaurls mediaattachments attachmenturl attachmenturls|imageurl imageurls photourl photourls|videourl", optional},
	metadataField, {"trendline_id", "trendlineid", optional}, deletedField, zoneField,
	// Each name is a tier of its own, so that no file is ambiguous for having two of them.
	{"visibility", "visibility|privacy|postvisibility", incidental},
	{"private", "isprivate|private|isdirect|isdm|directmessage|isdirectmessage", incidental},
	{"public", "ispublic|public", incidental},
	{"protected", "userprotected|authorprotected|protected", incidental},
	{"group", "groupid|clubid|group", incidental},
	{"reply_to", "replytoid|inreplytoid|replytopostid|replytotweetid|inreplytostatusidstr|inreplytostatusid|parentid|parentpostid|parenttweetid|replyto|inreplyto|replyid", incidental},
	{"quote_of", "quoteofid|quoteof|quotedid|quotedpostid|quotedtweetid|quotedstatusidstr|quotedstatusid|quoteid", incidental},
	{"mentions", "mentionids|mentioneduserids|mentions|mentionedusers", incidental},
	{"edited_at", "editedat|editedon|lasteditedat|editdate", incidental},
	{"ancestors", "ancestors", incidental},
}

var eventFields = []field{
	{"item_id", "itemid|item|itemname objectid entityid|productid videoid pageid articleid songid trackid sku hashtag tag url path ip ipaddress symbol ticker query keyword" +
		"|product video page key|requesturi|uri", required},
	{"type", "type|eventtype itemtype category kind|event eventname", required},
	{"timestamp", "timestamp|createdat|" + timeNames, optional},
	{"count", "count|eventcount quantity qty hits occurrences views", optional},
	{"user_id", "userid|" + userNames, optional}, zoneField,
}

var userFields = append([]field{
	{"user_id", "userid|idstr|id|accountid uid user|username screenname handle login", required},
	{"name", "displayname|name|fullname|nickname|username screenname", optional},
	{"avatar_url", "avatarurl|avatar profileimageurlhttps|profileimageurl profileimage profilepicture profilepictureurl|photourl pictureurl imageurl|photo picture image", optional},
	{"protected", "protected isprotected private isprivate privateaccount|locked islocked", optional},
	{"suspended", "suspended issuspended|suspendedat|banned isbanned|bannedat", optional},
}, profileFields...)

var groupFields = append([]field{
	{"group", "groupid|id|" + groupIDNames + "|group|slug", required},
	{"name", "name|groupname displayname title", optional},
	{"owner", "ownerid owneruserid|owner|creatorid createdbyid adminid|creator createdby admin", optional},
	{"private", "private isprivate|secret issecret closed isclosed inviteonly", optional},
}, profileFields...)

var memberFields = []field{
	{"user_id", "userid|memberid accountid profileid uid|user member account|username screenname handle", required},
	{"group", "memberof|groupid|" + groupIDNames + "|group|club community channel team", required},
	{"deleted", "leftat|removedat|" + deletedNames, optional}, statusField,
}

// markFields returns the fields of likes or of bookmarks. tweet and at are the synonyms for the tweet and the
// time that only this kind has.
func markFields(tweet, at string) []field {
	return []field{
		{"user_id", "userid|likerid likedby liker|" + userNames, required},
		{"tweet", tweet + "|tweetid postid statusid messageid noteid|tweet post", required},
		{"created_at", "createdat|" + at + "|" + timeNames, optional}, deletedField, zoneField,
	}
}

// relationFields returns the fields of a relation. actor and target list the words for its two ends, such as
// "follower" and "followee". Each word is combined with endings such as "id" and "name" to make the synonyms.
func relationFields(actor, target string) []field {
	side := func(own, generic string) (synonyms string) {
		for _, words := range []string{own, generic} {
			for _, endings := range []string{"id userid accountid nodeid", "_ user account", "name username screenname handle"} {
				for word := range strings.FieldsSeq(words) {
					for ending := range strings.FieldsSeq(endings) {
						synonyms += " " + normalize(word+ending)
					}
				}
				synonyms += "|"
			}
		}
		return synonyms + eitherSide
	}
	return []field{
		{"user_id", side(actor, "source src from actor"), required},
		{"target_id", "targetid|" + side(target, "target dst to destination"), required}, deletedField,
	}
}

// normalize reduces a column's name to lower-case letters and digits, without a trailing "utc" or "gmt". So
// "Created At (UTC)" and "created_at" both become "createdat".
func normalize(name string) string {
	name = strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""))
	if len(name) > 3 {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "utc"), "gmt")
	}
	return name
}

func sameName(a, b string) bool {
	return a == b || (normalize(a) == normalize(b) && normalize(a) != "")
}
