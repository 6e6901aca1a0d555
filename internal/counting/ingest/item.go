package ingest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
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
	if lower := strings.ToLower(name); slices.Contains(record.Builtin, lower) {
		return lower, nil
	}
	if name == "" || len(name) > maxCategoryBytes || strings.Trim(name, allowed) != "" {
		return "", fault.Invalid.New("%s: must be 1 to %d letters, digits, _, . or -", field, maxCategoryBytes)
	}
	return strings.ToLower(name), nil
}

// itemName returns an item as it was spelled, without a hashtag's leading number signs. itemKey then
// folds the name into the item's key.
func itemName(category, item string) string {
	if category == record.Hashtag {
		return tagName(item)
	}
	return item
}

// tagName is a function of its own so that itemName stays small enough for the compiler to inline.
func tagName(tag string) string { return withoutSigns(withoutSign(tag)) }

func withoutSign(tag string) string {
	if rest, found := strings.CutPrefix(tag, "#"); found {
		return rest
	}
	return strings.TrimPrefix(tag, "＃")
}

// withoutSigns strips every leading number sign, unless the tag has nothing else.
func withoutSigns(tag string) string {
	if !strings.HasPrefix(tag, "#") && !strings.HasPrefix(tag, "＃") {
		return tag
	}
	return cmp.Or(strings.TrimLeft(tag, "#＃"), tag)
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
	key := withoutSigns(hashtag.Fold(name)) // Folding turns some other characters into #.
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
	switch category {
	case record.Hashtag:
		limit = maxTagBytes
	case record.Link:
		if item = strings.TrimSpace(item); !strings.Contains(item, "://") {
			item = "https://" + item
		}
		if link, ok := hashtag.NormalLink(item); ok {
			return category, link, nil
		}
		return "", "", fault.Invalid.New("item: must be an http or https link, of at most %d bytes", hashtag.MaxLinkBytes)
	case record.Phrase:
		if key, ok := phrase.KeyOf(item); ok {
			return category, key, nil
		}
		return "", "", fault.Invalid.New("item: must be one phrase: 1 to %d words, with no punctuation between them", phrase.MaxWords)
	}
	key, err := itemKey("item", category, itemName(category, item), limit)
	return category, key, err
}

// SignedKeys returns the keys with a leading # under which the first release may have stored a hashtag.
// That release stripped only one #, so it stored "##x" under the key "#x", and listed it as "##x". With
// asKey, item may also be such a key itself. Other categories have no such keys.
func SignedKeys(category, item string, asKey bool) (keys []string) {
	if category != record.Hashtag {
		return nil
	}
	if keys = append(keys, hashtag.Fold(withoutSign(item))); asKey {
		keys = append(keys, hashtag.Fold(item))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return !strings.HasPrefix(key, "#") })
}
