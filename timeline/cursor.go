package timeline

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// Cursors and poll ids are a letter for their sort, then base64 of a payload and
// its checksum. The checksum catches accidents. Forging one gains nothing: it only
// says where to start in a list that the caller may read anyway.
const (
	tweetCursorSort = "c"
	userCursorSort  = "u"
	pollIDSort      = "p"
	maxTokenBytes   = 256
)

var errCursor = fault.Invalid.New("cursor is not one that this list gave out")

func seal(sort string, payload []byte) string {
	return sort + base64.RawURLEncoding.EncodeToString(binary.LittleEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload)))
}

func unseal(sort, token string) (payload []byte, ok bool) {
	text, ok := strings.CutPrefix(token, sort)
	if !ok || len(text) > maxTokenBytes {
		return nil, false
	}
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) < crc32.Size {
		return nil, false
	}
	payload, sum := raw[:len(raw)-crc32.Size], raw[len(raw)-crc32.Size:]
	return payload, crc32.ChecksumIEEE(payload) == binary.LittleEndian.Uint32(sum)
}

func sealNumbers(sort string, numbers ...int64) string {
	payload := make([]byte, 0, 64)
	for _, n := range numbers {
		payload = binary.AppendUvarint(payload, uint64(n))
	}
	return seal(sort, payload)
}

func unsealNumbers(sort, token string, numbers ...*int64) bool {
	payload, ok := unseal(sort, token)
	for _, n := range numbers {
		value, size := binary.Uvarint(payload)
		if size <= 0 || value > math.MaxInt64 {
			return false
		}
		*n, payload = int64(value), payload[size:]
	}
	return ok && len(payload) == 0
}

func userCursor(last string) string { return seal(userCursorSort, []byte(last)) }

func parseUserCursor(cursor string) (last string, err error) {
	if cursor == "" {
		return "", nil
	}
	payload, ok := unseal(userCursorSort, cursor)
	if !ok || checkUser(string(payload)) != nil {
		return "", errCursor
	}
	return string(payload), nil
}

// moment is a place in the change log: what a poll id holds.
type moment struct{ epoch, seq, clock int64 }

func momentOf(h changelog.Head) moment { return moment{h.Epoch, h.Seq, h.Clock} }

func (m moment) String() string { return sealNumbers(pollIDSort, m.epoch, m.seq, m.clock) }

// since is the lower end of a list: a tweet id or a moment, or neither.
type since struct {
	id int64
	moment
}

func parseSince(field, text string) (s since, err error) {
	var id ID
	switch {
	case text == "":
	case id.UnmarshalText([]byte(text)) == nil:
		s.id = int64(id)
	case !unsealNumbers(pollIDSort, text, &s.epoch, &s.seq, &s.clock) || !s.plausible():
		return since{}, fault.Invalid.New("%s is neither a tweet id nor a poll id", field)
	}
	return s, nil
}

func (m moment) plausible() bool { return m.clock < snowflake.End.UnixMilli() }

// checked returns s, unless it is ahead of a fresh head. Then the database has
// been restored since, and s is as good as from another epoch.
func (s since) checked(head changelog.Head) since {
	if s.epoch == head.Epoch && s.seq > head.Seq {
		s.epoch++
	}
	return s
}

// bounds returns an id and a change number. The tweets wanted are above both.
//
// A tweet that commits after a moment is stamped no earlier than that moment's
// clock less the lag, which gives the id. A number from another epoch says
// nothing, so then the id must do alone, at the price of some repeats.
func (s since) bounds(head changelog.Head) (id, seq int64) {
	if s.epoch == 0 {
		return s.id, 0
	}
	if s.epoch != head.Epoch {
		return max(snowflake.New(s.clock-head.Lag-clockAllowance.Milliseconds(), 0)-1, 0), 0
	}
	return max(snowflake.New(s.clock-head.Lag, 0)-1, 0), s.seq
}

// in returns a moment of head's epoch that is no later than s.
func (s since) in(head changelog.Head) moment {
	if s.epoch == head.Epoch {
		return s.moment
	}
	id, _ := s.bounds(head)
	return moment{epoch: head.Epoch, clock: snowflake.Time(id).UnixMilli()}
}

// cursor is the state of a walk down a list of tweets.
type cursor struct {
	before int64
	since  since
	// began is the first page's poll id. Later pages repeat it, so a client may
	// poll with that of any page.
	began moment
}

func (c cursor) String() string {
	return sealNumbers(tweetCursorSort, c.before, c.since.id, c.since.epoch, c.since.seq, c.since.clock, c.began.epoch, c.began.seq, c.began.clock)
}

func parseCursor(text string) (c cursor, err error) {
	if text == "" {
		return cursor{before: top}, nil
	}
	ok := unsealNumbers(tweetCursorSort, text, &c.before, &c.since.id, &c.since.epoch, &c.since.seq, &c.since.clock, &c.began.epoch, &c.began.seq, &c.began.clock)
	if !ok || !c.since.plausible() || !c.began.plausible() {
		return cursor{}, errCursor
	}
	return c, nil
}
