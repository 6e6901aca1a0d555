package formats

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

func row(kind string, r gjson.Result, f fields) []Row {
	maps.DeleteFunc(f, func(_, value string) bool { return value == "" })
	return []Row{{Kind: kind, Fields: f, Record: r}}
}

func leftOut(why string, r gjson.Result, id string) []Row {
	return []Row{{LeftOut: why, Fields: fields{"external_id": id}, Record: r}}
}

// post returns the row of a tweet, after the rows that are embedded in it.
func post(r gjson.Result, f fields, embedded []Row) []Row {
	for i := range embedded {
		embedded[i].Embedded = true
	}
	if f["retweet_of"] != "" {
		f["text"], f["media"], f["mentions"], f["reply_to"], f["quote_of"], f["edited_at"] = "", "", "", "", "", ""
	} else if strings.TrimSpace(f["text"]) == "" && f["media"] == "" {
		return leftOut("posts with no text or media URL", r, f["external_id"])
	}
	return append(embedded, row("tweets", r, f)...)
}

// profile returns the row of a Twitter or Mastodon user, unless only the id is known.
func profile(u gjson.Result) []Row {
	if !has(u, "screen_name", "username") {
		return nil
	}
	return row("users", u, fields{"user_id": str(u, "id_str", "id"), "name": str(u, "name", "displayname", "display_name", "screen_name", "username"),
		"avatar_url": str(u, "profile_image_url_https", "profile_image_url", "profileImageUrl", "avatar"), "protected": str(u, "protected", "locked")})
}

// media lists the first four items that have a URL. link returns an item's URL and type.
func media(items []gjson.Result, link func(gjson.Result) (url, kind string)) string {
	var list []map[string]any
	for _, m := range items {
		if url, kind := link(m); strings.HasPrefix(url, "http") {
			list = append(list, map[string]any{"url": url, "type": kind,
				"alt":    fmt.Sprintf("%.2000s", str(m, "ext_alt_text", "alt_text", "altText", "alt", "description", "name")),
				"width":  first(m, "width", "sizes.large.w", "meta.original.width", "aspectRatio.width").Int(),
				"height": first(m, "height", "sizes.large.h", "meta.original.height", "aspectRatio.height").Int()})
		}
	}
	return encode(list, 4)
}

func mentions(ids gjson.Result) string {
	var list []string
	for _, id := range ids.Array() {
		list = append(list, id.String())
	}
	return encode(list, 50)
}

// encode returns as many items as the API takes, as JSON, or "" for a nil list.
func encode[T any](list []T, most int) string {
	encoded, _ := json.Marshal(list[:min(len(list), most)]) // Strings and numbers always encode.
	return strings.TrimPrefix(string(encoded), "null")
}
