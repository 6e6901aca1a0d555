package importer

import (
	"strings"
	"unicode"
)

// role is what a column can mean.
type role int

const (
	roleUser role = iota
	roleTarget
	roleText
	roleMedia
	roleMetadata
	roleExternalID
	roleKeptID
	roleRetweetOf
	roleTime
	roleDeleted
	roleItem
	roleType
	roleCount
	roles
)

// field is a role as one kind of file has it.
type field struct {
	role role
	name string // in --map and in messages
	// synonyms ranks column names: each string is a tier of equally good ones.
	synonyms []string
	required bool
}

// eitherSide names a person without saying which end of a relation they are.
// Beside "follower" it is the one followed; beside "followee" the follower.
const eitherSide = "userid user accountid account uid memberid profileid username screenname handle"

var (
	userSynonyms = []string{
		"userid",
		"authorid accountid posterid ownerid creatorid createdbyid memberid profileid senderid uid useridstr visitorid customerid",
		"user author account poster owner creator createdby postedby postauthor member sender visitor",
		"username screenname handle login authorusername authorhandle userscreenname userusername accountusername",
		"authorname",
	}
	timeSynonyms = []string{
		"created createdon createdtime creationtime createtime datecreated insertedat occurredat eventtime eventtimestamp",
		"createddate creationdate createdate eventdate",
		"publishedat published publishedon postedat posted postedon postdate posttime dateposted datepublished publishdate tweetedat sentat",
		"timestamp datetime timestampms ts",
		"time",
		"date day",
	}
	deletedField = field{role: roleDeleted, name: "deleted", synonyms: []string{"deletedat", "deleted isdeleted", "discardedat"}}
)

var kinds = map[string][]field{
	"tweets": {
		{role: roleUser, name: "user_id", synonyms: userSynonyms, required: true},
		{role: roleText, name: "text", synonyms: []string{
			"fulltext", "text", "tweettext posttext postcontent postbody statustext messagetext rawcontent",
			"content body message", "tweet post", "caption comment",
		}},
		{role: roleTime, name: "created_at", synonyms: append([]string{"createdat"}, timeSynonyms...)},
		{role: roleExternalID, name: "external_id", synonyms: []string{"externalid", "idstr", "id", "tweetid postid statusid messageid", "uuid guid"}},
		{role: roleRetweetOf, name: "retweet_of", synonyms: []string{
			"retweetof retweetofid repostof repostofid reblogof reblogofid", "retweetedid retweetedtweetid repostedid renoteid",
		}},
		{role: roleMedia, name: "media", synonyms: []string{
			"media", "mediaurl mediaurls mediaattachments attachmenturl attachmenturls", "imageurl imageurls photourl photourls", "videourl",
		}},
		{role: roleMetadata, name: "metadata", synonyms: []string{"metadata"}},
		{role: roleKeptID, name: "trendline_id", synonyms: []string{"trendlineid"}},
		deletedField,
	},
	"follows": relationFields("follower followedby subscriber fan", "followee followed following follows followedto friend leader subscribedto"),
	"mutes":   relationFields("muter mutedby", "muted mutee mutes muting"),
	"blocks":  relationFields("blocker blockedby", "blocked blockee blocks blocking"),
	"events": {
		{role: roleItem, name: "item_id", required: true, synonyms: []string{
			"itemid", "item", "itemname objectid entityid",
			"productid videoid pageid articleid songid trackid sku hashtag tag url path ip ipaddress symbol ticker query keyword",
			"product video page key",
		}},
		{role: roleType, name: "type", required: true, synonyms: []string{"type", "eventtype itemtype category kind", "event eventname"}},
		{role: roleTime, name: "timestamp", synonyms: append([]string{"timestamp", "createdat"}, timeSynonyms...)},
		{role: roleCount, name: "count", synonyms: []string{"count", "eventcount quantity qty hits occurrences views"}},
		{role: roleUser, name: "user_id", synonyms: userSynonyms},
	},
}

func relationFields(actor, target string) []field {
	side := func(own, generic string) (tiers []string) {
		for _, words := range []string{own, generic} {
			for _, endings := range []string{"id userid accountid", "_ user account", "name username screenname handle"} {
				var tier []string
				for word := range strings.FieldsSeq(words) {
					for ending := range strings.FieldsSeq(endings) {
						tier = append(tier, normal(word+ending))
					}
				}
				tiers = append(tiers, strings.Join(tier, " "))
			}
		}
		return append(tiers, strings.Fields(eitherSide)...)
	}
	return []field{
		{role: roleUser, name: "user_id", synonyms: side(actor, "source src from actor"), required: true},
		{role: roleTarget, name: "target_id", synonyms: side(target, "target dst to destination"), required: true},
		deletedField,
	}
}

// normal drops what people vary in a column's name: case, spaces, punctuation and a note of UTC.
func normal(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	if len(name) > 3 {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "utc"), "gmt")
	}
	return name
}
