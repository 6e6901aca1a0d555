package trending

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/record"
)

// The categories that tweets count into.
const (
	// Hashtag's items are compared without a leading # and in any letter case.
	Hashtag = record.Hashtag
	// Retweet's items are tweet ids.
	Retweet = record.Retweet
)

const (
	maxCategoryBytes = 64
	maxItemBytes     = 512
	maxUserBytes     = 128
	maxCount         = 1_000_000_000
	// maxTagBytes is the limit on a tweet's hashtag, and on any once it is folded.
	maxTagBytes = 2048
)

// Event is something that happened to an item.
type Event struct {
	// Category is 1 to 64 of a-z, 0-9, "_", "." and "-", in any letter case.
	Category string
	// Item is 1 to 512 bytes of UTF-8.
	Item string
	// Time is any time past, or at most five minutes ahead. Zero means now.
	Time time.Time
	// Count is from 1 to 10^9. Zero means 1.
	Count int64
	// UserID is optional: at most 128 bytes, without control characters. Only a hash of it is kept.
	UserID string
}

// ParseCategory checks a category's name and returns it in lower case. The empty name means Hashtag.
func ParseCategory(name string) (string, error) {
	if name == "" {
		return Hashtag, nil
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
	if category == Hashtag {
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
	if category != Hashtag {
		return name, nil
	}
	key := hashtag.Fold(name)
	if key == "" || len(key) > maxTagBytes {
		return "", fault.Invalid.New("%s: must be 1 to %d bytes once folded", field, maxTagBytes)
	}
	return key, nil
}

// queriedItem checks the category and item that a query names.
func queriedItem(category, item string) (string, string, error) {
	category, err := ParseCategory(category)
	if err != nil {
		return "", "", err
	}
	limit := maxItemBytes
	if category == Hashtag {
		limit = maxTagBytes
	}
	key, err := itemKey("item", category, itemName(category, item), limit)
	return category, key, err
}

func checkUser(id string) error {
	printable := true
	for i := range len(id) {
		printable = printable && id[i]-' ' < 0x7f-' '
	}
	if len(id) > maxUserBytes || (!printable && (!utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl))) {
		return fault.Invalid.New("user_id: must be 1 to %d bytes of UTF-8 without control characters", maxUserBytes)
	}
	return nil
}
