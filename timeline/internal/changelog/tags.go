package changelog

import "github.com/trendline/trendline/timeline/internal/store"

// HashTag returns the hash under which the tail indexes the Tagged changes of a folded hashtag.
func HashTag(tag string) UserHash { return HashUser(store.TagKey(tag)) }

// HashTags returns the HashTag of each of tags.
func HashTags(tags []string) []UserHash {
	hashes := make([]UserHash, len(tags))
	for i, tag := range tags {
		hashes[i] = HashTag(tag)
	}
	return hashes
}

// TaggedChange returns a change of the kind Tagged.
func TaggedChange(tweet int64, tag string) Change {
	return Change{Kind: Tagged, Tweet: tweet, Ties: Ties{Cited: HashTag(tag)}}
}

// Subject returns the change that one of the kind Tagged follows, or nil if the tail no longer has it.
func (t *Tail) Subject(tagged *Entry) *Entry {
	for seq := tagged.Seq - 1; seq > t.start; seq-- {
		if e := t.at(seq); e.Kind != Tagged {
			return e
		}
	}
	return nil
}
