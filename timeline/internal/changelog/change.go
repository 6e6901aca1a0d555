package changelog

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pack"
)

// Kind says what happened. The values are stored: never renumber them.
type Kind uint64

// The kinds of change.
const (
	// Nothing only takes up a number.
	Nothing Kind = iota
	// Posted says that User published Tweet.
	Posted
	// Removed says that User's Tweet was deleted.
	Removed
	// Recounted says that the retweet count of Tweet changed.
	Recounted
	// Related says that whom User follows, mutes, blocks or is blocked by changed.
	Related
	// Rewritten says that User's history was imported, or that User is now pulled.
	Rewritten
	// Erased says that User is gone.
	Erased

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
	// Retweeted is the author of the original, if a retweet was Posted.
	Retweeted UserHash
}

// Encode packs changes into the body of a row.
func Encode(changes []Change) []byte {
	body := make([]byte, 0, 24*len(changes))
	for _, c := range changes {
		if c.Retweeted != 0 {
			c.Kind |= hasExtra
		}
		body = binary.AppendUvarint(body, uint64(c.Kind))
		body = binary.AppendUvarint(body, uint64(c.Tweet))
		body = binary.AppendUvarint(body, uint64(c.Audience))
		if body = pack.AppendBytes(body, c.User); c.Retweeted != 0 {
			body = pack.AppendBytes(body, binary.LittleEndian.AppendUint64(nil, uint64(c.Retweeted)))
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
		case c.Kind == Posted:
			c.Retweeted = UserHash(extra.Uint64())
		case c.Kind >= knownKinds && flags&required != 0:
			return nil, errTooOld
		case c.Kind >= knownKinds:
			c = Change{}
		}
		changes = append(changes, c)
	}
	return changes, nil
}
