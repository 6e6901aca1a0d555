package formats

import "github.com/tidwall/gjson"

// Row is one user, tweet, like or relation that a record describes. Its ids are those of the source.
type Row struct {
	// Kind is the kind of import that takes the row: tweets, likes, follows and so on.
	Kind string
	// LeftOut is why no import takes the row, as a plural for the summary: "direct messages".
	LeftOut string
	// Fields has the values by the names of docs/import.md, such as user_id, text and created_at.
	// A row that has "deleted" takes back the row that has the same external_id.
	Fields map[string]string
	// Record is the object that the row was made from, where --map looks for columns.
	Record gjson.Result
	// Embedded marks a row that only came along with another, such as a retweet's original.
	Embedded bool
}

type fields = map[string]string

// Read returns the name of a record's format and its rows, parents first. The name is "" if no
// adapter knows the record. user is the owner of a file that names nobody. The caller must leave
// out an archive's Circle tweets: only the prefix window.YTD.twitter_circle_tweet marks them.
func Read(record gjson.Result, user string) (name string, rows []Row) {
	for key, value := range record.ForEach {
		switch key.Str {
		case "id_str", "favorited", "delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "direct_message", "message_create":
			name, rows = "Twitter v1.1", twitterV1(record, user)
		case "data", "errors", "meta", "edit_history_tweet_ids", "conversation_id", "referenced_tweets", "public_metrics", "dm_conversation_id":
			name, rows = "Twitter v2", twitterV2(record, user)
		case "tweet", "like", "following", "follower", "blocking", "muting", "dmConversation":
			name, rows = "Twitter archive", twitterArchive(key.Str, value, user)
		case "renderedContent", "tcooutlinks", "retweetedTweet":
			name, rows = "snscrape", snscrape(record)
		case "actor":
			name, rows = "Mastodon outbox", activity(record)
		case "spoiler_text", "media_attachments", "reblog":
			name, rows = "Mastodon statuses", status(record)
		case "time_us":
			name, rows = "Bluesky Jetstream", jetstream(record)
		}
		if rows != nil && !has(record, "trendline_id") {
			return name, rows
		}
	}
	return "", nil
}
