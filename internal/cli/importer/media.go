package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

type mediaItem struct {
	URL  string `json:"url"`
	Type string `json:"type,omitempty"`
	Alt  string `json:"alt,omitempty"`
}

// nextURL is a separator before a URL. A comma within one is part of it.
var nextURL = regexp.MustCompile(`['"]?[\s,;|]+['"]?(https?://)`)

// mediaJSON turns a JSON value, or URLs listed in any usual way, into the API's
// array. It returns nil for no media.
func mediaJSON(text string) ([]byte, error) {
	var media []mediaItem
	if gjson.Valid(text) {
		for _, m := range gjson.Parse(text).Array() {
			if m.Type == gjson.String {
				media = append(media, mediaItem{URL: m.Str})
			} else if url := cmp.Or(m.Get("media_url_https").Str, m.Get("media_url").Str, m.Get("url").Str, m.Get("src").Str); url != "" {
				media = append(media, mediaItem{url, m.Get("type").Str, cmp.Or(m.Get("alt").Str, m.Get("alt_text").Str, m.Get("description").Str)})
			} else if m.Raw != "{}" {
				return nil, errors.New("each must be a URL or have a url; --map media= leaves the column out")
			}
		}
	} else {
		// The brackets are PostgreSQL's or Python's.
		list := nextURL.ReplaceAllString(strings.Trim(text, `{}[]'" `), "\n$1")
		for url := range strings.Lines(list) {
			media = append(media, mediaItem{URL: strings.TrimSpace(url)})
		}
	}
	if len(media) == 0 {
		return nil, nil
	}
	return json.Marshal(media)
}
