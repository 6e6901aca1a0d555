package importer

// listFields are the fields of a file of lists. A column such as user_id is taken for the owner, unless
// another column has a better name for the owner. It is then taken for the member.
var listFields = []field{
	{"user_id", "ownerid owneruserid|owner|userid|user|username", required},
	{"list", "list|listname|listtitle listslug|listid", required},
	{"member", "memberid memberuserid|member|targetid|target|accountid|account accountaddress|userid|user|username", required}, deletedField,
}

var tagFields = []field{{"user_id", "userid|followerid follower|" + userNames, required}, {"tag", "tag|hashtag|tagname hashtagname", required}, deletedField}

// writeListEntry writes a member of a list or, if the row has none, the list alone.
func (c *converter) writeListEntry() {
	c.putText("user_id", c.readID("user_id", required))
	c.writeName("list")
	c.putText("member", c.readID("member", optional))
}

func (c *converter) writeFollowedTag() {
	c.putText("user_id", c.readID("user_id", required))
	c.writeName("tag")
}

// writeName writes a required field that is a word and not an id, so it may look like a number in any form.
func (c *converter) writeName(field string) {
	text := trimmed(c.value(field))
	c.require(field, text)
	c.putText(field, text)
}
