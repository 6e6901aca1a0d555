package changelog

import (
	"encoding/binary"
	"slices"

	"github.com/trendline/trendline/internal/platform/pack"
)

// idsInChange bounds the bytes of a change of the kind Recounted, and so the memory of the tail.
const idsInChange = 20

// RecountedChanges returns changes of the kind Recounted for some tweets.
func RecountedChanges(ids []int64) (changes []Change) {
	for some := range slices.Chunk(ids, idsInChange) {
		var packed []byte
		for _, id := range some {
			packed = binary.AppendUvarint(packed, uint64(id))
		}
		changes = append(changes, Change{Kind: Recounted, Other: string(packed)})
	}
	return changes
}

// RecountedIDs undoes RecountedChanges for one change.
func (c *Change) RecountedIDs() (ids []int64) {
	for r := (pack.Reader{Rest: []byte(c.Other)}); r.More() && !r.Bad; {
		ids = append(ids, int64(r.Uvarint()))
	}
	return ids
}
