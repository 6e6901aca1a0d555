package ingest

import (
	"strings"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	maxCategoryBytes = 64
	maxItemBytes     = 512
	// maxTagBytes is the limit on a tweet's hashtag, and on any once it is folded.
	maxTagBytes = 2048
)

// ParseCategory checks a category's name and returns it in lower case. The empty name means hashtags.
func ParseCategory(name string) (string, error) {
	if name == "" {
		return record.Hashtag, nil
	}
	return parseCategory("category", name)
}

func parseCategory(field, name string) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	if name == "" || len(name) > maxCategoryBytes || strings.Trim(name, allowed) != "" {
		return "", fault.Invalid.New("%s: must be 1 to %d letters, digits, _, . or -", field, maxCategoryBytes)
	}
	return strings.ToLower(name), nil
}

// itemName returns an item as it is counted, but for folding.
func itemName(category, item string) string {
	if category == record.Hashtag {
		if rest, found := strings.CutPrefix(item, "#"); found {
			return rest
		}
		return strings.TrimPrefix(item, "＃")
	}
	return item
}

// itemKey checks a name from itemName, and returns the item's identity.
func itemKey(field, category, name string, limit int) (string, error) {
	if name == "" || len(name) > limit {
		return "", fault.Invalid.New("%s: must be 1 to %d bytes", field, limit)
	}
	if !utf8.ValidString(name) {
		return "", fault.Invalid.New("%s: must be UTF-8", field)
	}
	if category != record.Hashtag {
		return name, nil
	}
	key := hashtag.Fold(name)
	if key == "" || len(key) > maxTagBytes {
		return "", fault.Invalid.New("%s: must be 1 to %d bytes once folded", field, maxTagBytes)
	}
	return key, nil
}

// ParseItem checks the category and item that a query names, and returns their identities.
func ParseItem(category, item string) (string, string, error) {
	category, err := ParseCategory(category)
	if err != nil {
		return "", "", err
	}
	limit := maxItemBytes
	if category == record.Hashtag {
		limit = maxTagBytes
	}
	key, err := itemKey("item", category, itemName(category, item), limit)
	return category, key, err
}
