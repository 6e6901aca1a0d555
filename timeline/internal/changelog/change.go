package changelog

import "github.com/trendline/trendline/timeline/internal/store"

// Kind says what happened. The values are stored: never renumber them.
type Kind uint64

// The kinds of change.
const (
	// Nothing only takes up a number in the log.
	Nothing Kind = iota
	// Posted says that Tweet was published. User is its source: its group's key, or else its author.
	Posted
	// Removed says that Tweet, of the source User, was deleted.
	Removed
	// Altered says that the row of Tweet changed in some other way, such as in its count of retweets.
	Altered
	// Related says that User's relations changed: follows, mutes, blocks in either direction, groups or
	// followed hashtags.
	Related
	// Rewritten says that cached lists of User's tweets must be rebuilt, because User's history was imported,
	// User is now pulled, or User was suspended or reinstated.
	Rewritten
	// Erased says that User, who may be a group, is gone.
	Erased
	// Edited says that Tweet, of the source User, has new content. The same commit also logs it as Altered.
	Edited
	// Liked and Bookmarked say that those counts of Tweet changed. A transaction logs
	// one for each tweet, however many marks it changes. MarksChange makes them.
	Liked
	Bookmarked
	// Profiled says that the profile of User, who may be a group, changed.
	Profiled
	// Acted says that User did something that notifies Other, and Undone says that User took it back. Every
	// like is logged in this way, with an empty Other if it notifies nobody.
	Acted
	Undone
	// Notified says that User's notification with the id in Tweet has a new act.
	Notified
	// Tagged follows a Posted, Edited or Removed change, once for each hashtag that may bring Tweet into
	// homes. Cited is the hashtag's hash. It follows a Removed change only if the tweet was public.
	Tagged
	// Recounted says that some tweets have joined or left the trends in a way that no other change tells:
	// by an import, or with an account's privacy. RecountedChanges makes them.
	Recounted
	knownKinds
)

// Change is one entry of the log. It never holds a tweet's text.
type Change struct {
	Kind  Kind
	User  string
	Tweet int64
	// Audience is how many cached timelines may hold User's tweets. It is zero for
	// an author who is pulled.
	Audience int64
	Ties
	// Other is whom an act notifies. For a reply that is Posted it is the parent's author,
	// unless that user has too many followers for fan-out to compare with the audience.
	// For Liked and Bookmarked it holds the tweet's counts.
	// For Removed it may be ByImport.
	Other string
	Act   store.ActType
	// Minute is the Unix minute in which a like was made.
	Minute int64
}

// ByImport marks a change of the kind Removed that an import made.
const ByImport = "import"

// Ties are the users, besides a tweet's source, who decide whether the tweet belongs in a home. They are the
// hashes of store.Tweet.Cited and store.Tweet.Replied, or 0 where there is no such user.
type Ties struct{ Cited, Replied UserHash }

// MaxCompared bounds the work of fanning out a reply, which belongs only in the homes of those who follow
// both authors. If the parent's author has at most this many followers, fan-out compares the two sets of
// followers. Otherwise it delivers the reply to the whole audience, and each read drops it from a home where
// it does not belong.
func MaxCompared(audience int64) int64 { return 1000 + 4*audience }

// NewTies returns the ties to two users, either of which may be "".
func NewTies(cited, replied string) Ties { return Ties{HashUser(cited), HashUser(replied)} }

// TiesOf returns the ties of a tweet. A retweet must have its OriginalUser set.
func TiesOf(t *store.Tweet) Ties { return NewTies(t.Cited(), t.Replied()) }

// IsRetweet reports whether a change that is Posted is of a retweet.
func (c *Change) IsRetweet() bool { return c.Cited != 0 && !store.IsGroup(c.User) }

// key returns the hash under which the tail indexes the change. Changes that no home depends on are not
// indexed under their user, so that a page need not pass over them.
func (c *Change) key() UserHash {
	switch c.Kind {
	case Acted, Undone:
		return 0
	case Notified:
		return InboxOf(c.User)
	case Tagged:
		return c.Cited
	}
	return HashUser(c.User)
}

// InboxOf returns the hash under which the tail indexes a user's Notified changes.
func InboxOf(user string) UserHash { return ^HashUser(user) }
