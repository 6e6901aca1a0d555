package changelog

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/timeline/internal/store"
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
			c = Change{Kind: Nothing}
		}
		changes = append(changes, c)
	}
	return changes, nil
}
