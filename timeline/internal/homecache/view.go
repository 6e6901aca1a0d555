package homecache

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
)

// View says whose tweets make up a reader's home timeline.
type View struct {
	privacy.Circle
	// Pulled are the followed accounts whose tweets are not in the cached timeline, and which the reader does
	// not hide.
	Pulled []string
}

// encodeView starts with the timeline's epoch and change number, which tie the
// two keys together.
func encodeView(t *Timeline) []byte {
	packed := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(t.Epoch)), uint64(t.Built))
	packed = binary.LittleEndian.AppendUint64(packed, uint64(t.Self))
	for _, set := range []changelog.UserSet{t.Followed, t.Muted, t.Blocked} {
		packed = pack.AppendBytes(packed, []byte(set))
	}
	for _, author := range t.Pulled {
		packed = pack.AppendBytes(packed, author)
	}
	for _, tag := range t.Tags {
		packed = pack.AppendBytes(packed, store.TagKey(tag))
	}
	return packed
}

// decodeView reports false if the view is damaged, or is not the timeline's own.
func decodeView(packed []byte, t *Timeline) bool {
	r := pack.Reader{Rest: packed}
	epoch, built := int64(r.Uvarint()), int64(r.Uvarint())
	t.Self, t.Followed, t.Muted, t.Blocked = changelog.UserHash(r.Uint64()), r.Bytes(), r.Bytes(), r.Bytes()
	for r.More() {
		key := string(r.Bytes())
		if tag, isTag := store.TagOf(key); isTag {
			t.Tags = append(t.Tags, tag)
		} else {
			t.Pulled = append(t.Pulled, key)
		}
	}
	return !r.Bad && epoch == t.Epoch && built == t.Built
}
