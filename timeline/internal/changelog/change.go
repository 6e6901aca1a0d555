package changelog

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Kind says what happened. The values are stored: never renumber them.
type Kind uint64

// The kinds of change.
const (
	// Nothing only takes up a number.
	Nothing Kind = iota
	// Posted says that Tweet was published. User is its source: its group's key, or else its author.
	Posted
	// Removed says that Tweet, of the source User, was deleted.
	Removed
	// Altered says that the row of Tweet changed in some other way, such as in its count of retweets.
	Altered
	// Related says that whom User follows, mutes, blocks or is blocked by changed, or User's groups or followed hashtags.
	Related
	// Rewritten says that User's history was imported, or that User is now pulled, or
	// has been suspended or let back.
	Rewritten
	// Erased says that User, who may be a group, is gone.
	Erased
	// Edited says that Tweet, of the source User, has new content. It is Altered too.
	Edited
	// Liked and Bookmarked say that those counts of Tweet changed. A transaction logs
	// one for each tweet, however many marks it changes. MarksChange makes them.
	Liked
	Bookmarked
	// Profiled says that the profile of User, who may be a group, changed.
	Profiled
	// Acted says that User did something that notifies Other, and Undone that User took it back.
	// Every like is logged so. Other is empty for one that notifies nobody.
	Acted
	Undone
	// Notified says that User's notification with the id in Tweet has a new act.
	Notified
	// Tagged follows a change that is Posted, Edited or Removed, once for each hashtag by which Tweet may be in
	// homes. Cited is the hashtag's hash. Removed has them only if the tweet was public.
	Tagged
	// Recounted says that some tweets have joined or left the trends in a way that no other change tells:
	// by an import, or with an account's privacy. RecountedChanges makes them.
	Recounted
	knownKinds
)

// A stored change starts with a varint that holds its kind and these flags. Every
// kind has the same frame, so that a release can pass over the kinds of a later one.
// Later kinds must leave both bits clear.
const (
	// hasExtra says that the frame ends with bytes whose meaning depends on the kind.
	hasExtra = 1 << 5
	// required marks a change that an instance which does not know its kind must not
	// skip, because it would then give wrong answers.
	required = 1 << 6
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

// Ties are the users besides its source who decide whether a tweet is in a home. They
// are the hashes of what the methods of store.Tweet give.
type Ties struct{ Cited, Replied UserHash }

// MaxCompared is the most followers that the author of a parent may have, for fan-out to
// give a reply with some audience only to those who follow both. Past it, readers skip the reply.
func MaxCompared(audience int64) int64 { return 1000 + 4*audience }

// NewTies returns the ties to two users, either of which may be "".
func NewTies(cited, replied string) Ties { return Ties{HashUser(cited), HashUser(replied)} }

// IsRetweet reports whether a change that is Posted is of a retweet.
func (c *Change) IsRetweet() bool { return c.Cited != 0 && !store.IsGroup(c.User) }

// key returns what the change is found by in the tail. Those that no home depends on
// are kept apart from their user's, so that a page need not pass over them.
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

// InboxOf returns what the changes of the kind Notified for a user are found by.
func InboxOf(user string) UserHash { return ^HashUser(user) }

// Encode packs changes into the body of a row.
func Encode(changes []Change) []byte {
	body := make([]byte, 0, 24*len(changes))
	var extra []byte
	for _, c := range changes {
		if c.Ties != (Ties{}) || c.Other != "" || c.Act != 0 {
			c.Kind |= hasExtra
		}
		body = binary.AppendUvarint(body, uint64(c.Kind))
		body = binary.AppendUvarint(body, uint64(c.Tweet))
		body = binary.AppendUvarint(body, uint64(c.Audience))
		if body = pack.AppendBytes(body, c.User); c.Kind&hasExtra != 0 {
			extra = binary.AppendUvarint(binary.AppendUvarint(extra[:0], uint64(c.Cited)), uint64(c.Replied))
			extra = binary.AppendUvarint(pack.AppendBytes(extra, c.Other), uint64(c.Act))
			if c.Minute != 0 {
				extra = binary.AppendUvarint(extra, uint64(c.Minute))
			}
			body = pack.AppendBytes(body, extra)
		}
	}
	return body
}

var (
	errDamaged = fault.Unavailable.New("a row of the change log is damaged")
	errTooOld  = fault.Unavailable.New("the change log holds an entry that a newer release wrote and this one must not skip: upgrade this instance")
)

// decode unpacks the body of a row. A change of an unknown kind becomes Nothing,
// unless it is required.
func decode(body []byte) ([]Change, error) {
	var changes []Change
	for r := (pack.Reader{Rest: body}); r.More(); {
		flags := r.Uvarint()
		c := Change{Kind: Kind(flags &^ (hasExtra | required)), Tweet: int64(r.Uvarint()), Audience: int64(r.Uvarint()), User: string(r.Bytes())}
		var extra pack.Reader
		if flags&hasExtra != 0 {
			extra.Rest = r.Bytes()
		}
		switch {
		case r.Bad:
			return nil, errDamaged
		case c.Kind < knownKinds:
			c.Ties, c.Other, c.Act = Ties{UserHash(extra.Uvarint()), UserHash(extra.Uvarint())}, string(extra.Bytes()), store.ActType(extra.Uvarint())
			c.Minute = int64(extra.Uvarint())
		case flags&required != 0:
			return nil, errTooOld
		default:
			c = Change{}
		}
		changes = append(changes, c)
	}
	return changes, nil
}
