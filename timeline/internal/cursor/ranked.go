package cursor

import (
	"encoding/binary"
	"math"

	"github.com/trendline/trendline/timeline/internal/rank"
)

const (
	// MaxRanked is the most tweets that a cursor holds. That keeps it under 2,000 characters.
	MaxRanked = 200

	rankedCursorSort = "r"
	maxRankedBytes   = 2000
	// An entry is its id less the least id, which leaves room for 12 days, above its reason.
	entryBytes = 7
	reasonBits = 4
)

// Ranked is a tweet's place in a ranked feed.
type Ranked struct {
	ID     int64
	Reason rank.Reason
}

// OfRanked returns a cursor that holds the rest of a ranked feed. So the order is frozen
// with nothing stored anywhere. The tweets must be at most 12 days apart.
func OfRanked(rest []Ranked) string {
	least := int64(math.MaxInt64)
	for _, r := range rest {
		least = min(least, r.ID)
	}
	payload := binary.LittleEndian.AppendUint64(make([]byte, 0, 16+entryBytes*len(rest)), uint64(least))
	for _, r := range rest {
		payload = binary.LittleEndian.AppendUint64(payload, uint64(r.ID-least)<<reasonBits|uint64(r.Reason))[:len(payload)+entryBytes]
	}
	return seal(rankedCursorSort, payload)
}

// ParseRanked undoes OfRanked. No tweet comes twice. A reason that only a later release knows becomes Popular.
func ParseRanked(text string) ([]Ranked, error) {
	payload, ok := unsealUpTo(rankedCursorSort, text, maxRankedBytes)
	if !ok || len(payload) < 8 || (len(payload)-8)%entryBytes != 0 {
		return nil, errCursor
	}
	least, rest := int64(binary.LittleEndian.Uint64(payload)), make([]Ranked, (len(payload)-8)/entryBytes)
	seen := make(map[int64]bool, len(rest))
	for i := range rest {
		var word [8]byte
		copy(word[:entryBytes], payload[8+i*entryBytes:])
		entry := binary.LittleEndian.Uint64(word[:])
		if rest[i].ID = least + int64(entry>>reasonBits); seen[rest[i].ID] {
			return nil, errCursor
		}
		seen[rest[i].ID] = true
		if reason := rank.Reason(entry & (1<<reasonBits - 1)); reason < rank.TweetReasons {
			rest[i].Reason = reason
		}
	}
	return rest, nil
}
