package cursor

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/trendline/trendline/timeline/internal/rank"
)

const (
	// MaxRanked is the most tweets that a cursor holds. That keeps it under 2,000 characters.
	MaxRanked = 200

	rankedCursorPrefix = "r"
	maxRankedBytes     = 2000
	// The payload starts with the lowest tweet id, and a checksum of the reader's user id.
	headBytes = 8 + crc32.Size
	// Each entry holds a tweet's id minus the lowest id, which leaves room for 12 days, and in its low bits
	// the tweet's reason.
	entryBytes = 7
	reasonBits = 4
)

// Ranked is a tweet's place in a ranked feed.
type Ranked struct {
	ID     int64
	Reason rank.Reason
}

// OfRanked returns a cursor that holds the rest of a reader's ranked feed, so the order stays fixed although
// the server stores nothing. The tweets must be at most 12 days apart.
func OfRanked(reader string, rest []Ranked) string {
	least := int64(math.MaxInt64)
	for _, r := range rest {
		least = min(least, r.ID)
	}
	payload := binary.LittleEndian.AppendUint64(make([]byte, 0, headBytes+entryBytes*len(rest)+8), uint64(least))
	payload = binary.LittleEndian.AppendUint32(payload, crc32.ChecksumIEEE([]byte(reader)))
	for _, r := range rest {
		payload = binary.LittleEndian.AppendUint64(payload, uint64(r.ID-least)<<reasonBits|uint64(r.Reason))[:len(payload)+entryBytes]
	}
	return encodeToken(rankedCursorPrefix, payload)
}

// ParseRanked decodes a cursor from OfRanked. It refuses a cursor that repeats a tweet, and another reader's
// cursor, whose reasons would be untrue. A reason that only a later release knows becomes Popular.
func ParseRanked(reader, text string) ([]Ranked, error) {
	payload, ok := decodeTokenUpTo(rankedCursorPrefix, text, maxRankedBytes)
	if !ok || len(payload) < headBytes || (len(payload)-headBytes)%entryBytes != 0 ||
		binary.LittleEndian.Uint32(payload[8:]) != crc32.ChecksumIEEE([]byte(reader)) {
		return nil, errCursor
	}
	least, rest := int64(binary.LittleEndian.Uint64(payload)), make([]Ranked, (len(payload)-headBytes)/entryBytes)
	seen := make(map[int64]bool, len(rest))
	for i := range rest {
		var word [8]byte
		copy(word[:entryBytes], payload[headBytes+i*entryBytes:])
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
