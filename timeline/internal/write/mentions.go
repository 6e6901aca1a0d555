package write

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// MaxMentions is how many users a tweet can mention.
	MaxMentions = 50
	// maxHandles is how many of a text's @ signs are looked at.
	maxHandles = 2 * MaxMentions
)

// handle matches an @ that is not inside a word, an address or a link, and what may be an id after it.
// That id takes in any further @, so that @ann@social.example does not name ann.
var handle = regexp.MustCompile(`(?:^|[^\pL\pN_/@])[@＠]([\pL\pN\pM_][\pL\pN\pM_.@-]*)`)

// handlesIn returns what follows each @ in a text.
func handlesIn(text string) (handles []string) {
	if !strings.ContainsAny(text, "@＠") {
		return nil
	}
	for _, match := range handle.FindAllStringSubmatch(text, maxHandles) {
		handles = append(handles, match[1])
	}
	return handles
}

// Mentions yields the places where a tweet's text names a user whom the tweet mentions,
// each with its @, and that user.
func Mentions(tweet *store.Tweet) iter.Seq2[hashtag.Span, string] {
	return func(yield func(hashtag.Span, string) bool) {
		if tweet.Mentions == "" {
			return
		}
		users := tweet.Mentioned()
		for _, match := range handle.FindAllStringSubmatchIndex(tweet.Text, maxHandles) {
			start, ids := match[2], possibleIDs(tweet.Text[match[2]:match[3]])
			_, sign := utf8.DecodeLastRuneInString(tweet.Text[:start])
			i := slices.IndexFunc(ids, func(id string) bool { return slices.Contains(users, id) })
			if i >= 0 && !yield(hashtag.Span{Start: start - sign, End: start + len(ids[i])}, ids[i]) {
				return
			}
		}
	}
}

// possibleIDs returns the user ids that a handle may mean. A dot or a hyphen at its end may belong to the
// sentence and not to the id.
func possibleIDs(handle string) []string { return []string{handle, strings.TrimRight(handle, ".-")} }

// knownUsers returns the accounts that some handles may mean.
func (t *txn) knownUsers(handles []string) (map[string]store.Account, error) {
	var ids []string
	for _, h := range handles {
		ids = append(ids, possibleIDs(h)...)
	}
	return t.Accounts(t.ctx, ids)
}

// mentionsAmong returns the known users whom handles name, each once.
func mentionsAmong(handles []string, known map[string]store.Account) (users []string) {
	for _, h := range handles {
		ids := possibleIDs(h)
		i := slices.IndexFunc(ids, func(id string) bool { _, found := known[id]; return found })
		if i >= 0 && len(users) < MaxMentions && !slices.Contains(users, ids[i]) {
			users = append(users, ids[i])
		}
	}
	return users
}
