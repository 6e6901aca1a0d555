package importer

// In a file of lists, a column such as user_id is the owner, unless another names the owner better. Then it is the member.
var listFields = []field{
	{"user_id", "ownerid owneruserid|owner|userid|user|username", required},
	{"list", "list|listname|listtitle listslug|listid", required},
	{"member", "memberid memberuserid|member|targetid|target|accountid|account accountaddress|userid|user|username", required}, deletedField,
}

var tagFields = []field{{"user_id", "userid|followerid follower|" + userNames, required}, {"tag", "tag|hashtag|tagname hashtagname", required}, deletedField}

// listEntry writes a member of a list or, if the row has none, the list alone.
func (c *converter) listEntry() {
	c.text("user_id", c.id("user_id", required))
	c.name("list")
	c.text("member", c.id("member", optional))
}

func (c *converter) followedTag() {
	c.text("user_id", c.id("user_id", required))
	c.name("tag")
}

// name writes a required field that is a word and not an id, so it may look like a number in any form.
func (c *converter) name(field string) {
	text := plain(c.value(field))
	c.needed(field, text)
	c.text(field, text)
}
