package changelog

import (
	"encoding/binary"
	"errors"

	"github.com/trendline/trendline/internal/platform/pack"
)

// Kind says what happened. The values are stored: never renumber them.
type Kind uint8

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
)

// Change is one entry of the log. It never holds a tweet's text.
type Change struct {
	Kind  Kind
	User  string
	Tweet int64
	// Audience is how many timelines to push the change to, roughly. It is zero
	// for an author who is pulled.
	Audience int64
}

// Head is the state of the log after a commit.
type Head struct {
	// Seq is the number of the last change.
	Seq int64
	// Stamp is random, and tells this commit from any other with the same Seq.
	Stamp int64
	// Epoch is random, and changes when the database is found to have gone back
	// in time. Numbers from different epochs cannot be compared.
	Epoch int64
	// Clock is the latest time that any writer has seen, in Unix milliseconds.
	Clock int64
	// Lag is the furthest that a new tweet's time has ever been behind Clock.
	Lag int64
	// Serial counts the ids given out.
	Serial int64
}

// Encode packs changes into the body of a row.
func Encode(changes []Change) []byte {
	body := make([]byte, 0, 24*len(changes))
	for _, c := range changes {
		body = append(body, byte(c.Kind))
		body = binary.AppendUvarint(body, uint64(c.Tweet))
		body = binary.AppendUvarint(body, uint64(c.Audience))
		body = pack.AppendBytes(body, c.User)
	}
	return body
}

var errDamaged = errors.New("a row of the change log is damaged")

// Decode unpacks the body of a row.
func Decode(body []byte) ([]Change, error) {
	var changes []Change
	for r := (pack.Reader{Rest: body}); r.More(); {
		kind, tweet, audience, user := r.Uvarint(), r.Uvarint(), r.Uvarint(), r.Bytes()
		if r.Bad || kind > uint64(Erased) {
			return nil, errDamaged
		}
		changes = append(changes, Change{Kind(kind), string(user), int64(tweet), int64(audience)})
	}
	return changes, nil
}
